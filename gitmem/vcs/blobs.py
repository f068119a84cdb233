"""Git's ids for contents. A memory's revision is the id of its bytes."""

import hashlib
import os


def blob_id(data: bytes) -> str:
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
