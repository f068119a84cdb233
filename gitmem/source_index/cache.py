"""Opens the cache of indexed source: a second catalogue, on which the same reads work.

It shows each root as its last ingest found it. If it is missing, old or damaged, the roots in
the ingest log are indexed again. In this package, `code` is always a view of this cache.
"""

import os
from collections.abc import Callable
from contextlib import closing, suppress
from typing import TypeVar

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
from gitmem.index.database import Damaged, begin_reading, read_state, updating, write_state
from gitmem.source_index.ingest import index_root, roots_in
from gitmem.source_index.ingest_log import IngestLog
from gitmem.source_index.survey import Root
from gitmem.source_index.tables import VERSION, create_source_tables, folder_of_source
from gitmem.vcs.locks import is_held

T = TypeVar("T")


def read_indexed(view: View, question: Callable[[View], T], *, words: bool = False) -> T:
    """Ask about indexed source. A running ingest does not hold this up."""
    cache, folder = view.cache, folder_of_source(view.cache)
    if not os.path.isdir(folder) and not IngestLog(cache.layout).roots:
        with cache.scratch() as nothing:
            create_source_tables(nothing.database)
            return question(nothing)

    def attempt() -> T:
        if not _is_whole(folder):
            _change(cache, lambda code: None)  # Opening it for a change fills it.
        with closing(open_catalogue(folder)) as database:
            code = View(cache, database, folder)
            _mend_log(code)
            if words and not words_are_fresh(database, folder):
                with locked(folder):
                    index_words(database, folder, cache.progress)
            begin_reading(database)
            return question(code)

    return cache.rebuilding(folder, attempt)


def change_indexed(cache: Cache, change: Callable[[View], T]) -> T:
    return cache.rebuilding(folder_of_source(cache), lambda: _change(cache, change))


def is_being_changed(cache: Cache) -> bool:
    return is_held(folder_of_source(cache) + ".lock")


def _change(cache: Cache, change: Callable[[View], T]) -> T:
    folder = folder_of_source(cache)
    with locked(folder):
        create_catalogue(folder)
        with closing(open_catalogue(folder)) as database:
            code = View(cache, database, folder)
            if not _is_whole(folder):
                _restore(code)
            return change(code)


def _is_whole(folder: str) -> bool:
    """Whether the cache exists and has been filled. One of another version is `Damaged`."""
    if not os.path.exists(os.path.join(folder, "catalogue.db")):
        return False
    with closing(open_catalogue(folder)) as database:
        state = read_state(database)
    if state.get("source_version", VERSION) != VERSION:
        raise Damaged("the indexed source is of another version")
    return bool(state.get("is_whole"))


def _mend_log(code: View) -> None:
    """If the ingest log has lost its roots, restore them from the cache, their only other copy."""

    def lost_roots() -> list[Root]:
        return [] if IngestLog(code.layout).roots else roots_in(code)

    if lost_roots():
        with locked(folder_of_source(code.cache)):
            if roots := lost_roots():
                IngestLog(code.layout).keep_roots(roots)


def _restore(code: View) -> None:
    """Fill a new or half-built cache from the roots in the ingest log."""
    with updating(code.database):
        create_source_tables(code.database)
    for root in IngestLog(code.layout).roots:
        with suppress(GitmemError, OSError):  # The ingest log records the error.
            index_root(code, root)
    write_state(code.database, is_whole=True)
