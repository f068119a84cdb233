"""Takes each file's stamp: mtime, ctime, size and inode. Every read does, so it must be cheap.

A folder's stamps are packed into bytes, so an unchanged folder is one comparison. A folder is
listed again only if its own stamp has changed; an edit in place changes only the file's stamp.
"""

import marshal
import os
import time
from collections.abc import Container
from operator import attrgetter
from typing import NamedTuple, TypeAlias

from gitmem.model.ids import is_memory_name

IGNORE_FILE = ".gitignore"

_SECOND = 10**9
_FINE_GRAIN, _COARSE_GRAIN = _SECOND // 30, 2 * _SECOND
# Later versions of marshal pack equal values differently, depending on who else refers to them.
_MARSHAL_VERSION = 2
_stamp_of = attrgetter("st_mtime_ns", "st_ctime_ns", "st_size", "st_ino")

Stamp: TypeAlias = tuple[int, int, int, int]


class Folder(NamedTuple):
    """What a scan saw of one folder. Names are joined by slashes, and stamps are packed."""

    own_stamp: bytes
    subfolders: bytes
    files: bytes
    stamps: bytes


UNREADABLE = Folder(b"", b"", b"", marshal.dumps([], _MARSHAL_VERSION))

Listing: TypeAlias = dict[bytes, Folder]
"""Each folder by its path in the store, which is empty or ends in a slash."""


def scan(root: str, ignored: Container[str], remembered: Listing) -> Listing:
    listing = {}
    top, paths = os.fsencode(root + os.sep), [b""]
    while paths:
        path = paths.pop()
        try:
            folder = _scan_folder(top + path, remembered.get(path), is_root=not path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except PermissionError:
            if not path:
                raise
            folder = UNREADABLE
        listing[path] = folder
        inside = (path + name + b"/" for name in _split(folder.subfolders))
        paths += [one for one in inside if os.fsdecode(one) not in ignored]
    return listing


def differences(old: Listing, new: Listing) -> dict[str, tuple[Stamp | None, Stamp | None]]:
    """The stamps before and after of each file whose stamp differs."""
    changed = {}
    for path in sorted(old.keys() | new.keys()):
        if old.get(path) != new.get(path):
            before, after = _file_stamps(old.get(path)), _file_stamps(new.get(path))
            for name in sorted(before.keys() | after.keys()):
                if before.get(name) != after.get(name):
                    changed[os.fsdecode(path + name)] = before.get(name), after.get(name)
    return changed


def clock_grain(changed: int) -> int:
    """The file system's timestamp resolution in nanoseconds, guessed from the ctime `changed`."""
    return _FINE_GRAIN if changed % _SECOND else _COARSE_GRAIN


def with_recent_stamps_spoiled(folder: Folder, scanned_at: int) -> Folder:
    """Force a recheck (size -1) of stamps so recent that another write might not change them."""
    if folder == UNREADABLE:
        return folder
    latest = time.time_ns() + _COARSE_GRAIN

    def checked(modified: int, changed: int, size: int, inode: int) -> Stamp:
        earliest = scanned_at - clock_grain(changed)
        recent = earliest < modified < latest or earliest < changed < latest
        return modified, changed, -1 if recent else size, inode

    own = checked(*marshal.loads(folder.own_stamp))
    files = [stamp and checked(*stamp) for stamp in marshal.loads(folder.stamps)]
    return folder._replace(own_stamp=_pack(own), stamps=_pack(files))


def _scan_folder(path: bytes, remembered: Folder | None, is_root: bool) -> Folder:
    own = _stamp_of(os.stat(path))
    # File systems with whole seconds, such as FAT, may not stamp a folder when a name changes.
    if remembered and own[1] % _SECOND and remembered.own_stamp == _pack(own):
        subfolders, files = remembered.subfolders, remembered.files
    else:
        subfolders, files = _list(path, is_root)
    return Folder(_pack(own), subfolders, files, _pack(_stat_all(path, _split(files))))


def _list(path: bytes, is_root: bool) -> tuple[bytes, bytes]:
    subfolders, files = [], []
    for entry in list(os.scandir(path)):
        name = os.fsdecode(entry.name)
        if name == ".git" and not is_root:
            return b"", b""  # Another repository's files cannot be committed here.
        if entry.is_file(follow_symlinks=False):
            if is_memory_name(name) or name == IGNORE_FILE:
                files.append(entry.name)
        elif name[0] != "." and entry.is_dir(follow_symlinks=False):
            subfolders.append(entry.name)
    return b"/".join(subfolders), b"/".join(files)


def _stat_all(path: bytes, names: list[bytes]) -> list[Stamp | None]:
    # Through a descriptor, the kernel does not walk the whole path for each file.
    descriptor = os.open(path, os.O_RDONLY) if os.stat in os.supports_dir_fd else None
    names = [path + name for name in names] if descriptor is None else names
    lstat = os.lstat
    try:
        return [_stamp_of(lstat(name, dir_fd=descriptor)) for name in names]
    except FileNotFoundError:
        return [_stamp_if_there(name, descriptor) for name in names]
    finally:
        if descriptor is not None:
            os.close(descriptor)


def _stamp_if_there(name: bytes, descriptor: int | None) -> Stamp | None:
    try:
        return _stamp_of(os.lstat(name, dir_fd=descriptor))
    except FileNotFoundError:
        return None


def _split(names: bytes) -> list[bytes]:
    return names.split(b"/") if names else []


def _pack(stamps: Stamp | list[Stamp | None]) -> bytes:
    return marshal.dumps(stamps, _MARSHAL_VERSION)


def _file_stamps(folder: Folder | None) -> dict[bytes, Stamp | None]:
    if folder is None:
        return {}
    return dict(zip(_split(folder.files), marshal.loads(folder.stamps), strict=True))
