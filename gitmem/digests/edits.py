"""Finds the past sessions that edited a file."""

import json
from contextlib import suppress
from dataclasses import replace
from sqlite3 import Connection

from gitmem.citations.roots import Roots
from gitmem.citations.why import place_named
from gitmem.digests.database import has_digests, opened
from gitmem.digests.keeping import title_of
from gitmem.digests.queries import all_sessions, turn_numbered
from gitmem.digests.results import PastSession
from gitmem.errors import GitmemError
from gitmem.vcs.layout import Layout

_MOST = 10


def sessions_that_edited(layout: Layout, place: str) -> tuple[PastSession, ...]:
    """The latest sessions that edited a file or in a folder, with the prompts that led to it."""
    if has_digests(layout):
        root, asked = place_named(Roots(layout), place)
        # These only add to an answer about memories, which damage to them must not cost.
        with suppress(GitmemError), opened(layout) as database:
            return _sessions_at(database, (root.prefix if root else "") + asked.path)
    return ()


def _sessions_at(database: Connection, path: str) -> tuple[PastSession, ...]:
    rows = database.execute(
        "select session, number, files from turns where instr(files, ?) order by ended desc",
        ("" if path == "." else json.dumps(path)[:-1],),
    )
    latest: dict[str, int] = {}
    for session, number, files in rows:
        if len(latest) < _MOST and any(_is_at(file, path) for file in json.loads(files)):
            latest.setdefault(session, number)
    known, found = all_sessions(database), []
    for session, number in latest.items():
        place, turn = turn_numbered(database, number)
        found.append(replace(known[session], snippet=title_of(turn.asked), turn=place))
    return tuple(found)


def _is_at(file: str, path: str) -> bool:
    return path in (".", file) or file.startswith(path + "/")
