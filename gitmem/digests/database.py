"""The database of digests, in `local/`.

It is no cache: it outlives the hosts' transcripts. So a damaged one is never thrown away unasked,
and a change to its tables needs a migration.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from gitmem.digests.following import learned_folder
from gitmem.errors import Conflict, GitmemError
from gitmem.files import remove_file
from gitmem.vcs.layout import Layout

_VERSION = 1
_TABLES = """
create table if not exists transcripts (
    path blob primary key, stamp text, folder blob, offset integer, checksum integer
) without rowid;
create table if not exists sessions (
    id text primary key, host text, title text, ended real
) without rowid;
create table if not exists turns (
    number integer primary key, session text, fingerprint blob unique,
    mark text, started real, ended real, is_closed integer, files text, failures text,
    asked text, answer text,
    unique (session, mark)
);
-- The words of each turn, by the turn's number.
create virtual table if not exists words using fts5(
    asked, answer, deeds, tokenize = "porter unicode61 remove_diacritics 2"
);
-- The ids of forgotten sessions, and the fingerprints of their turns.
create table if not exists forgotten (name primary key) without rowid;
-- The turns that went to a model, and how often that failed. Null: it answered.
create table if not exists sent (
    session text, mark text, attempts integer, primary key (session, mark)
) without rowid;
-- What a model proposed, until it is saved.
create table if not exists candidates (number integer primary key, session text, candidate text);
create table if not exists lessons (
    memory text, op text, session text, host text, time real, speaker text, quote text,
    title text, text text, replaces text
);
"""
_WAIT_SECONDS = 120
_DAMAGE = (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT)


def has_digests(layout: Layout) -> bool:
    return os.path.exists(_path(layout))


@contextmanager
def opened(layout: Layout, *, create: bool = False) -> Iterator[sqlite3.Connection]:
    """The database. If there is none, and none is to be made, an empty one that leaves no trace."""
    path = _path(layout) if create or has_digests(layout) else ""
    if create:
        os.makedirs(learned_folder(layout), mode=0o700, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, _WAIT_SECONDS, isolation_level=None)) as database:
            _prepare(database, path)
            yield database
    except sqlite3.Error as error:
        raise _explained(error, path) from None


@contextmanager
def transaction(database: sqlite3.Connection, *, keep: bool = True) -> Iterator[None]:
    """Do all of a block's changes or none. Inside another transaction, that one decides last."""
    is_outermost = not database.in_transaction
    database.execute("begin immediate" if is_outermost else "savepoint inner")
    is_kept = False
    try:
        yield
        is_kept = keep
    finally:
        if database.in_transaction:  # After some errors, SQLite has rolled back already.
            if is_outermost:
                database.execute("commit" if is_kept else "rollback")
            else:
                if not is_kept:
                    database.execute("rollback to inner")
                database.execute("release inner")


def erase_deleted(database: sqlite3.Connection) -> None:
    """Leave no byte of what was deleted in the word index, the free pages or the log."""
    database.execute("insert into words (words) values ('rebuild')")
    database.execute("vacuum")
    database.execute("pragma wal_checkpoint(truncate)")


def remove_database(layout: Layout) -> None:
    for suffix in ("", "-wal", "-shm"):
        remove_file(_path(layout) + suffix)


def _prepare(database: sqlite3.Connection, path: str) -> None:
    (version,) = database.execute("pragma user_version").fetchone()
    if version > _VERSION:
        message = f"{path} was written by a newer gitmem"
        raise GitmemError(message, "Upgrade gitmem to open it.", code="newer-format")
    database.execute("pragma synchronous = normal")
    if not version:
        database.execute("pragma journal_mode = wal")
        version_row = f"pragma user_version = {_VERSION}"
        database.executescript(f"begin immediate; {_TABLES} {version_row}; commit;")


def _explained(error: sqlite3.Error, path: str) -> GitmemError:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code in _DAMAGE:
        hint = "`gitmem learn --forget all` removes it, and `gitmem learn` then starts again."
        return GitmemError(f"{path} is damaged: {error}", hint, code="damaged-digests")
    if code == sqlite3.SQLITE_BUSY:
        return Conflict(f"another gitmem process holds {path}", "Let it finish.", code="busy")
    hint = "Check the permissions, and that the disk has room."
    return GitmemError(f"{path}: {error}", hint, code="io")


def _path(layout: Layout) -> str:
    return os.path.join(learned_folder(layout), "digests.db")
