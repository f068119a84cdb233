"""A second catalogue, with the tables of the first, so that the same reads work on it.

It shows each root as its last ingest found it. If it is missing, old or damaged, the roots in
the record are indexed again.
"""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any, TypeVar

from gitmem.errors import GitmemError
from gitmem.index.cache import (
    Cache,
    View,
    create_catalogue,
    index_words,
    locked,
    open_catalogue,
    words_are_fresh,
)
from gitmem.index.database import Damaged, read_state, updating, write_state
from gitmem.indexed.record import Record
from gitmem.vcs.locks import is_held

T = TypeVar("T")

# Raise this with any change to these tables, or to what is made of a file.
_VERSION = 2
_TABLES = (
    """create table if not exists source_files (
        root text, path text, stamp text, revision text, language text, skipped text,
        error_line integer, counts text, relations text, interface text, outline blob,
        primary key (root, path)
    )""",
    """create table if not exists places (
        number integer primary key, root text, path text, kind text, start integer, end integer
    )""",
    "create index if not exists places_file on places (root, path)",
    """create table if not exists unresolved (
        root text, path text, line integer, kind text, name text, reason text
    )""",
    "create index if not exists unresolved_file on unresolved (root, path)",
)


def folder_of_source(cache: Cache) -> str:
    return cache.folder + ".code"


def is_anything_indexed(cache: Cache) -> bool:
    return os.path.isdir(folder_of_source(cache)) or bool(Record(cache.layout).roots)


def read_indexed(present: View, question: Callable[[View], T], *, words: bool = False) -> T:
    """Ask about indexed source. A running ingest does not hold this up."""
    cache = present.cache
    if not is_anything_indexed(cache):
        with cache.scratch() as nothing:
            _create_tables(nothing.database)
            return question(nothing)
    folder = folder_of_source(cache)

    def attempt() -> T:
        if not _is_whole(folder):
            with _changing(cache):
                pass
        with closing(open_catalogue(folder)) as database:
            _mend_record(cache, database)
            if words and not words_are_fresh(database, folder):
                with locked(folder):
                    index_words(database, folder, cache.progress)
            database.execute("begin")
            return question(View(cache, database, folder))

    return cache.rebuilding(folder, attempt)


def change_indexed(cache: Cache, change: Callable[[View], T]) -> T:
    def attempt() -> T:
        with _changing(cache) as view:
            return change(view)

    return cache.rebuilding(folder_of_source(cache), attempt)


def is_being_changed(cache: Cache) -> bool:
    return is_held(folder_of_source(cache) + ".lock")


@contextmanager
def _changing(cache: Cache) -> Iterator[View]:
    folder = folder_of_source(cache)
    with locked(folder):
        create_catalogue(folder)
        with closing(open_catalogue(folder)) as database:
            view = View(cache, database, folder)
            if not _is_whole(folder):
                _restore(view)
            yield view


def _is_whole(folder: str) -> bool:
    if not os.path.exists(os.path.join(folder, "catalogue.db")):
        return False
    with closing(open_catalogue(folder)) as database:
        state = read_state(database)
    if state.get("source_version", _VERSION) != _VERSION:
        raise Damaged("the indexed source is of another version")
    return bool(state.get("is_whole"))


def _mend_record(cache: Cache, database: sqlite3.Connection) -> None:
    """A lost record is written again from here, or the roots would go with this cache."""

    def lost_roots() -> list[list[Any]]:
        return [] if Record(cache.layout).roots else read_state(database).get("roots", [])

    if lost_roots():
        with locked(folder_of_source(cache)):
            if roots := lost_roots():
                Record(cache.layout).keep_roots(roots)


def _restore(view: View) -> None:
    from gitmem.indexed.ingest import index_root, roots_from

    with updating(view.database):
        _create_tables(view.database)
    for root in roots_from(Record(view.layout).roots):
        with suppress(GitmemError, OSError):  # The failed job says why.
            index_root(view, root)
    write_state(view.database, is_whole=True)


def _create_tables(database: sqlite3.Connection) -> None:
    for statement in _TABLES:
        database.execute(statement)
    write_state(database, source_version=_VERSION)
