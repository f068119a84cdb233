"""What the reads about cited code return."""

from dataclasses import dataclass

from gitmem.model.written import Written


@dataclass(frozen=True)
class Checked:
    """One citation. `now` is `PATH#La-Lb`: where the code stands or, if changed, likely does."""

    id: str
    title: str
    resource: str
    state: str
    now: str | None
    project: str | None
    file: str | None
    """The path of `now`, or else of `resource`, from the top of the code's repository."""
    reason: str | None
    """Why it is not fresh, in words."""
    diff: str | None
    """From the code that was cited to the code now, if git still has the former."""
    minor: bool = False
    """Only annotations, docstrings or the names of locals differ, and the memory mentions none."""
    digest: str | None = None
    """If it is stale, a name for the code as it is now, which `review` takes as `shown`."""
    successor: str | None = None
    """If it is `gone`, the `PATH::symbol` that likely took over."""


@dataclass(frozen=True)
class Verification:
    """`ok` unless a citation is `changed` or `gone`. `updated` is what `update` wrote."""

    results: tuple[Checked, ...]
    total: int
    truncated: bool
    counts: dict[str, int]
    ok: bool
    updated: Written | None = None
    minor: int = 0
    """How many of the `changed` are minor."""
    stale_before: int = 0
    """With a `base`: how many stale citations were left out, as they were stale there too."""


@dataclass(frozen=True)
class Citer:
    """A memory that cites the code that was asked about."""

    id: str
    title: str
    type: str
    trust: str
    resource: str
    state: str
    now: str | None
    inactive: tuple[str, ...]
    minor: bool = False
    note: str | None = None
    """Says so if it holds in this checkout, while another branch differs."""


@dataclass(frozen=True)
class Excerpt:
    """A citation with its lines as they are now. Without a place, `file` to `text` are None."""

    resource: str
    state: str
    now: str | None
    reason: str | None
    diff: str | None
    file: str | None
    """An absolute path, inside the code root."""
    first: int | None
    last: int | None
    text: str | None
    truncated: bool
    """Whether `text` stops before `last`."""
    minor: bool = False
    digest: str | None = None
    successor: str | None = None
