"""What sync, backup and snapshot return."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Synced:
    """What a sync did. A tracked store goes with its code and is left alone, with no `remote`."""

    store: str
    remote: str | None = None
    """The remote's address, without credentials."""
    branch: str | None = None
    commit: str | None = None
    """The commit that both sides have now."""
    changed: bool = False
    pulled: int = 0
    pushed: int = 0
    """`pulled` and `pushed` count commits."""
    ids: tuple[str, ...] = ()
    """The memories whose files changed here."""
    conflicts: tuple[str, ...] = ()
    """The memories of which this sync kept two versions."""
    held: tuple[str, ...] = ()
    """Hand edits that stay uncommitted, and so were not shared."""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Backup:
    """A bundle that was written. `commit` is what a clone of it checks out."""

    store: str
    file: str
    bytes: int
    commit: str
    commits: int
    verified: bool
    uncommitted: tuple[str, ...]
    """Files whose text only the bundle's last commit holds."""
    held: tuple[str, ...]
    """Files whose uncommitted text was left out, as it looks like a credential."""
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Snapshot:
    """A named state of the store. `time` is that of its commit."""

    name: str
    ref: str
    commit: str
    time: str
    changed: bool = False
    held: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class SharingStatus:
    """How much exists only here. The counts are of commits, and need no network."""

    remote: str | None
    unpushed: int
    last_sync: str | None
    backup: str | None
    """The last bundle's file."""
    last_backup: str | None
    not_backed_up: int
    conflicts: tuple[str, ...]
    """The memories whose two versions no one has looked at yet."""
    missing_backup: str | None = None
    """The last bundle's file, if it is no longer there. It then counts as no backup."""
    behind: int = 0
    """The commits that have been fetched, with the code or by plain git, and not yet merged."""
    auto_sync: bool = False
