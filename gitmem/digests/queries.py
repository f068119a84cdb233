"""Lists past sessions, and gives their turns."""

import json
from collections.abc import Sequence
from sqlite3 import Connection
from typing import Any

from gitmem.digests.results import CommandFailure, Digest, PastSession
from gitmem.model.dates import iso

TURN_COLUMNS = "mark, started, ended, is_closed, files, failures, asked, answer"


def all_sessions(database: Connection) -> dict[str, PastSession]:
    """By id, the most recently active first."""
    rows = database.execute("select id, ended, host, title from sessions order by ended desc, id")
    return {id_: PastSession(id_, iso(ended), host, title) for id_, ended, host, title in rows}


def counts(database: Connection) -> tuple[int, int]:
    """How many sessions there are, and how many turns."""
    both = "select (select count(*) from sessions), (select count(*) from turns)"
    sessions, turns = database.execute(both).fetchone()
    return sessions, turns


def turns_of(database: Connection, session: str) -> list[Digest]:
    own = f"select {TURN_COLUMNS} from turns where session = ? order by number"
    return list(map(digest_of, database.execute(own, (session,))))


def turn_numbered(database: Connection, number: int) -> tuple[int, Digest]:
    """A turn by its number in the database, with its place in its session, from 1."""
    place = "select count(*) from turns where session = own.session and number <= own.number"
    row = database.execute(
        f"select ({place}), {TURN_COLUMNS} from turns as own where number = ?", (number,)
    ).fetchone()
    return row[0], digest_of(row[1:])


def digest_of(row: Sequence[Any]) -> Digest:
    turn = Digest._make(row)
    failures = tuple(CommandFailure(*one) for one in json.loads(row[5]))
    return turn._replace(files=tuple(json.loads(row[4])), failures=failures)
