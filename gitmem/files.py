"""Helpers for paths and files. A file may be absent when read, and is replaced only whole.

Every command loads this module, so it must stay cheap to import.
"""

import os
import stat
import time
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress

_FLUSHING_THREADS = 16
# Windows' codes for a denied access, a sharing violation and a locked region.
_FILE_IN_USE = (5, 32, 33)
_PAUSES_IN_SECONDS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 1, 2)


def is_within(path: str, folder: str) -> bool:
    """Whether a path is this folder or lies below it."""
    return (path + os.sep).startswith(folder + os.sep)


def folders_upward(folder: str) -> list[str]:
    folders = [folder]
    while (parent := os.path.dirname(folders[-1])) != folders[-1]:
        folders.append(parent)
    return folders


def folders_leading_to(paths: Collection[str], root: str) -> list[str]:
    """The folders that exist on the way from `root` to these paths, with `root` itself."""
    parents = set(map(os.path.dirname, paths))
    folders = {folder for parent in parents for folder in folders_upward(parent)}
    return [folder for folder in folders if is_within(folder, root) and os.path.isdir(folder)]


def read_small(path: str) -> str:
    """The text of a one-line file, or the empty string if it is absent."""
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.read()).strip()
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        return ""


def file_stamp(path: str) -> str:
    """Text that changes whenever the file does."""
    try:
        stat = os.stat(path)
    except OSError:
        return "-"
    return f"{stat.st_mtime_ns}:{stat.st_ctime_ns}:{stat.st_size}:{stat.st_ino}"


def names_in(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except FileNotFoundError:
        return []


def read_bytes(path: str) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return None


def is_gone(path: str) -> bool:
    """Whether nothing is at this path. A file in a folder that cannot be read is not gone."""
    try:
        os.lstat(path)
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def replace_file(path: str, data: bytes, *, flush: bool = True, mode: int | None = None) -> None:
    """Write a file atomically. Writes to one folder share a temporary name, so must not overlap.

    Without `flush`, a power cut can lose the file until `flush_files` has been called.
    Without `mode`, a file keeps its permissions.
    """
    folder = os.path.dirname(path)
    os.makedirs(folder, exist_ok=True)
    temporary = temporary_beside(path)
    remove_file(temporary)
    mode = mode_of(path) if mode is None else mode
    try:
        with open(temporary, "xb") as file:
            if mode is not None:  # First, as the text may be private.
                os.chmod(temporary, mode)
            file.write(data)
            if flush:
                file.flush()
                os.fsync(file.fileno())
        rename_over(temporary, path)
    except BaseException as error:
        remove_file(temporary)
        if isinstance(error, OSError) and error.errno and error.filename in (None, temporary):
            error.filename = path
        raise
    if flush:
        flush_path(folder)


def mode_of(path: str) -> int | None:
    """A file's permissions, or None if it is absent."""
    try:
        return stat.S_IMODE(os.stat(path).st_mode)
    except (FileNotFoundError, NotADirectoryError):
        return None


def rename_over(source: str, target: str) -> None:
    _when_not_in_use(lambda: os.replace(source, target))


def _when_not_in_use(change: Callable[[], None]) -> None:
    """Windows lets no one replace or delete a file that is open, as in a virus scanner."""
    for pause in _PAUSES_IN_SECONDS:
        try:
            return change()
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _FILE_IN_USE:
                raise
        time.sleep(pause)
    return change()


def flush_path(path: str) -> None:
    """Wait until a file's bytes, or the names in a folder, are on the disk."""
    if os.name == "posix" or os.path.isfile(path):  # Windows cannot flush a folder.
        descriptor = os.open(path, os.O_RDONLY if os.name == "posix" else os.O_RDWR)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def flush_files(paths: Collection[str], root: str) -> None:
    """Wait until these written or deleted files, and their folders up to `root`, are on the disk.

    Threads flush at the same time, so that the file system can serve many with one disk write.
    """
    places = [*paths, *folders_leading_to(paths, root)]

    def flush_share(first: int) -> None:
        for path in places[first::_FLUSHING_THREADS]:
            if not is_gone(path) and not os.path.islink(path):
                flush_path(path)

    try:
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(_FLUSHING_THREADS) as pool:
            list(pool.map(flush_share, range(_FLUSHING_THREADS)))  # Raises any thread's error.
    except RuntimeError:  # Python refuses a pool once the main thread has ended, as in `atexit`.
        for first in range(_FLUSHING_THREADS):
            flush_share(first)


def add_lines(path: str, lines: Sequence[str]) -> None:
    """Append each of these lines that the file lacks."""
    text = read_bytes(path) or b""
    missing = [line + b"\n" for line in map(os.fsencode, lines) if line not in text.splitlines()]
    if missing:
        replace_file(path, b"".join([text, b"\n" if text.rpartition(b"\n")[2] else b"", *missing]))


def temporary_beside(path: str) -> str:
    """The temporary file for writes in this file's folder.

    Its name is fixed, so that recovery after a crash knows what to remove.
    """
    return os.path.join(os.path.dirname(path), ".gitmem-write.tmp")


def remove_file(path: str) -> None:
    with suppress(FileNotFoundError, NotADirectoryError):
        _when_not_in_use(lambda: os.unlink(path))


def remove_empty_folders(folder: str, root: str) -> None:
    with suppress(OSError):
        while folder != root and folder != os.getcwd():
            os.rmdir(folder)
            folder = os.path.dirname(folder)
