"""Counts the times that a store's files may have changed.

Events are trusted to say that something happened, never what: they overflow, and miss files in
new folders. To know that every earlier event has arrived, the counter makes a marker file of its
own and waits for that file's event.

This uses watchfiles' private `RustNotify`, so pyproject.toml caps its version. The public `watch`
has one fixed polling interval: every read would wait that long, and with an interval of 0 it
spins while idle and drops more events.
"""

import os
import threading
import time
from contextlib import ExitStack, suppress
from itertools import count

from gitmem.files import is_within
from gitmem.scratch import scratch_folder

_TIMEOUT_SECONDS = 0.08


class ChangeCounter:
    def __init__(self, root: str) -> None:
        from watchfiles._rust_notify import RustNotify

        self._root = root
        self._identity = _identity(root)
        # While the folder is open, one that takes its place cannot be given its inode.
        self._held = os.open(root, os.O_RDONLY) if os.name == "posix" else None
        self._git_folder = os.path.join(root, ".git")
        self._lock = threading.Lock()
        self._changes = 0
        self._marker_numbers = count()
        self.works = False
        self._markers = ExitStack()
        self._marker_folder = os.path.realpath(self._markers.enter_context(scratch_folder()))
        with suppress(OSError, RuntimeError):  # The system's limit on watches, for one.
            self._notify = RustNotify([root, self._marker_folder], False, False, 0, True, True)
            # Polling, which it falls back to, keeps no order among events.
            self.works = "Poll" not in repr(self._notify)
            if not self.works:
                self._notify.close()

    def close(self) -> None:
        with self._lock:
            self._give_up()
            if self._held is not None:
                os.close(self._held)
                self._held = None
        self._markers.close()

    @property
    def is_displaced(self) -> bool:
        """Whether the path now names another folder, or none. A parent's move makes no event."""
        return _identity(self._root) != self._identity

    def changes(self) -> int:
        """The count of changes whose events have arrived so far."""
        with self._lock:
            self._drain(pause_milliseconds=1)
            return self._changes

    def changes_until_now(self) -> int | None:
        """The count with every change made before this call, or None if that cannot be known."""
        with self._lock, suppress(OSError):
            marker = os.path.join(self._marker_folder, str(next(self._marker_numbers)))
            os.close(os.open(marker, os.O_CREAT | os.O_WRONLY))
            os.unlink(marker)
            deadline, pause = time.monotonic() + _TIMEOUT_SECONDS, 0
            while self.works and time.monotonic() < deadline:
                if marker in self._drain(pause):
                    return None if self.is_displaced else self._changes
                pause = 1
        return None

    def _drain(self, pause_milliseconds: int) -> set[str]:
        """Count the events that have arrived, and give their paths."""
        try:
            events = self._notify.watch(1, pause_milliseconds, 1, None) if self.works else "closed"
        except (OSError, RuntimeError):
            self._give_up()
            return set()
        paths = set() if isinstance(events, str) else {path for _, path in events}
        if any(map(self._is_in_the_store, paths)):
            self._changes += 1
        return paths

    def _is_in_the_store(self, path: str) -> bool:
        return not (is_within(path, self._marker_folder) or is_within(path, self._git_folder))

    def _give_up(self) -> None:
        if self.works:
            self.works = False
            self._notify.close()


def _identity(folder: str) -> tuple[int, int] | None:
    with suppress(OSError):
        found = os.stat(folder)
        return found.st_dev, found.st_ino
    return None
