"""The one rule that finds a folder's store, for commands, hooks and servers alike.

It reads a few small files. Only a tracked store in an index of version 4 needs git.
"""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gitmem.errors import InvalidInput, some_of
from gitmem.files import folders_upward
from gitmem.model.printable import for_shell
from gitmem.vcs.layout import SETTINGS_FILE, Layout, Repository, find_repository, repository_at
from gitmem.vcs.tracked import tracked_stores
from gitmem.vcs.worktrees import (
    checkout_at,
    home_of,
    nearest_checkout,
    with_superprojects,
    work_trees,
)

PROJECT_STORE = ".gitmem"


class Found(NamedTuple):
    """The stores that have an equal claim to a folder, and in words why."""

    roots: Sequence[str] = ()
    why: str = ""
    project: Repository | None = None
    """The checkout through which they were found, unless they simply lie upward."""


class SeveralStores(InvalidInput):
    code = "several-stores"

    def __init__(self, roots: Sequence[str]) -> None:
        super().__init__(f"this project has several stores: {some_of(roots)}")
        self.hint = (
            f"Which do you mean? Name it, as in `--store {for_shell(roots[0])}`, "
            "set GITMEM_STORE, or work inside its folder."
        )


def is_store(folder: str) -> bool:
    return os.path.isfile(os.path.join(folder, SETTINGS_FILE))


def store_in(folder: str) -> str | None:
    """The store that is this folder or its `.gitmem`, if either is one."""
    return next(filter(is_store, (folder, os.path.join(folder, PROJECT_STORE))), None)


def stores_for(start: str) -> Found:
    """Look upward, and through the whole project at the top of this checkout or a superproject."""
    checkout = nearest_checkout(start)
    around = with_superprojects(checkout) if checkout else []
    # A home folder under git is not the project of all that lies in it.
    projects = [one for one in around if one.work_tree != os.path.realpath(os.path.expanduser("~"))]
    for folder in folders_upward(start):
        if root := store_in(folder):
            return Found([root], "it is the nearest store upward from here")
        if projects and checkout_at(folder) == projects[0]:
            for found in _stores_of_project(projects.pop(0)):
                if found.roots:
                    return found
    return Found()


def only_one(found: Found) -> str | None:
    """The store that was found, if any. Of several, the user is asked which."""
    if len(found.roots) > 1:
        raise SeveralStores(found.roots)
    return found.roots[0] if found.roots else None


def safer_folder(layout: Layout) -> str | None:
    """Where a store should move to, if `git worktree remove` would delete it with its history."""
    if layout.prefix:
        return None
    around = find_repository(os.path.dirname(layout.root))
    if around is None or not around.is_linked:
        return None
    return os.path.join(home_of(around), PROJECT_STORE)


def _stores_of_project(checkout: Repository) -> Iterator[Found]:
    homes = (home_of(checkout), checkout.common_dir)
    shared = [root for home in homes if is_store(root := os.path.join(home, PROJECT_STORE))]
    yield Found(shared[:1], "all worktrees of this repository share it", checkout)
    yield Found(tracked_stores(checkout), "this repository tracks it", checkout)
    others = (os.path.join(one.work_tree, PROJECT_STORE) for one in work_trees(checkout))
    # A tracked one belongs to that worktree's branch.
    placed = [root for root in others if is_store(root) and repository_at(root)]
    yield Found(placed, "another worktree of this repository holds it", checkout)
