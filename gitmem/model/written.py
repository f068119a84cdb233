"""What every write returns."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Written:
    """`id` and `revision` are of the memory that the write was about, if there was one."""

    id: str | None
    revision: str | None
    commit: str | None
    """None if nothing changed, or if the commit waits."""
    changed: bool
    store: str
    summary: str
    ids: tuple[str, ...] = ()
    """Every memory whose file changed."""
    similar: tuple[str, ...] = ()
    """For `add`: active memories that say nearly the same."""
    held: tuple[str, ...] = ()
    """For `init`, `commit` and `watch`: files that were left uncommitted."""
    reverted: str | None = None
    """For `undo`: the commit that was reverted."""
    notes: tuple[str, ...] = ()
    """What a person should know about this write."""
    conflicts: tuple[str, ...] = ()
    """For `add`: those of `similar` that give another value, or a negation, for the same code."""
