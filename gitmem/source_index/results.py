"""What `ingest` and `status` say of indexed source."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Resolution:
    """Imports or calls: traced to code in the root, to something outside it, or to neither."""

    resolved: int
    external: int
    unresolved: int


@dataclass(frozen=True)
class Coverage:
    """`parsed` counts files by language, and `skipped` by reason.

    `partial` counts the parsed files with a part that is not UTF-8, or that the grammar rejects.
    """

    parsed: dict[str, int]
    partial: int
    skipped: dict[str, int]
    modules: int
    classes: int
    functions: int
    chunks: int
    imports: Resolution
    calls: Resolution


@dataclass(frozen=True)
class IndexedRoot:
    """`folders` are the parts that were asked for; none means all of it.

    `changed` counts the files that were edited, added or deleted after `ingested`.
    """

    name: str
    path: str
    folders: tuple[str, ...]
    ingested: str
    changed: int
    coverage: Coverage


@dataclass(frozen=True)
class Job:
    """One run of `ingest`. `state` is `running`, `done`, `failed` or `interrupted`."""

    root: str
    state: str
    started: str
    seconds: float = 0.0
    read: int = 0
    unchanged: int = 0
    removed: int = 0
    error: str | None = None


@dataclass(frozen=True)
class Ingested:
    root: IndexedRoot
    job: Job


@dataclass(frozen=True)
class IndexedSource:
    """The code roots, and the recent jobs, the latest first."""

    roots: tuple[IndexedRoot, ...]
    jobs: tuple[Job, ...]


@dataclass(frozen=True)
class Gap:
    """What the index lacks: a `skipped` or `partial` file, or an unresolved `import` or `call`."""

    root: str
    path: str
    line: int | None
    kind: str
    name: str | None
    reason: str
