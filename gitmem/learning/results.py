"""What `learn` returns."""

from dataclasses import dataclass, field

from gitmem.exchange.results import Skipped
from gitmem.model.printable import counted
from gitmem.model.written import Written


@dataclass(frozen=True)
class Importable:
    """Notes that the project has already. `kind` says of what, and `command` imports them."""

    kind: str
    path: str
    command: str


@dataclass(frozen=True)
class Sending:
    """What would go to a model. `to` says whose, in words, and `tokens` is an estimate."""

    to: str
    sessions: int
    turns: int
    requests: int
    tokens: int

    def __str__(self) -> str:
        size = f"{counted(self.turns, 'turn')}, about {self.tokens:,} tokens"
        return f"the digests of {counted(self.sessions, 'session')} ({size}) to {self.to}"


@dataclass(frozen=True)
class Drawn:
    """What came of asking a model. `sessions` counts those that it answered for in full."""

    sessions: int
    saved: int
    writes: tuple[Written, ...]
    """One for each session and store that got memories."""
    dropped: tuple[Skipped, ...]
    """The memories and citations that were left out, by reason."""
    failed: tuple[Skipped, ...]
    """The requests that failed, by cause. A later run sends them again."""
    stopped: str | None
    """Why the run ended early, if it did."""


@dataclass(frozen=True)
class Lesson:
    """A memory that `learn` saved. `speaker` is person or agent, who said `quote` at `time`.

    The quote is empty once its session is forgotten. `replaces` names the reviewed memories that
    it is proposed to supersede.
    """

    id: str
    revision: str
    title: str
    text: str
    type: str
    session: str
    host: str
    time: str
    speaker: str
    quote: str
    replaces: tuple[str, ...]
    store: str


@dataclass(frozen=True)
class Learned:
    """What `learn` did. `sessions`, `turns` and `hosts` count what was new in this run."""

    sessions: int = 0
    turns: int = 0
    hosts: dict[str, int] = field(default_factory=dict)
    total_sessions: int = 0
    total_turns: int = 0
    skipped: int = 0
    reasons: tuple[Skipped, ...] = ()
    found: tuple[Importable, ...] = ()
    forgotten: tuple[str, ...] = ()
    dry_run: bool = False
    sending: Sending | None = None
    drawn: Drawn | None = None
    """None unless a model was asked."""
