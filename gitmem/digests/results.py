"""What is known of past sessions."""

from dataclasses import dataclass
from typing import NamedTuple

from gitmem.citations.results import Citer
from gitmem.reads.pages import Page


@dataclass(frozen=True)
class CommandFailure:
    """A command that failed, the telling lines of its output, and the command that then passed."""

    command: str
    error: str
    passed: str | None = None


class Digest(NamedTuple):
    """One turn of a session, with its secrets redacted. Times are seconds since the epoch."""

    mark: str
    """Names the turn in its session, however much it grows."""
    started: float
    ended: float
    is_closed: bool
    """Whether the agent's last act was to answer."""
    files: tuple[str, ...]
    failures: tuple[CommandFailure, ...]
    asked: str
    answer: str


@dataclass(frozen=True)
class PastSession:
    """A session in a list. `title` is the start of its first prompt, and `time` its last activity.

    `turn` is the number of the turn that `snippet` is from.
    """

    session: str
    time: str
    host: str
    title: str
    snippet: str = ""
    turn: int | None = None
    snippet_matches: tuple[tuple[int, int], ...] = ()
    learned: bool = True
    """False for a session that only the journal or the commits know."""
    live: bool = False


@dataclass(frozen=True)
class Citers(Page[Citer]):
    """The memories that cite some code, and the latest past sessions that edited its file."""

    sessions: tuple[PastSession, ...] = ()
    rules: tuple[Citer, ...] = ()
    """The memories whose `applies_to` takes in the file. Each `resource` is the glob."""
