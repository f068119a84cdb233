"""Adds digests, remembers how far each transcript was read, and forgets."""

import hashlib
import json
import os
import string
from sqlite3 import Connection
from typing import NamedTuple

from gitmem.digests.database import erase_deleted, transaction
from gitmem.digests.results import Digest
from gitmem.index.words import index_texts

NEW, GROWN, KNOWN, REPEATED = "new", "grown", "known", "repeated"
_LONGEST_TITLE = 100
_NO_PUNCTUATION = bytes.maketrans(string.punctuation.encode(), b" " * len(string.punctuation))


class Bookmark(NamedTuple):
    """How far a transcript was read."""

    stamp: str
    folder: str
    """Where its session started, if the transcript says."""
    offset: int | None = None
    """Where its last turn starts, which may still grow. None if the transcript was not read."""
    checksum: int = 0
    """Of the row at `offset`. It tells a transcript that grew from one that was replaced."""


def bookmarks(database: Connection) -> dict[str, Bookmark]:
    return {
        os.fsdecode(path): Bookmark(stamp, os.fsdecode(folder), offset, checksum)
        for path, stamp, folder, offset, checksum in database.execute("select * from transcripts")
    }


def set_bookmark(database: Connection, path: str, bookmark: Bookmark) -> None:
    stamp, folder, *place = bookmark
    row = os.fsencode(path), stamp, os.fsencode(folder), *place
    database.execute("replace into transcripts values (?, ?, ?, ?, ?)", row)


def keep(database: Connection, session: str, host: str, turn: Digest, is_dated: bool) -> str:
    """Keep a turn, unless it is kept already: a resumed or forked session repeats earlier ones."""
    files = json.dumps(turn.files)
    said = f"{turn.started if is_dated else ''}\0{turn.asked}\0{turn.answer}\0{len(turn.files)}"
    fingerprint = hashlib.blake2b(f"{said}\0{len(turn.failures)}".encode(), digest_size=16).digest()
    if is_forgotten(database, fingerprint):
        return REPEATED
    same = "select session, mark from turns where fingerprint = ?"
    if holder := database.execute(same, (fingerprint,)).fetchone():
        return KNOWN if holder == (session, turn.mark) else REPEATED
    own = "select number from turns where session = ? and mark = ?"
    (earlier,) = database.execute(own, (session, turn.mark)).fetchone() or (None,)
    failures = [(one.command, one.error, one.passed) for one in turn.failures]
    row = earlier, session, fingerprint, *turn[:4], files, json.dumps(failures), *turn[6:]
    number = database.execute(f"replace into turns values ({'?, ' * 10}?)", row).lastrowid
    deeds = " ".join([*turn.files, *(text or "" for one in failures for text in one)])
    words = map(_words_of, (turn.asked, turn.answer, deeds))
    columns = "words (rowid, asked, answer, deeds)"
    database.execute(f"replace into {columns} values (?, ?, ?, ?)", (number, *words))
    database.execute(
        "insert into sessions values (?, ?, ?, ?)"
        " on conflict do update set ended = max(ended, excluded.ended)",
        (session, host, title_of(turn.asked), turn.ended),
    )
    return NEW if earlier is None else GROWN


def _words_of(text: str) -> str:
    """The text for SQLite to cut into words, and those that it cannot find, as in `retryPolicy`."""
    pieces = dict.fromkeys(text.encode().translate(_NO_PUNCTUATION).split())
    hard = [
        one
        for one in pieces
        if not (one.isascii() and (one.islower() or one.istitle() or one.isdigit()))
    ]
    return " ".join([text, *index_texts(b" ".join(hard).decode())])


def title_of(prompt: str) -> str:
    line = " ".join(prompt[: 4 * _LONGEST_TITLE].split())
    return line if len(line) <= _LONGEST_TITLE else line[: _LONGEST_TITLE - 1].rstrip() + "…"


def take_back(database: Connection, session: str, mark: str) -> None:
    """Remove a turn that the person rewound."""
    _delete_turns(database, "session = ? and mark = ?", session, mark)
    database.execute(
        "delete from sessions where id = ? and id not in (select session from turns)",
        (session,),
    )


def is_forgotten(database: Connection, name: str | bytes) -> bool:
    return bool(database.execute("select 1 from forgotten where name = ?", (name,)).fetchone())


def forget(database: Connection, session: str) -> None:
    """Erase a session and its quotes, so that neither it nor a fork of it is read again."""
    with transaction(database):
        database.execute(
            "replace into forgotten select ?1"
            " union select fingerprint from turns where session = ?1",
            (session,),
        )
        _erase(database, session)
    erase_deleted(database)


def forget_all(database: Connection) -> None:
    """Erase every session. What was forgotten, sent to a model or rejected is still known."""
    with transaction(database):
        for (session,) in database.execute("select id from sessions").fetchall():
            _erase(database, session)
        database.execute("delete from transcripts")
        database.execute("update lessons set quote = ''")
    erase_deleted(database)


def _erase(database: Connection, session: str) -> None:
    _delete_turns(database, "session = ?", session)
    database.execute("delete from sessions where id = ?", (session,))
    database.execute("delete from candidates where session = ?", (session,))
    database.execute("update lessons set quote = '' where session = ?", (session,))


def _delete_turns(database: Connection, condition: str, *values: str) -> None:
    numbers = f"select number from turns where {condition}"
    database.execute(f"delete from words where rowid in ({numbers})", values)
    database.execute(f"delete from turns where {condition}", values)
