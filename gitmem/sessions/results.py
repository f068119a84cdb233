"""What `sessions`, `prove` and the undoing of a session return."""

from dataclasses import dataclass

from gitmem.digests.results import CommandFailure
from gitmem.model.written import Written

STAGES = ("session", "tool_call", "evidence", "test_case", "script", "execution", "memory")


@dataclass(frozen=True)
class Run:
    """One run of a command, as a memory's header records it."""

    id: str
    memory: str
    command: str
    exit_status: int
    passed: bool
    fragile: bool
    """Whether this command has both passed and failed on the same code."""
    commit: str | None
    """The code's commit. `dirty` says whether there were uncommitted changes too."""
    dirty: bool
    time: str
    actor: str
    session: str | None
    output: str | None
    """The file that holds the end of its output, if this clone has it."""
    store: str | None = None
    """The personal store's folder, if it is there and another store was asked."""


@dataclass(frozen=True, kw_only=True)
class Proof(Written):
    """The write that recorded a run. `confirmed`: this command now vouches for the memory."""

    passed: bool
    fragile: bool
    confirmed: bool
    run: Run


@dataclass(frozen=True)
class LineageNode:
    """`type` is one of `STAGES`. What does not apply to that type is None or empty."""

    id: str
    type: str
    label: str
    time: str | None = None
    session: str | None = None
    memory: str | None = None
    origin: str | None = None
    origins: tuple[str, ...] = ()
    actor: str | None = None
    live: bool | None = None
    count: int | None = None
    """The number of a session's calls, or of the memories that a call touched."""
    proven: bool = False
    """Whether it lies on the path of a run that passed and is not fragile."""
    fragile: bool | None = None
    run: Run | None = None
    title: str | None = None
    """The start of a session's first prompt, if that is known."""
    store: str | None = None
    """As in `Run`."""


@dataclass(frozen=True)
class LineageEdge:
    source: str
    target: str
    rel: str
    proven: bool = False


@dataclass(frozen=True)
class Metrics:
    """A rate is None where there is nothing to divide by."""

    memory_reuse_rate: float | None
    grounded_case_count: int
    fragile_step_rate: float | None
    critic_rejection_rate: float | None
    dead_click_catch_rate: float | None


@dataclass(frozen=True)
class Told:
    """A memory that gitmem chose to tell, at which `depth`, and `why`."""

    id: str
    depth: str
    why: str
    title: str | None = None
    """None if the memory is gone."""
    noise: int = 0
    """How often this clone has called it irrelevant since it last helped."""


@dataclass(frozen=True)
class Call:
    """One read or write. `kind` says which."""

    time: str
    tool: str
    kind: str
    origin: str | None
    ids: tuple[str, ...]
    query: str | None = None
    commit: str | None = None
    reason: str | None = None
    undone: bool = False
    told: tuple[Told, ...] = ()
    store: str | None = None
    """As in `Run`."""


@dataclass(frozen=True)
class Turn:
    """A prompt and what followed it. Turn 0 is what came before any prompt that was seen."""

    number: int
    time: str
    prompt: str | None
    calls: tuple[Call, ...]
    answer: str | None = None
    """The agent's closing words. This and what follows are known once `learn` has read them."""
    files: tuple[str, ...] = ()
    failures: tuple[CommandFailure, ...] = ()


@dataclass(frozen=True)
class Session:
    id: str
    origin: str | None
    origins: tuple[str, ...]
    actor: str | None
    live: bool
    started: str
    last_active: str
    read: tuple[str, ...]
    wrote: tuple[str, ...]
    summary: str
    turns: tuple[Turn, ...]
    host: str | None = None
    title: str | None = None
    runs: tuple[Run, ...] = ()
    """All that it made, even those that no header holds any more."""
    undoable: bool = False
    """Whether a write of it still stands."""


@dataclass(frozen=True)
class UndoneMemory:
    """`effect` is `deleted`, `restored`, `changed back` or `moved back`."""

    id: str
    title: str
    effect: str
    store: str


@dataclass(frozen=True, kw_only=True)
class UndoneSession(Written):
    """The first of `writes`, which has one for each store, with the `ids` and `notes` of all."""

    writes: tuple[Written, ...]
    memories: tuple[UndoneMemory, ...]


@dataclass(frozen=True)
class LineageSummary:
    sessions: int
    live_sessions: int
    events: int
    runs: int
    truncated: bool
    dropped_sessions: int
    dropped_tool_nodes: int
    dropped_events: int
    dropped_memories: int
    metrics: Metrics
    hosts: tuple[str, ...] = ()
    """Those of all the store's sessions."""
    keeps_prompts: bool = False
    """Whether the setting `journal_prompts` is on."""


@dataclass(frozen=True)
class Lineage:
    nodes: tuple[LineageNode, ...]
    edges: tuple[LineageEdge, ...]
    summary: LineageSummary
    session: Session | None = None
    """The session that was asked for, if any."""
