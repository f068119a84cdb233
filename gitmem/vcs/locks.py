"""Locks that the operating system releases when their holder dies.

They are SQLite's file locks, which work on every platform and between threads, and SQLite is
loaded anyway. The lock file stays empty.
"""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager

from gitmem.errors import Conflict

_TIMEOUT_SECONDS = 300
# Ctrl+C is noticed only between attempts.
_ATTEMPT_SECONDS = 0.2
_TAKE_SHARED = "begin; pragma schema_version"


def exclusive(path: str) -> AbstractContextManager[None]:
    return _locked(path, "pragma journal_mode = memory; begin exclusive")


def shared(path: str) -> AbstractContextManager[None]:
    """A lock that many may hold at once, while no one holds it exclusively."""
    return _locked(path, _TAKE_SHARED)


def is_held(path: str) -> bool:
    """Whether someone holds the lock exclusively. Never waits, and makes no file."""
    if not os.path.exists(path):
        return False
    try:
        with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as lock:
            lock.executescript(_TAKE_SHARED)
    except sqlite3.Error as error:
        return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False


@contextmanager
def _locked(path: str, sql: str) -> Iterator[None]:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    if not os.access(path if os.path.exists(path) else os.path.dirname(path), os.W_OK):
        raise PermissionError(13, "Permission denied", path)
    deadline = time.monotonic() + _TIMEOUT_SECONDS
    with closing(sqlite3.connect(path, timeout=_ATTEMPT_SECONDS, isolation_level=None)) as lock:
        while True:
            try:
                lock.executescript(sql)
                break
            except sqlite3.DatabaseError as error:
                lock.rollback()
                if error.sqlite_errorcode == sqlite3.SQLITE_NOTADB:
                    os.truncate(path, 0)
                elif error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise OSError(f"{path} cannot be locked: {error}") from None
            if time.monotonic() > deadline:
                hint = "Let the other process finish, or end it."
                raise Conflict(f"another gitmem process holds {path}", hint, code="busy")
        yield
