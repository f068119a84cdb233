"""Records which turns a model has read, what it proposed, and what was saved of that."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from sqlite3 import Connection
from typing import NamedTuple

from gitmem.digests.database import transaction
from gitmem.digests.queries import TURN_COLUMNS, digest_of
from gitmem.digests.results import Digest

PERSON, AGENT = "person", "agent"
_MOST_ATTEMPTS = 3


class Candidate(NamedTuple):
    """A memory that a model proposed, and whose quote was found."""

    title: str
    text: str
    type: str
    quote: str
    speaker: str
    said: float
    code_as_of: float
    """The latest time at which the code was as the session knew it."""
    when: str
    cite: Sequence[str]
    personal: bool
    supersedes: Sequence[str]
    model: str = ""
    host: str = ""


class SavedLesson(NamedTuple):
    """A memory as it was saved. `memory` and `replaces` are the ids of that time."""

    memory: str
    op: str
    session: str
    host: str
    time: float
    speaker: str
    quote: str
    title: str
    text: str
    replaces: Sequence[str]
    """The reviewed memories that it is proposed to supersede."""


def unread_turns(database: Connection, since: float) -> dict[str, list[Digest]]:
    """By session, the turns that no model has answered for, of the sessions active since a time."""
    rows = database.execute(
        f"select session, {TURN_COLUMNS} from turns left join sent using (session, mark)"
        " where (sent.session is null or attempts is not null)"
        " and session in (select id from sessions where ended >= ?) order by number",
        (since,),
    )
    found = defaultdict(list)
    for session, *turn in rows:
        found[session].append(digest_of(turn))
    return found


def often_failed(database: Connection) -> set[str]:
    """The sessions that a model has been asked about several times in vain."""
    rows = database.execute("select session from sent where attempts >= ?", (_MOST_ATTEMPTS,))
    return {session for (session,) in rows}


def note_answer(
    database: Connection, session: str, turns: Iterable[Digest], candidates: Iterable[Candidate]
) -> None:
    """Both or neither, so that a kill neither loses an answer nor has it asked for again."""
    with transaction(database):
        marks = ((session, turn.mark) for turn in turns)
        database.executemany("replace into sent values (?, ?, null)", marks)
        database.executemany(
            "insert into candidates select null, id, ? from sessions where id = ?",
            ((json.dumps(one._asdict()), session) for one in candidates),
        )


def note_failure(database: Connection, session: str, turns: Iterable[Digest]) -> None:
    with transaction(database):
        database.executemany(
            "insert into sent values (?, ?, 1) on conflict do update set attempts = attempts + 1",
            ((session, turn.mark) for turn in turns),
        )


def waiting_candidates(database: Connection) -> dict[str, list[Candidate]]:
    found = defaultdict(list)
    for session, text in database.execute("select session, candidate from candidates"):
        found[session].append(Candidate(**json.loads(text)))
    return found


def drop_candidates(database: Connection, session: str) -> None:
    database.execute("delete from candidates where session = ?", (session,))


def set_lessons(database: Connection, op: str, lessons: Iterable[SavedLesson]) -> None:
    """Record what an operation is about to save, in place of any earlier attempt at it."""
    with transaction(database):
        database.execute("delete from lessons where op = ?", (op,))
        rows = ((*one[:-1], json.dumps(one.replaces)) for one in lessons)
        database.executemany(f"insert into lessons values ({'?, ' * 9}?)", rows)


def saved_lessons(database: Connection) -> list[SavedLesson]:
    """The latest said first."""
    rows = database.execute("select * from lessons order by time desc, rowid")
    return [SavedLesson._make([*row[:-1], json.loads(row[-1])]) for row in rows]
