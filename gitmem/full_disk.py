"""Calls a full disk that, where git, libgit2 or SQLite report it as some other failure."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from gitmem.errors import DISK_IS_FULL, MAKE_ROOM, GitmemError

_LEAST_ROOM_BYTES = 4 << 20
_SAYS_SO = r"(?i)no space left|out of diskspace|quota exceeded"
_MAY_BE_THE_DISK = ("git", "cache", "unreachable")


def is_full(folder: str) -> bool:
    import shutil

    try:
        return shutil.disk_usage(folder).free < _LEAST_ROOM_BYTES
    except FileNotFoundError:
        return False


@contextmanager
def noticing_a_full_disk(folder: str) -> Iterator[None]:
    """Reword an error of the block if the disk of `folder` caused it. Its code stays."""
    try:
        yield
    except GitmemError as error:
        if error.code in _MAY_BE_THE_DISK and DISK_IS_FULL not in error.message:
            is_said = re.search(_SAYS_SO, error.message.partition("remote:")[0])
            if is_said or is_full(folder):
                message = f"{DISK_IS_FULL} ({error.message})"
                raise GitmemError(message, MAKE_ROOM, code=error.code) from error
        raise
    except OSError as error:
        if error.errno is None and (re.search(_SAYS_SO, str(error)) or is_full(folder)):
            raise GitmemError(f"{DISK_IS_FULL} ({error})", MAKE_ROOM, code="io") from error
        raise
