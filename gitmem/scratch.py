"""Temporary folders that outlive no process for long.

The process holds a lock on each. If it is killed, the next to make a folder in that place finds
the old one unlocked, and clears it. Windows cannot lock a folder, so there it stays.
"""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

_PREFIX = ".gitmem-scratch-"


@contextmanager
def scratch_folder(parent: str | None = None) -> Iterator[str]:
    """A folder that only the user can enter, in `parent` or among the system's temporary files."""
    for folder in abandoned_folders(_PREFIX, parent):
        shutil.rmtree(folder, ignore_errors=True)
    with held_folder(_PREFIX, parent) as folder:
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def held_folder(prefix: str, parent: str | None = None) -> Iterator[str]:
    """A new folder, which counts as abandoned once the block or the process has ended."""
    while True:
        folder = tempfile.mkdtemp(prefix=prefix, dir=parent)
        with ExitStack() as stack:
            # Another process may have taken it for abandoned before it was locked.
            if _lock(folder, stack) is not False and os.path.isdir(folder):
                yield folder
                return


def abandoned_folders(prefix: str, parent: str | None = None) -> Iterator[str]:
    """The user's folders of this kind that no process holds. Each is locked while it is in hand."""
    parent, names = parent or tempfile.gettempdir(), []
    with suppress(OSError):
        names = [name for name in os.listdir(parent) if name.startswith(prefix)]
    for name in names:
        with ExitStack() as stack:
            if _lock(folder := os.path.join(parent, name), stack):
                yield folder


def _lock(folder: str, stack: ExitStack) -> bool | None:
    """Lock a folder of the user's. False if it is taken or gone; None if there is no telling."""
    if sys.platform == "win32":
        return None
    import fcntl

    try:
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
        stack.callback(os.close, descriptor)
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, FileNotFoundError):
        return False
    except OSError:  # Some network disks have no locks.
        return None
    return os.fstat(descriptor).st_uid == os.geteuid() or None
