"""What a session remembers of the cited files, from one hook to the next."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field


@dataclass
class Watched:
    """What a session last saw of one checkout. Paths start from `root`."""

    root: str = ""
    store: str = ""
    """The store's stamp. While it stays, so do the cited files."""
    time: int = 0
    stamps: dict[str, int] = field(default_factory=dict)
    stale: dict[str, list[str]] = field(default_factory=dict)
    """For a cited file, the digests of its stale citations."""
    moved: dict[str, list[str]] = field(default_factory=dict)
    """For a file that holds cited code, the other files that this code is cited in."""
    told: list[str] = field(default_factory=list)
    unreviewed: dict[str, list[str]] = field(default_factory=dict)
    """The cited files of each memory that was reported, until the agent is reminded of it."""

    def changed(self, paths: Iterable[str]) -> set[str]:
        root, stamps = self.root, self.stamps
        return {path for path in paths if stamp_of(f"{root}/{path}") != stamps[path]}


def stamp_of(file: str) -> int:
    """A number that changes with the file, or 0 if there is none. It is quick to load as JSON."""
    try:
        found = os.stat(file)
    except (OSError, ValueError):
        return 0
    return found.st_ctime_ns + found.st_mtime_ns + found.st_size + found.st_ino
