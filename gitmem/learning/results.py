"""What `learn` returns."""

from dataclasses import dataclass, field

from gitmem.exchange.results import Skipped


@dataclass(frozen=True)
class Importable:
    """Notes that the project has already. `kind` says of what, and `command` imports them."""

    kind: str
    path: str
    command: str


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
    notes: tuple[str, ...] = ()
