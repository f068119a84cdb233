"""What `import` and `export` return."""

from collections import defaultdict
from dataclasses import dataclass

_MOST_EXAMPLES = 5


@dataclass(frozen=True)
class Skipped:
    """How many things were left out for one reason, and the first few of them."""

    reason: str
    count: int
    examples: tuple[str, ...]


@dataclass(frozen=True)
class Imported:
    """What an import did. `imported` counts new memories, `updated` those whose source changed."""

    format: str
    source: str
    imported: int
    updated: int
    skipped: int
    reasons: tuple[Skipped, ...]
    ids: tuple[str, ...]
    commit: str | None
    changed: bool
    dry_run: bool
    store: str
    notes: tuple[str, ...]
    retired: tuple[str, ...] = ()
    """The rules that their files no longer have."""
    kept: tuple[str, ...] = ()
    """Such rules that stay active, as they were edited in the store."""


@dataclass(frozen=True)
class Exported:
    format: str
    target: str
    exported: int
    skipped: int
    reasons: tuple[Skipped, ...]
    changed: bool
    """Whether the target now differs from what it was."""


class Skips:
    """The names of what is left out, by reason."""

    def __init__(self) -> None:
        self._names: dict[str, list[str]] = defaultdict(list)

    def add(self, reason: str, name: str) -> None:
        self._names[reason].append(name)

    @property
    def count(self) -> int:
        return sum(map(len, self._names.values()))

    @property
    def reasons(self) -> tuple[Skipped, ...]:
        return tuple(
            Skipped(reason, len(names), tuple(names[:_MOST_EXAMPLES]))
            for reason, names in self._names.items()
        )
