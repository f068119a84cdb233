"""Reads transcripts into digests. One that has not changed is not opened."""

import os
import zlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from sqlite3 import Connection
from typing import BinaryIO

from gitmem.digests import keeping, queries
from gitmem.digests.database import transaction
from gitmem.digests.keeping import Bookmark
from gitmem.digests.results import Digest
from gitmem.exchange.results import Skips
from gitmem.files import file_stamp
from gitmem.index.database import Progress
from gitmem.learning.finding import UNREADABLE, WRONG_SHAPE, Transcript, of_project, recognise
from gitmem.learning.project import Project
from gitmem.learning.results import Learned
from gitmem.learning.transcripts.reader import Reader
from gitmem.learning.transcripts.rows import LONGEST_ROW, lines_in, open_rows, row_in
from gitmem.learning.transcripts.turns import Turns


class _TooOld(Exception):
    """A session ended before the time that was asked for."""


class Reading:
    """One pass over some transcripts. Sessions that ended before `since` are left out."""

    def __init__(
        self, database: Connection, project: Project, progress: Progress, since: float = 0
    ) -> None:
        self._database, self._project, self._progress = database, project, progress
        self._since, self._skips = since, Skips()
        self._bookmarks = keeping.bookmarks(database)
        self._hosts: dict[str, str] = {}
        """The host of each session that has new turns, or longer ones."""
        self._new_turns = 0

    def read_named(self, paths: Iterable[str]) -> None:
        self._read(paths, self._since, must_belong=False)

    def read_own(self, changed_since: float = 0) -> None:
        paths = of_project(self._project)
        self._read(paths, max(changed_since, self._since), must_belong=True)

    def result(self) -> Learned:
        hosts = dict(Counter(self._hosts.values()).most_common())
        counts = len(self._hosts), self._new_turns, hosts, *queries.counts(self._database)
        reasons = (
            replace(one, examples=tuple(dict.fromkeys(one.examples))) for one in self._skips.reasons
        )
        return Learned(*counts, self._skips.count, tuple(reasons))

    def _read(self, paths: Iterable[str], changed_since: float, must_belong: bool) -> None:
        """The oldest come first, so that a turn is kept with its session and not with a fork."""
        due = []
        for path in dict.fromkeys(paths):
            stamp = file_stamp(path)
            if self._is_due(self._bookmarks.get(path), stamp, must_belong) and os.path.isfile(path):
                due.append((os.path.getmtime(path), path, stamp))
        due = sorted(one for one in due if one[0] >= changed_since)
        for done, (modified, path, stamp) in enumerate(due, start=1):
            try:
                with transaction(self._database):
                    self._read_file(path, stamp, modified, must_belong)
            except _TooOld:
                pass
            except UNREADABLE as error:
                cause = getattr(error, "strerror", None) or error
                self._skips.add("a file that cannot be read", f"{path}: {cause}")
            self._progress("Reading sessions", done, len(due))

    def _is_due(self, bookmark: Bookmark | None, stamp: str, must_belong: bool) -> bool:
        if bookmark is None or bookmark.stamp != stamp:
            return True
        was_read = bookmark.offset is not None
        return not was_read and (not must_belong or self._project.has_session_in(bookmark.folder))

    def _read_file(self, path: str, stamp: str, modified: float, must_belong: bool) -> None:
        transcript = recognise(path)
        if transcript is None:
            if not must_belong:  # A host's own folder has many sessions in which nothing was said.
                self._skips.add("a file that is no known host's transcript in UTF-8", path)
            return
        session, folder, is_subagent, *_ = transcript.heading
        bookmark = Bookmark(stamp, folder)
        if is_subagent or keeping.is_forgotten(self._database, session):
            bookmark = bookmark._replace(offset=0)
        elif not must_belong or self._project.held(transcript.heading, path):
            bookmark = Bookmark(stamp, folder, *self._read_turns(path, transcript, modified))
        keeping.set_bookmark(self._database, path, bookmark)
        self._bookmarks[path] = bookmark

    def _read_turns(self, path: str, transcript: Transcript, modified: float) -> tuple[int, int]:
        """Keep the turns that are new, and give the offset and checksum to resume at."""
        session, host = transcript.heading.session, transcript.reader.host
        outcomes, ended = Counter[str](), 0.0

        def keep(turn: Digest, is_dated: bool) -> None:
            nonlocal ended
            ended = max(ended, turn.ended)
            outcomes[keeping.keep(self._database, session, host, turn, is_dated)] += 1

        turns = Turns(keep, partial(self._project.path_of, transcript.heading.folder), modified)
        with open_rows(path) as file:
            earlier = self._bookmarks.get(path)
            if (
                earlier
                and earlier.offset
                and _checksum_at(file, earlier.offset) == earlier.checksum
            ):
                turns.last_start = earlier.offset
            file.seek(turns.last_start)
            self._read_rows(file, transcript.reader(Path(path), turns))
            offset = turns.last_start if transcript.reader.can_resume else 0
            checksum = offset and _checksum_at(file, offset)
        if ended < self._since:
            raise _TooOld
        for mark in turns.rewound:
            keeping.take_back(self._database, session, mark)
        for _ in range(outcomes[keeping.REPEATED]):
            self._skips.add("a turn that repeats an earlier one", path)
        if outcomes[keeping.NEW] or outcomes[keeping.GROWN]:
            self._hosts[session] = host
            self._new_turns += outcomes[keeping.NEW]
        return offset, checksum

    def _read_rows(self, file: BinaryIO, reader: Reader) -> None:
        turns, name = reader.turns, str(reader.path)
        for turns.offset, line in lines_in(file):
            if (row := row_in(line)) is None:
                self._skips.add(_why_unreadable(line), name)
                continue
            turns.time = row.get("timestamp")
            try:
                if not reader.read(row):
                    self._skips.add("a row of an unknown kind", name)
            except WRONG_SHAPE:
                self._skips.add("a row of an unknown shape", name)
        reader.finish()


def _why_unreadable(line: bytes | None) -> str:
    if line is None:
        return f"a row of over {LONGEST_ROW >> 20} MB"
    return "a row that is not a JSON object" if line.endswith(b"\n") else "a last line that is cut"


def _checksum_at(file: BinaryIO, offset: int) -> int:
    file.seek(offset)
    return zlib.crc32(file.readline(LONGEST_ROW).rstrip())
