"""Finds transcripts, and tells which host wrote each."""

import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from gitmem.errors import GitmemError
from gitmem.learning.project import Project
from gitmem.learning.transcripts.claude_code import ClaudeCodeReader
from gitmem.learning.transcripts.codex import CodexReader
from gitmem.learning.transcripts.cursor import CursorReader
from gitmem.learning.transcripts.gemini import GeminiReader
from gitmem.learning.transcripts.reader import Heading, Reader
from gitmem.learning.transcripts.rows import early_rows
from gitmem.settings.locations import absolute

READERS: tuple[type[Reader], ...] = (ClaudeCodeReader, CodexReader, GeminiReader, CursorReader)
WRONG_SHAPE = (AttributeError, LookupError, TypeError)
"""What a reader raises at a row that is not as its host writes it."""
UNREADABLE = (OSError, EOFError, zlib.error)

_SUFFIXES = (".jsonl", ".jsonl.gz")
_LONGEST_SESSION = 200


class Transcript(NamedTuple):
    reader: type[Reader]
    heading: Heading


def of_project(project: Project) -> list[str]:
    """The transcripts that may be this project's. Only their headings can say for sure."""
    found: list[str] = []
    for reader in READERS:
        with suppress(OSError):  # One host's folder being closed to us must not hide the others.
            found += reader.transcripts(project.folders)
    return found


def named(places: Iterable[str | os.PathLike[str]]) -> Iterator[str]:
    """These files, and the transcripts in and below these folders."""
    for place in map(absolute, places):
        if os.path.isfile(place):
            yield place
        elif not os.path.isdir(place):
            hint = "Name a transcript, or a folder that has some."
            raise GitmemError(f"{place} is no file or folder", hint, code="no-source")
        for folder, _, names in os.walk(place):
            yield from (os.path.join(folder, name) for name in names if name.endswith(_SUFFIXES))


def recognise(path: str) -> Transcript | None:
    """Which host wrote a file, and of which session. None if it has no talk of a known host."""
    for row in early_rows(path):
        for reader in READERS:
            with suppress(*WRONG_SHAPE):
                if heading := reader.heading(row, Path(path)):
                    return Transcript(reader, _as_recordable(heading))
    return None


def sessions_in(paths: Iterable[str], project: Project | None = None) -> set[str]:
    """The sessions that these transcripts are of, going by their first rows, or a project's."""
    found = set()
    for path in paths:
        with suppress(*UNREADABLE):
            if transcript := recognise(path):
                heading = transcript.heading
                if not heading.is_subagent and (project is None or project.held(heading, path)):
                    found.add(heading.session)
    return found


def _as_recordable(heading: Heading) -> Heading:
    """With an id that a commit's trailer can hold, and a folder that the system can be asked of."""
    session, folder = ("".join(filter(str.isprintable, text)) for text in heading[:2])
    return heading._replace(session=session[:_LONGEST_SESSION].strip(), folder=folder)
