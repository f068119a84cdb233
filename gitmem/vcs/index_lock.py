"""Holds git's `index.lock` for a whole write, so that plain git cannot interleave with it.

The lock is a hard link to a marker in our own folder. That proves whose it is after a
crash: no other lock is ever removed.
"""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager

from gitmem.errors import Conflict
from gitmem.files import read_bytes, read_small, remove_file, replace_file
from gitmem.vcs.layout import Layout

RETRY_SECONDS = 2.0
PAUSE_SECONDS = 0.01


class GitLocked(Conflict):
    code = "git-locked"

    def __init__(self, lock: str) -> None:
        super().__init__(f"git's lock {lock} exists")
        self.hint = (
            "Nothing was saved. Try again, or delete that file if no git command is running."
        )


@contextmanager
def holding_index(layout: Layout) -> Iterator[None]:
    marker, lock = _marker_and_lock(layout)
    try:
        replace_file(marker, f"Held by gitmem, process {os.getpid()}, {time.time()}\n".encode())
        deadline = time.monotonic() + RETRY_SECONDS
        while not _take(marker, lock):
            if time.monotonic() > deadline:
                raise GitLocked(lock)
            time.sleep(PAUSE_SECONDS)
        yield
    finally:
        release_index(layout)


@contextmanager
def moving_branch(layout: Layout, branch_ref: str, commit: str) -> Iterator[None]:
    """Record that git or libgit2 is about to lock a branch for us, so recovery can unlock it."""
    branch_lock = os.path.join(layout.repository.common_dir, branch_ref + ".lock")
    if os.path.exists(branch_lock):
        raise GitLocked(branch_lock)
    note = os.path.join(layout.underway, "branch-lock")
    with open(note, "wb") as file:
        file.write(os.fsencode(f"{commit} {branch_lock}"))
    try:
        yield
    finally:
        remove_file(note)


def release_index(layout: Layout) -> None:
    """Remove the locks that this process took, or that a killed gitmem process left."""
    marker, lock = _marker_and_lock(layout)
    token = read_bytes(marker)
    if token and read_bytes(lock) == token:
        _release_branch(layout)
        remove_file(lock)
    remove_file(marker)


def _release_branch(layout: Layout) -> None:
    """Remove the branch's lock file if a killed gitmem left it.

    It is ours if it is empty or names our commit, and the branch is not yet at that commit.
    """
    commit, _, lock = read_small(os.path.join(layout.underway, "branch-lock")).partition(" ")
    if not lock.endswith(".lock") or read_small(lock.removesuffix(".lock")) == commit:
        return
    if read_small(lock) in (commit, ""):
        # The git program also locks HEAD, to write its log, and puts nothing in that lock.
        head_lock = os.path.join(layout.repository.git_dir, "HEAD.lock")
        if os.path.exists(lock) and read_bytes(head_lock) == b"":
            remove_file(head_lock)
        remove_file(lock)


def _marker_and_lock(layout: Layout) -> tuple[str, str]:
    marker = os.path.join(layout.underway, "index-lock")
    return marker, os.path.join(layout.repository.git_dir, "index.lock")


def _take(marker: str, lock: str) -> bool:
    try:
        os.link(marker, lock)
    except FileExistsError:
        return False
    except OSError:  # The file system has no hard links.
        try:
            with open(lock, "xb") as file:
                file.write(read_bytes(marker) or b"")
        except FileExistsError:
            return False
    return True
