"""Files that are replaced whole and reach the disk, and the ids of their contents."""

import hashlib
import os
import stat
from contextlib import suppress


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


def replace_file(path: str, data: bytes) -> None:
    folder = os.path.dirname(path)
    os.makedirs(folder, exist_ok=True)
    temporary = temporary_beside(path)
    remove_file(temporary)
    try:
        with open(temporary, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            os.chmod(temporary, stat.S_IMODE(os.stat(path).st_mode))
        os.replace(temporary, path)
    finally:
        remove_file(temporary)
    sync_folder(folder)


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
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
