"""Takes the branch, the index and the files to a later commit, whole or not at all.

Git writes the new files aside first, so a full disk stops it before anything has changed, and
each then takes its place by a rename. An advance that is cut short is taken back, not finished:
whichever version someone edits meanwhile, that edit merges with the same commits next time.
The caller holds the write lock, of a store that is its own repository.
"""

import os
import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress

from gitmem.errors import Conflict, GitmemError, some_of
from gitmem.vcs import files
from gitmem.vcs.contents import as_committed
from gitmem.vcs.index_lock import holding_index, moving_branch
from gitmem.vcs.layout import Layout, file_stamp, folders_upward, read_small
from gitmem.vcs.program import Git
from gitmem.vcs.staging import Staging
from gitmem.vcs.trees import Difference, Entry, differences

_SUBMODULE = "160000"
_UNBORN = "-"


class InTheWay(Conflict):
    code = "uncommitted"

    def __init__(self, paths: list[str]) -> None:
        super().__init__(f"what came in would overwrite uncommitted changes to {some_of(paths)}")
        self.hint = (
            "No file was changed. Commit them or move them aside, then try again. "
            "`gitmem status` says why a memory stays uncommitted."
        )


def advance(
    layout: Layout, git: Git, old: str | None, new: str, check: Callable[[], object]
) -> list[str]:
    """Gives the paths that changed. `check` sees the new files, and may raise to refuse them."""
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
                _switch(layout, staging, wanted, stamps)
            check()
            lock = os.path.join(layout.repository.common_dir, branch + ".lock")
            with moving_branch(layout, lock, new):
                git.run("update-ref", "-m", "gitmem: sync", branch, new, old or "")
        except BaseException:
            with suppress(GitmemError, OSError):  # The journal stays, for the next command.
                _take_back(layout, git)
            raise
        files.remove_file(_journal(layout))
    return list(changes)


def take_back_advance(layout: Layout) -> None:
    """After a kill."""
    if os.path.exists(_journal(layout)):
        with holding_index(layout):
            _take_back(layout, Git(layout.root))
    shutil.rmtree(_aside(layout), ignore_errors=True)


def _stage(
    layout: Layout, git: Git, staging: Staging, changes: Mapping[str, Difference]
) -> dict[str, str]:
    """Refuses to lose a change, staged or not. Gives the stamps of the files as it saw them."""
    stamps = {path: file_stamp(layout.file(path)) for path in changes}
    on_disk, staged = _blobs_on_disk(layout, git, changes), staging.entries(changes)
    if edited := [
        path
        for path, sides in changes.items()
        if not (_is_among(on_disk[path], *sides) and staged[path] in (None, *sides))
    ]:
        raise InTheWay(edited)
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
        on_disk = _blobs_on_disk(layout, git, changes)
        reached = {
            path: before
            for path, (before, after) in changes.items()
            if on_disk[path] in (None, after and after.blob)
        }
        with Staging(layout, git) as staging:
            staging.set_entries({path: before for path, (before, _) in changes.items()})
            _switch(layout, staging, reached, stamps, InTheWay)
    files.remove_file(_journal(layout))


def _switch(
    layout: Layout,
    staging: Staging,
    wanted: Mapping[str, Entry | None],
    stamps: Mapping[str, str],
    *passed_over: type[Exception],
) -> None:
    """Make the files what is staged, then publish the index."""
    aside = _aside(layout)
    written = [path for path, entry in wanted.items() if entry and entry.mode != _SUBMODULE]
    shutil.rmtree(aside, ignore_errors=True)
    try:
        staging.check_out(written, aside)
        files.flush_files([os.path.join(aside, path) for path in written])
        for path in (*(path for path, entry in wanted.items() if entry is None), *written):
            with suppress(*passed_over):
                (_place if wanted[path] else _remove)(layout, path, stamps[path])
    finally:
        shutil.rmtree(aside, ignore_errors=True)
    for folder in filter(os.path.isdir, {os.path.dirname(layout.file(path)) for path in wanted}):
        files.sync_folder(folder)
    staging.refresh(written)
    staging.publish()


def _remove(layout: Layout, path: str, stamp: str) -> None:
    target = layout.file(path)
    if _is_file(target) and not _is_behind_link(target):
        _require_untouched(layout, path, stamp)
        files.remove_file(target)
        files.remove_empty_folders(os.path.dirname(target), layout.root)


def _place(layout: Layout, path: str, stamp: str) -> None:
    target, source = layout.file(path), os.path.join(_aside(layout), path)
    folder = os.path.dirname(target)
    if not os.path.isdir(folder) and any(map(os.path.isfile, folders_upward(folder))):
        raise InTheWay([path])
    _require_untouched(layout, path, stamp)
    os.makedirs(folder, exist_ok=True)
    if os.path.islink(target):  # If it leads to a folder, the move would go into that.
        files.remove_file(target)
    shutil.move(source, target)


def _require_untouched(layout: Layout, path: str, stamp: str) -> None:
    """Nothing is written through a link, nor over what was saved since it was compared."""
    target = layout.file(path)
    occupied = os.path.exists(target) and not os.path.islink(target)
    if _is_behind_link(target) or (
        occupied and (os.path.isdir(target) or file_stamp(target) != stamp)
    ):
        raise InTheWay([path])


def _blobs_on_disk(
    layout: Layout, git: Git, changes: Mapping[str, Difference]
) -> dict[str, str | None]:
    """What each file would be committed as, or None where there is none."""
    blobs: dict[str, str | None] = dict.fromkeys(changes)
    unclear = []
    for path, sides in changes.items():
        file = layout.file(path)
        if os.path.islink(file):
            blobs[path] = files.blob_id(os.fsencode(os.readlink(file)))
        elif os.path.isfile(file):
            blobs[path] = files.read_start(file, 1 << 20)[1]
            if not _is_among(blobs[path], *sides):
                unclear.append(path)
    return blobs | as_committed(git, layout, unclear)


def _is_among(blob: str | None, *entries: Entry | None) -> bool:
    return blob is None or any(entry and entry.blob == blob for entry in entries)


def _is_behind_link(file: str) -> bool:
    return os.path.realpath(folder := os.path.dirname(file)) != folder


def _is_file(path: str) -> bool:
    return os.path.islink(path) or os.path.isfile(path)


def _journal(layout: Layout) -> str:
    return os.path.join(layout.underway, "advance")


def _aside(layout: Layout) -> str:
    return os.path.join(layout.underway, "incoming")
