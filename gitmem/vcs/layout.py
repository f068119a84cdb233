"""Where a store's repository, cache and local state are.

Every read starts here, so this looks at a few small files and starts no process.
"""

import os
from typing import NamedTuple

from gitmem.files import file_stamp, folders_upward, names_in, read_small

SETTINGS_FILE = "gitmem.toml"

_ESCAPES = {"/": "+", "+": "%2B", ".": "%2E", "%": "%25"}  # In the order that undoes them.
_FLATTEN = str.maketrans(_ESCAPES)
_HEAD_OF_REFTABLE = "ref: refs/heads/.invalid"
_UNFINISHED = {
    "MERGE_HEAD": "a merge is under way",
    "rebase-merge": "a rebase is under way",
    "rebase-apply": "a rebase is under way",
    "CHERRY_PICK_HEAD": "a cherry-pick is under way",
    "REVERT_HEAD": "a revert is under way",
}


class Repository(NamedTuple):
    work_tree: str
    git_dir: str
    common_dir: str

    @property
    def is_linked(self) -> bool:
        """Whether this is a linked worktree, which `git worktree remove` deletes."""
        return self.git_dir != self.common_dir

    @property
    def branch_ref(self) -> str | None:
        """The full name of the current branch, or None on a detached HEAD."""
        head = read_small(os.path.join(self.git_dir, "HEAD"))
        if head == _HEAD_OF_REFTABLE:
            from gitmem.vcs.reftable import symbolic_head

            return symbolic_head(self.git_dir)
        return head.removeprefix("ref:").strip() if head.startswith("ref:") else None

    def obstacle(self) -> str | None:
        """Why a commit made now could vanish, such as an unfinished merge, or None."""
        for name, state in _UNFINISHED.items():
            if os.path.exists(os.path.join(self.git_dir, name)):
                return state
        return None if self.branch_ref else "HEAD is detached"

    def head_stamp(self) -> str:
        """Text that changes whenever the history of HEAD may have changed."""
        branch = self.branch_ref
        tip = read_small(self._tip_file(branch)) or str(branch)
        packed = (
            os.path.join(self.common_dir, "packed-refs"),
            os.path.join(self.git_dir, "reftable", "tables.list"),
            os.path.join(self.common_dir, "reftable", "tables.list"),
        )
        return " ".join([tip, self.depth_stamp(), *map(file_stamp, packed)])

    def moves_stamp(self) -> str:
        """Like `head_stamp`, but it also changes when HEAD moves away and comes back."""
        files = (self._tip_file(None), self._tip_file(self.branch_ref))
        return " ".join([self.head_stamp(), *map(file_stamp, files)])

    def _tip_file(self, branch: str | None) -> str:
        return os.path.join(self.common_dir if branch else self.git_dir, branch or "HEAD")

    def depth_stamp(self) -> str:
        """Text that changes whenever a shallow clone's history is deepened or cut."""
        return file_stamp(os.path.join(self.common_dir, "shallow"))

    def shallow_ends(self) -> set[str]:
        """The commits whose parents a shallow clone lacks. Each seems to have added every file."""
        return set(read_small(os.path.join(self.common_dir, "shallow")).split())


class Layout(NamedTuple):
    root: str
    repository: Repository

    @property
    def prefix(self) -> str:
        """The store's folder as git names it: empty, or ending in a slash."""
        inside = self.root[len(self.repository.work_tree) :].strip(os.sep).replace(os.sep, "/")
        return inside + "/" if inside else ""

    @property
    def cache(self) -> str:
        return os.path.join(self.repository.git_dir, "gitmem", "cache", self._folder_name)

    @property
    def local(self) -> str:
        """The folder of this clone's own state, which its worktrees share."""
        return os.path.join(self.repository.common_dir, "gitmem", "local", self._folder_name)

    @property
    def write_lock(self) -> str:
        return os.path.join(os.path.dirname(self.local), "write.lock")

    @property
    def underway(self) -> str:
        """The folder that is empty unless a write is running or was cut short."""
        return self._of_this_worktree("underway")

    @property
    def waiting(self) -> str:
        """The folder of operations whose commit waits."""
        return self._of_this_worktree("waiting")

    def stamp_between_writes(self) -> str | None:
        """Text that every write changes, or None while one is under way."""
        stamp = file_stamp(self.underway)
        return None if names_in(self.underway) else stamp

    def file(self, path: str) -> str:
        return os.path.join(self.root, *path.split("/"))

    @property
    def _folder_name(self) -> str:
        return "store" + ("/" + self.prefix).rstrip("/").translate(_FLATTEN)

    def _of_this_worktree(self, name: str) -> str:
        _, git_dir, common_dir = self.repository
        if git_dir == common_dir:
            return os.path.join(self.local, name)
        return os.path.join(self.local, "worktrees", os.path.basename(git_dir), name)


def find_repository(folder: str) -> Repository | None:
    """The nearest work tree at or above a folder."""
    return next(filter(None, map(repository_at, folders_upward(folder))), None)


def repository_at(work_tree: str) -> Repository | None:
    """The repository whose work tree has its top at this folder."""
    git_dir = os.path.join(work_tree, ".git")
    if not os.path.exists(git_dir):
        return None
    if os.path.isfile(git_dir):
        pointer = read_small(git_dir).removeprefix("gitdir:").strip()
        git_dir = os.path.realpath(os.path.join(work_tree, pointer))
    if not os.path.isfile(os.path.join(git_dir, "HEAD")):
        return None
    shared = read_small(os.path.join(git_dir, "commondir"))
    return Repository(work_tree, git_dir, os.path.normpath(os.path.join(git_dir, shared)))


def prefixes_with_local_state(repository: Repository) -> list[str]:
    """The subfolders of the work tree that this clone has used as stores, without a last slash."""
    names = names_in(os.path.join(repository.common_dir, "gitmem", "local"))
    flat = [name.removeprefix("store+") for name in names if name.startswith("store+")]
    for character, escape in _ESCAPES.items():
        flat = [name.replace(escape, character) for name in flat]
    return flat


def own_repository(root: str) -> Repository:
    git_dir = os.path.join(root, ".git")
    return Repository(root, git_dir, git_dir)
