"""Moves the branch, the index and the files to a later commit, all or nothing.

An interrupted advance is rolled back, not finished: whichever version of a file someone edits
meanwhile, that edit merges with the same commits next time. The caller holds the write lock, and
the store is its own repository.
"""

import os
from collections.abc import Callable, Mapping
from contextlib import suppress

from gitmem import files
from gitmem.errors import Conflict, GitmemError, some_of
from gitmem.files import file_stamp, read_small
from gitmem.vcs import checkout
from gitmem.vcs.index_lock import holding_index, moving_branch
from gitmem.vcs.layout import Layout
from gitmem.vcs.program import Git
from gitmem.vcs.staging import Staging
from gitmem.vcs.timeline import SYNC_MOVE
from gitmem.vcs.trees import TreeDifference, differences

_UNBORN = "-"


def advance(
    layout: Layout, git: Git, old: str | None, new: str, check: Callable[[], object]
) -> list[str]:
    """Move to `new`, and give the changed paths. `check` may raise to refuse the new files."""
    changes = differences(git, old, new)
    wanted = {path: after for path, (_, after) in changes.items()}
    with holding_index(layout):
        branch = layout.repository.branch_ref
        if branch is None or layout.repository.obstacle() or git.head() != old:
            raise Conflict("git changed the branch just now", "Try again.", code="git-state")
        try:
            with Staging(layout, git) as staging:
                stamps = _stage(layout, git, staging, changes)
                files.replace_file(_journal(layout), f"{old or _UNBORN} {new}".encode())
                checkout.put_in_place(layout, staging, wanted, stamps)
            check()
            with moving_branch(layout, branch, new):
                git.run("update-ref", "-m", SYNC_MOVE, branch, new, old or "")
        except BaseException:
            with suppress(GitmemError, OSError):  # The journal stays, for the next command.
                _take_back(layout, git)
            raise
        files.remove_file(_journal(layout))
    return list(changes)


def take_back_advance(layout: Layout) -> None:
    """Undo an advance that was killed, if there was one."""
    if os.path.exists(_journal(layout)):
        with holding_index(layout):
            _take_back(layout, Git(layout.root))
    checkout.clear_incoming(layout)


def _stage(
    layout: Layout, git: Git, staging: Staging, changes: Mapping[str, TreeDifference]
) -> dict[str, str]:
    """Stage the changes, or raise if an edit would be lost.

    Gives each file's stamp from before that check, so that a later edit can be noticed.
    """
    stamps = {path: file_stamp(layout.file(path)) for path in changes}
    on_disk, staged = checkout.blobs_on_disk(layout, git, changes), staging.entries(changes)
    if edited := [
        path
        for path, sides in changes.items()
        if not (sides.accounts_for(on_disk[path]) and staged[path] in (None, *sides))
    ]:
        raise checkout.WouldOverwrite(edited)
    staging.set_entries({path: after for path, (_, after) in changes.items()})
    staged = staging.entries(changes)
    if refused := [path for path, (_, after) in changes.items() if after and not staged[path]]:
        hint = "No file was changed. Remove that from the remote."
        raise Conflict(f"git allows no file to be named {some_of(refused)}", hint, code="git")
    return stamps


def _take_back(layout: Layout, git: Git) -> None:
    start, _, new = read_small(_journal(layout)).partition(" ")
    old = git.head()
    # If the branch has moved, either the advance was complete or a person has taken over.
    if start == (old or _UNBORN) and git.commit(new):
        changes = differences(git, old, new)
        stamps = {path: file_stamp(layout.file(path)) for path in changes}
        on_disk = checkout.blobs_on_disk(layout, git, changes)
        to_restore = {
            path: before
            for path, (before, after) in changes.items()
            if on_disk[path] in (None, after and after.blob)
        }
        with Staging(layout, git) as staging:
            staging.set_entries({path: before for path, (before, _) in changes.items()})
            checkout.put_in_place(layout, staging, to_restore, stamps, skip_changed=True)
    files.remove_file(_journal(layout))


def _journal(layout: Layout) -> str:
    return os.path.join(layout.underway, "advance")
