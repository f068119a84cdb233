"""Makes working files match the index, and never overwrites one that has changed meanwhile.

Git first writes the new files into a folder of ours, so a full disk stops it before anything has
changed. Each then takes its place by a rename.
"""

import os
import shutil
import stat
from collections.abc import Mapping
from contextlib import nullcontext, suppress

from gitmem import files
from gitmem.errors import Conflict, some_of
from gitmem.files import file_stamp, folders_upward
from gitmem.vcs.blobs import blob_id, read_start
from gitmem.vcs.contents import as_committed
from gitmem.vcs.layout import Layout
from gitmem.vcs.program import Git
from gitmem.vcs.staging import Staging
from gitmem.vcs.trees import TreeDifference, TreeEntry

_SUBMODULE = "160000"


class WouldOverwrite(Conflict):
    code = "uncommitted"

    def __init__(self, paths: list[str]) -> None:
        super().__init__(f"what came in would overwrite uncommitted changes to {some_of(paths)}")
        self.hint = (
            "No file was changed. Commit them or move them aside, then try again. "
            "`gitmem status` says why a memory stays uncommitted."
        )


def put_in_place(
    layout: Layout,
    staging: Staging,
    wanted: Mapping[str, TreeEntry | None],
    stamps: Mapping[str, str],
    skip_changed: bool = False,
) -> None:
    """Write the wanted files and delete those that map to None, then publish the index.

    A file that no longer has its stamp from `stamps` was edited meanwhile. That raises
    `WouldOverwrite`, or with `skip_changed` the file is left alone.
    """
    incoming = _incoming_folder(layout)
    written = [path for path, entry in wanted.items() if entry and entry.mode != _SUBMODULE]
    clear_incoming(layout)
    try:
        staging.check_out(written, incoming)
        files.flush_files([os.path.join(incoming, path) for path in written], incoming)
        for path in (*(path for path, entry in wanted.items() if entry is None), *written):
            put = _place if wanted[path] else _remove
            with suppress(WouldOverwrite) if skip_changed else nullcontext():
                put(layout, path, stamps[path])
    finally:
        clear_incoming(layout)
    for folder in filter(os.path.isdir, {os.path.dirname(layout.file(path)) for path in wanted}):
        files.flush_path(folder)
    staging.refresh(written)
    staging.publish()


def _remove(layout: Layout, path: str, stamp: str) -> None:
    target = layout.file(path)
    if (os.path.islink(target) or os.path.isfile(target)) and not _is_behind_link(target):
        _require_untouched(layout, path, stamp)
        files.remove_file(target)
        files.remove_empty_folders(os.path.dirname(target), layout.root)


def _place(layout: Layout, path: str, stamp: str) -> None:
    target, source = layout.file(path), os.path.join(_incoming_folder(layout), path)
    folder = os.path.dirname(target)
    if not os.path.isdir(folder) and any(map(os.path.isfile, folders_upward(folder))):
        raise WouldOverwrite([path])
    _require_untouched(layout, path, stamp)
    os.makedirs(folder, exist_ok=True)
    if os.path.islink(target):  # If it leads to a folder, the move would go into that.
        files.remove_file(target)
    if not os.path.islink(source) and (mode := files.mode_of(target)) is not None:
        # Git knows only whether a file may be run, and a private one must stay private.
        may_run = (mode & 0o444) >> 2 if os.stat(source).st_mode & stat.S_IXUSR else 0
        os.chmod(source, mode & ~0o111 | may_run)
    if os.stat(folder).st_dev == os.lstat(source).st_dev:
        files.rename_over(source, target)
    else:  # The git directory is on another disk.
        shutil.move(source, target)


def _require_untouched(layout: Layout, path: str, stamp: str) -> None:
    """Refuse to write through a link, or over a file that has changed since it was compared."""
    target = layout.file(path)
    occupied = os.path.exists(target) and not os.path.islink(target)
    if _is_behind_link(target) or (
        occupied and (os.path.isdir(target) or file_stamp(target) != stamp)
    ):
        raise WouldOverwrite([path])


def blobs_on_disk(
    layout: Layout, git: Git, changes: Mapping[str, TreeDifference]
) -> dict[str, str | None]:
    """The blob that each file would be committed as, or None where there is no file."""
    blobs: dict[str, str | None] = dict.fromkeys(changes)
    unclear = []
    for path, sides in changes.items():
        file = layout.file(path)
        if os.path.islink(file):
            blobs[path] = blob_id(os.fsencode(os.readlink(file)))
        elif os.path.isfile(file):
            blobs[path] = read_start(file, 1 << 20)[1]
            if not sides.accounts_for(blobs[path]):  # A filter may explain the difference.
                unclear.append(path)
    return blobs | as_committed(git, layout, unclear)


def _is_behind_link(file: str) -> bool:
    return os.path.realpath(folder := os.path.dirname(file)) != folder


def clear_incoming(layout: Layout) -> None:
    shutil.rmtree(_incoming_folder(layout), ignore_errors=True)


def _incoming_folder(layout: Layout) -> str:
    return os.path.join(layout.underway, "incoming")
