"""Names the project that a command runs in, the same in each of its worktrees and clones."""

import json
import os
from collections.abc import Mapping
from functools import cache

from gitmem.config import Project
from gitmem.home import is_store
from gitmem.vcs.layout import Layout, Repository, find_repository, read_small


def code_repository(folder: str) -> Repository | None:
    """The nearest repository upward that is not itself a store."""
    repository = find_repository(folder)
    while repository and is_store(repository.work_tree):
        above = find_repository(os.path.dirname(repository.work_tree))
        repository = None if above == repository else above
    return repository


def known_name(repository: Repository, known: Mapping[str, Project]) -> str | None:
    """The name of the project whose remotes, or else root commits, this repository has."""
    if not known:
        return None
    from gitmem.vcs.identity import remotes_of, roots_of

    remotes = remotes_of(repository)
    roots = cache(lambda: roots_of(repository))  # Slow in a long history, and seldom needed.
    for name, project in known.items():
        ours, theirs = (
            (remotes, project.remotes) if remotes and project.remotes else (roots(), project.roots)
        )
        if not set(ours).isdisjoint(theirs):
            return name
    return None


def checkouts_file(layout: Layout) -> str:
    return os.path.join(layout.local, "checkouts.json")


def checkouts(layout: Layout) -> dict[str, str]:
    """The projects that this clone has seen, by their git directories."""
    seen: dict[str, str] = json.loads(read_small(checkouts_file(layout)) or "{}")
    return seen
