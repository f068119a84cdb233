"""Runs jobs after a delay, so that a burst of typing leads to one run."""

import threading
from collections.abc import Callable, Hashable


class Timers:
    """Each job runs on a thread of its own, holding the lock that requests hold too."""

    def __init__(self, lock: "threading.RLock") -> None:
        self._lock = lock
        self._waiting: dict[Hashable, threading.Timer] = {}
        self._closed = False

    def after(self, seconds: float, key: Hashable, job: Callable[[], None]) -> None:
        """Schedule a job, in place of any with the same key that still waits. Never blocks."""

        def run() -> None:
            with self._lock:
                if self._waiting.get(key) is timer and not self._closed:
                    job()

        timer = threading.Timer(seconds, run)
        timer.daemon = True
        earlier, self._waiting[key] = self._waiting.get(key), timer
        if earlier:
            earlier.cancel()
        timer.start()

    def close(self) -> None:
        with self._lock:
            self._closed = True
