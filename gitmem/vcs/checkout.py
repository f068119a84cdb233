"""Makes working files what is staged, and never overwrites one that has changed meanwhile.

Git writes the new files aside first, so a full disk stops it before anything has changed. Each
then takes its place by a rename.
"""

import os
import shutil
from collections.abc import Mapping
from contextlib import suppress

from gitmem.errors import Conflict, some_of
from gitmem.vcs import files
from gitmem.vcs.contents import as_committed
from gitmem.vcs.layout import Layout, file_stamp, folders_upward
from gitmem.vcs.program import Git
from gitmem.vcs.staging import Staging
from gitmem.vcs.trees import Difference, Entry

_SUBMODULE = "160000"


class InTheWay(Conflict):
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
    wanted: Mapping[str, Entry | None],
    stamps: Mapping[str, str],
    *passed_over: type[Exception],
) -> None:
    """Make the files what is staged, then publish the index."""
    aside = _aside(layout)
    written = [path for path, entry in wanted.items() if entry and entry.mode != _SUBMODULE]
    clear_aside(layout)
    try:
        staging.check_out(written, aside)
        files.flush_files([os.path.join(aside, path) for path in written])
        for path in (*(path for path, entry in wanted.items() if entry is None), *written):
            with suppress(*passed_over):
                (_place if wanted[path] else _remove)(layout, path, stamps[path])
    finally:
        clear_aside(layout)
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


def blobs_on_disk(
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
            if not is_among(blobs[path], *sides):
                unclear.append(path)
    return blobs | as_committed(git, layout, unclear)


def is_among(blob: str | None, *entries: Entry | None) -> bool:
    return blob is None or any(entry and entry.blob == blob for entry in entries)


def _is_behind_link(file: str) -> bool:
    return os.path.realpath(folder := os.path.dirname(file)) != folder


def _is_file(path: str) -> bool:
    return os.path.islink(path) or os.path.isfile(path)


def clear_aside(layout: Layout) -> None:
    shutil.rmtree(_aside(layout), ignore_errors=True)


def _aside(layout: Layout) -> str:
    return os.path.join(layout.underway, "incoming")
