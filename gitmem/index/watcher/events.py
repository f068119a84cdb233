"""Counts the times that a store's files may have changed.

Events say that something happened, never what: they overflow, and miss files in new folders.
To know that all events up to now have arrived, it makes one of its own and waits for that.
"""

import os
import tempfile
import threading
import time
from contextlib import suppress
from itertools import count
from typing import Self

from gitmem.vcs.layout import is_within

_PATIENCE_SECONDS = 0.08


class Watcher:
    def __init__(self, root: str) -> None:
        self._root = root
        self._git_folder = os.path.join(root, ".git")
        self._lock = threading.Lock()
        self._changes = 0
        self._cookie_numbers = count()
        self.works = False

    def __enter__(self) -> Self:
        from watchfiles._rust_notify import RustNotify

        self._cookies = tempfile.TemporaryDirectory(prefix="gitmem-", ignore_cleanup_errors=True)
        self._cookie_folder = os.path.realpath(self._cookies.name)
        with suppress(OSError, RuntimeError):  # The system's limit on watches, for one.
            self._notify = RustNotify(
                [self._root, self._cookie_folder], False, False, 0, True, True
            )
            # Polling, which it falls back to, keeps no order among events.
            self.works = "Poll" not in repr(self._notify)
            if not self.works:
                self._notify.close()
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._give_up()
        self._cookies.cleanup()

    def changes(self) -> int:
        """As far as events have arrived."""
        with self._lock:
            self._drain(step_milliseconds=1)
            return self._changes

    def changes_until_now(self) -> int | None:
        """With every change that was made before this call. None if that cannot be known."""
        with self._lock, suppress(OSError):
            cookie = os.path.join(self._cookie_folder, str(next(self._cookie_numbers)))
            os.close(os.open(cookie, os.O_CREAT | os.O_WRONLY))
            os.unlink(cookie)
            deadline, step = time.monotonic() + _PATIENCE_SECONDS, 0
            while self.works and time.monotonic() < deadline:
                if cookie in self._drain(step):
                    return self._changes
                step = 1
        return None

    def _drain(self, step_milliseconds: int) -> set[str]:
        try:
            events = self._notify.watch(1, step_milliseconds, 1, None) if self.works else "closed"
        except (OSError, RuntimeError):
            self._give_up()
            return set()
        paths = set() if isinstance(events, str) else {path for _, path in events}
        if any(map(self._is_in_the_store, paths)):
            self._changes += 1
        if self._root in paths and not os.path.isdir(self._root):
            self._give_up()  # A folder that takes its place would not be watched.
        return paths

    def _is_in_the_store(self, path: str) -> bool:
        return not (is_within(path, self._cookie_folder) or is_within(path, self._git_folder))

    def _give_up(self) -> None:
        if self.works:
            self.works = False
            self._notify.close()
