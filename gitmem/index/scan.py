"""Stamps every file of the store. Each read does this, so it must cost little more than stat.

A folder's stamps are packed into bytes, and an unchanged folder is one comparison.
"""

import marshal
import os
import time
from collections.abc import Container, Mapping
from stat import S_ISDIR, S_ISREG
from typing import TypeAlias

from gitmem.model.ids import is_memory_name

IGNORE_FILE = ".gitignore"

Stamp: TypeAlias = tuple[str, int, int, int, int]
"""A file's name, times of modification and change, size and inode."""

Listing: TypeAlias = dict[bytes, bytes]
"""From a folder, empty or ending in a slash, to its packed stamps."""

_SECOND = 10**9
_FINE_GRAIN, _COARSE_GRAIN = _SECOND // 30, 2 * _SECOND
# Later versions pack equal values differently, depending on who else refers to them.
_MARSHAL_VERSION = 2


def scan(root: str, ignored: Container[str]) -> Listing:
    listing = {}
    folders = [""]
    while folders:
        folder = folders.pop()
        try:
            stamps, subfolders = _stamp_folder(os.path.join(root, folder), is_root=not folder)
        except (FileNotFoundError, NotADirectoryError, PermissionError):
            continue
        listing[os.fsencode(folder)] = marshal.dumps(stamps, _MARSHAL_VERSION)
        inside = (f"{folder}{name}/" for name in subfolders)
        folders += [path for path in inside if path not in ignored]
    return listing


def differences(old: Listing, new: Listing) -> dict[str, tuple[Stamp | None, Stamp | None]]:
    """The stamps before and after of each file whose stamp differs."""
    changed = {}
    for folder in sorted(old.keys() | new.keys()):
        if old.get(folder) != new.get(folder):
            before, after = _unpack(old, folder), _unpack(new, folder)
            for name in sorted(before.keys() | after.keys()):
                if before.get(name) != after.get(name):
                    changed[os.fsdecode(folder) + name] = before.get(name), after.get(name)
    return changed


def distrusting_recent(packed: bytes, scanned_at: int) -> bytes:
    """Spoil the stamps of files so fresh that another write could leave them the same."""
    latest = time.time_ns() + _COARSE_GRAIN
    stamps = []
    for name, modified, changed, size, inode in marshal.loads(packed):
        earliest = scanned_at - (_FINE_GRAIN if changed % _SECOND else _COARSE_GRAIN)
        recent = earliest < modified < latest or earliest < changed < latest
        stamps.append((name, modified, changed, -1 if recent else size, inode))
    return marshal.dumps(stamps, _MARSHAL_VERSION)


def _unpack(listing: Mapping[bytes, bytes], folder: bytes) -> dict[str, Stamp]:
    return (
        {stamp[0]: stamp for stamp in marshal.loads(listing[folder])} if folder in listing else {}
    )


def _stamp_folder(path: str, is_root: bool) -> tuple[list[Stamp], list[str]]:
    # Through a descriptor, the kernel does not walk the whole path for each file.
    descriptor = os.open(path, os.O_RDONLY) if os.stat in os.supports_dir_fd else None
    stamps, subfolders = [], []
    try:
        names = os.listdir(path)
        if ".git" in names and not is_root:
            return [], []  # Another repository's files cannot be committed here.
        for name in names:
            try:
                stat = os.lstat(path + name if descriptor is None else name, dir_fd=descriptor)
            except FileNotFoundError:
                continue
            if not S_ISREG(stat.st_mode):
                if S_ISDIR(stat.st_mode) and name[0] != ".":
                    subfolders.append(name)
            elif name[-3:] == ".md" or name == IGNORE_FILE or is_memory_name(name):
                stamps.append((name, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size, stat.st_ino))
    finally:
        if descriptor is not None:
            os.close(descriptor)
    return stamps, subfolders
