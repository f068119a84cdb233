"""Work that waits for a quiet moment."""

import threading
from collections.abc import Callable, Hashable


class Timers:
    """Each job runs on a thread of its own, holding the lock that requests hold too."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self._waiting: dict[Hashable, threading.Timer] = {}
        self._closed = False

    def after(self, seconds: float, key: Hashable, job: Callable[[], None]) -> None:
        """Takes the place of a job with the same key that still waits. It never blocks."""

        def run() -> None:
            with self.lock:
                if self._waiting.get(key) is timer and not self._closed:
                    job()

        timer = threading.Timer(seconds, run)
        timer.daemon = True
        earlier, self._waiting[key] = self._waiting.get(key), timer
        if earlier:
            earlier.cancel()
        timer.start()

    def close(self) -> None:
        with self.lock:
            self._closed = True
