"""Files that are replaced whole and reach the disk, and the ids of their contents."""

import hashlib
import os
import stat
import sys
from collections.abc import Collection, Sequence
from contextlib import suppress

# Past this, one wait for the disk, one pack or one listing is quicker than one for each file.
MANY_FILES = 50


def blob_id(data: bytes) -> str:
    """The revision of these bytes: git's id for them."""
    return hashlib.sha1(b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()


def revision_of(data: bytes | None) -> str | None:
    return None if data is None else blob_id(data)


def read_start(path: str, most: int) -> tuple[bytes, str]:
    """Up to `most` bytes of a file of any size, and the revision of all of it."""
    with open(path, "rb") as file:
        size = os.fstat(file.fileno()).st_size
        if size < most:
            data = file.read()
            return data, blob_id(data)
        data = file.read(most)
        whole = hashlib.sha1(b"blob %d\0%b" % (size, data), usedforsecurity=False)
        return data, hashlib.file_digest(file, lambda: whole).hexdigest()


def read_bytes(path: str) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return None


def is_gone(path: str) -> bool:
    """A file in a folder that cannot be read is not gone."""
    try:
        os.lstat(path)
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def replace_file(path: str, data: bytes, *, flush: bool = True) -> None:
    """Writers to one folder must take turns. Without `flush`, a `flush_files` has to follow."""
    folder = os.path.dirname(path)
    os.makedirs(folder, exist_ok=True)
    temporary = temporary_beside(path)
    remove_file(temporary)
    try:
        with open(temporary, "xb") as file:
            file.write(data)
            if flush:
                file.flush()
                os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            os.chmod(temporary, stat.S_IMODE(os.stat(path).st_mode))
        os.replace(temporary, path)
    except BaseException:
        remove_file(temporary)
        raise
    if flush:
        sync_folder(folder)


def flush_files(paths: Collection[str]) -> None:
    """Wait until these files and their names are on the disk."""
    if len(paths) > MANY_FILES and sys.platform == "linux":  # Elsewhere `sync` does not wait.
        os.sync()
        return
    for path in paths:
        if not os.path.islink(path):
            _flush(path, os.O_RDONLY if os.name == "posix" else os.O_RDWR)
    for folder in set(map(os.path.dirname, paths)):
        sync_folder(folder)


def add_lines(path: str, lines: Sequence[str]) -> None:
    """Append those of the lines that a file lacks."""
    text = read_bytes(path) or b""
    missing = [line + b"\n" for line in map(os.fsencode, lines) if line not in text.splitlines()]
    if missing:
        replace_file(path, b"".join([text, b"\n" if text.rpartition(b"\n")[2] else b"", *missing]))


def temporary_beside(path: str) -> str:
    """One name a folder serves, as writers take turns, and recovery knows what to remove."""
    return os.path.join(os.path.dirname(path), ".gitmem-write.tmp")


def remove_file(path: str) -> None:
    with suppress(FileNotFoundError, NotADirectoryError):
        os.unlink(path)


def remove_empty_folders(folder: str, root: str) -> None:
    with suppress(OSError):
        while folder != root and folder != os.getcwd():
            os.rmdir(folder)
            folder = os.path.dirname(folder)


def sync_folder(folder: str) -> None:
    if os.name == "posix":
        _flush(folder, os.O_RDONLY)


def _flush(path: str, access: int) -> None:
    descriptor = os.open(path, access)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
