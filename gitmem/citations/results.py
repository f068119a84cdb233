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


@dataclass(frozen=True)
class Verification:
    """`ok` unless a citation is `changed` or `gone`. `updated` is what `update` wrote."""

    results: tuple[Checked, ...]
    total: int
    truncated: bool
    counts: dict[str, int]
    ok: bool
    updated: Written | None = None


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
