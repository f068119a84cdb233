"""Use counts, what each session was told, and which proposals were rejected.

None of it is worth failing a read for: a file that is damaged starts again, and one that
cannot be written stays as it is. A memory is keyed by its first id, which survives moves.
"""

import json
import os
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

from gitmem.model.fading import DAY, Use
from gitmem.vcs.layout import Layout

_TABLES = """
create table if not exists uses (
    memory text primary key, deliveries integer not null default 0,
    confirmed integer not null default 0, irrelevant integer not null default 0,
    last integer not null default 0
) without rowid;
create table if not exists told (
    session text, revision text, time integer, primary key (session, revision)
) without rowid;
create table if not exists tellings (number integer primary key, telling text not null);
create table if not exists rejected (key text primary key) without rowid;
"""
_DAMAGE = (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT)
_TIMEOUT_SECONDS = 2
_SESSION_DAYS = 30


class Usage:
    def __init__(self, layout: Layout) -> None:
        self._path = os.path.join(layout.local, "usage.db")

    def uses(self, memories: Iterable[str] | None = None) -> dict[str, Use]:
        """The use counts of these memories, or of all that were ever used."""
        if memories is None:
            rows = self._query("select * from uses")
        else:
            among = "select * from uses where memory in (select value from json_each(?))"
            rows = self._query(among, json.dumps(list(memories)))
        return {memory: Use(*counts) for memory, *counts in rows}

    def confirm(self, memory: str, relevant: bool) -> None:
        change = f"confirmed = confirmed + 1, irrelevant = 0, last = {int(time.time())}"
        with self._changing() as database:
            _update(database, memory, change if relevant else "irrelevant = irrelevant + 1")

    def deliver(
        self, session: str | None, marks: Iterable[str], used: Iterable[tuple[str, bool]] = ()
    ) -> None:
        """Keep the marks of what a session was told, and count a use of each (first id, is faded).

        Faded memories stay faded.
        """
        now = int(time.time())
        with suppress(OSError), self._changing() as database:
            database.execute("delete from told where time < ?", (now - _SESSION_DAYS * DAY,))
            for memory, faded in used:
                last = "" if faded else f", last = iif(irrelevant, last, {now})"
                _update(database, memory, f"deliveries = deliveries + 1{last}")
            rows = [(session, mark, now) for mark in marks if session]
            database.executemany("replace into told values (?, ?, ?)", rows)

    def told(self, session: str) -> set[str]:
        """The marks of what a session has been told. That of a whole memory is its revision."""
        rows = self._query("select revision from told where session = ?", session)
        return {revision for (revision,) in rows}

    def take(self, session: str, mark: str) -> bool:
        """Remove a session's mark, and say whether it had it. Of racing hooks, one gets True."""
        marked = "from told where session = ? and revision = ?"
        if self._query(f"select 1 {marked}", session, mark):
            with suppress(OSError), self._changing() as database:
                return database.execute(f"delete {marked}", (session, mark)).rowcount > 0
        return False

    def forget(self, session: str) -> None:
        with suppress(OSError), self._changing() as database:
            database.execute("delete from told where session = ?", (session,))

    def keep_last_context(self, telling: str) -> None:
        """Keep the JSON of what an agent was last told, in place of the one before."""
        with suppress(OSError), self._changing() as database:
            database.execute("replace into tellings values (1, ?)", (telling,))

    def last_context(self) -> dict[str, Any] | None:
        rows = self._query("select telling from tellings")
        return json.loads(rows[0][0]) if rows else None

    def reject(self, key: str) -> None:
        with self._changing() as database:
            database.execute("replace into rejected values (?)", (key,))

    def unreject(self, key: str) -> None:
        with self._changing() as database:
            database.execute("delete from rejected where key = ?", (key,))

    def rejected(self) -> set[str]:
        return {key for (key,) in self._query("select key from rejected")}

    def _query(self, query: str, *values: object) -> list[Any]:
        if os.path.exists(self._path):
            with suppress(sqlite3.Error), closing(self._connect()) as database:
                return database.execute(query, values).fetchall()
        return []

    def _connect(self) -> sqlite3.Connection:
        return sqlite3.connect(self._path, timeout=_TIMEOUT_SECONDS, isolation_level=None)

    @contextmanager
    def _changing(self) -> Iterator[sqlite3.Connection]:
        os.makedirs(os.path.dirname(self._path), exist_ok=True)
        try:
            with closing(self._begin_writing()) as database, database:
                yield database
        except sqlite3.Error as error:
            if error.sqlite_errorcode in _DAMAGE:
                os.unlink(self._path)
            raise OSError(0, f"use counts cannot be saved: {error}", self._path) from None

    def _begin_writing(self) -> sqlite3.Connection:
        database = self._connect()
        try:
            # A hook runs on every prompt, and must not wait for the disk.
            database.executescript(f"pragma synchronous = off; begin immediate; {_TABLES}")
        except sqlite3.Error as error:
            database.close()
            if error.sqlite_errorcode not in _DAMAGE:
                raise
            os.unlink(self._path)
            return self._begin_writing()
        return database


def _update(database: sqlite3.Connection, memory: str, change: str) -> None:
    database.execute("insert or ignore into uses (memory) values (?)", (memory,))
    database.execute(f"update uses set {change} where memory = ?", (memory,))
