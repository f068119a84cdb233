"""Keeps a store's caches fresh while a server runs, so that reads need not scan the files.

It is only a speed-up. Whenever it is in doubt, or cannot watch, reads scan as they do without it.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import NamedTuple

from gitmem.errors import GitmemError
from gitmem.index.cache import Cache, View
from gitmem.index.freshness import history_stamps
from gitmem.index.watcher.events import ChangeCounter
from gitmem.index.watcher.status_server import StatusServer

_TICK_SECONDS = 0.2
# File systems drop some events, and send none for changes made on another machine.
_RESCAN_SECONDS, _RESCAN_SECONDS_UNWATCHED = 60, 2
_JOIN_SECONDS = 2


@contextmanager
def watching(
    cache: Cache, on_change: Callable[[], None] | None, after_refresh: Callable[[View], bool]
) -> Iterator[None]:
    """Watch in a thread. `after_refresh` does a short step of work, and says if more is left."""
    watcher = _Watcher(cache, on_change, after_refresh)
    thread = threading.Thread(target=watcher.run, name="gitmem watcher", daemon=True)
    thread.start()
    try:
        yield
    finally:
        watcher.stop.set()
        watcher.withdraw()
        thread.join(_JOIN_SECONDS)


class _Scan(NamedTuple):
    changes: int
    """The count of changes just before the scan."""
    generation: int
    ended: float


class _Watcher:
    def __init__(
        self,
        cache: Cache,
        on_change: Callable[[], None] | None,
        after_refresh: Callable[[View], bool],
    ) -> None:
        self.stop = threading.Event()
        self._readers_cache = cache
        self._cache = Cache(cache.layout)  # Shows no progress, and asks only this watcher.
        self._cache.watcher_status = self._unchanged_since
        self._on_change = on_change
        self._after_refresh = after_refresh
        self._counter: ChangeCounter | None = None
        self._server = StatusServer(self._unchanged_since)
        self._scanned: _Scan | None = None
        self._generation: object = None
        self._history_stamps: dict[str, str] = {}
        self._has_work_left = False

    def run(self) -> None:
        with ExitStack() as held:
            held.callback(self._stop_counting)
            held.callback(self.withdraw)
            while not self.stop.is_set():
                # Retry: a half-typed gitmem.toml or a full disk is temporary, and reads report it.
                try:
                    is_busy = self._tick()
                except (GitmemError, OSError):
                    self._scanned, is_busy = None, False
                    self._notify_if_new(generation="unreadable")
                    self.stop.wait(_RESCAN_SECONDS_UNWATCHED)
                self.stop.wait(0 if is_busy else _TICK_SECONDS)

    def withdraw(self) -> None:
        self._readers_cache.watcher_status = None
        self._server.close()

    def _tick(self) -> bool:
        """Refresh if needed, and do a step of background work. True if more work is left."""
        if self._counter and self._counter.is_displaced:
            self._stop_counting()
            self._notify_if_new(generation="displaced")
        if not self._cache.exists:
            return False
        if self._counter is None:
            self._counter = ChangeCounter(self._cache.layout.root)
            self._readers_cache.watcher_status = self._unchanged_since
        changes = self._counter.changes()
        if self._is_scan_due(changes):
            self._scanned = None
            self._scanned = _Scan(changes, self._refresh(), time.monotonic())
        elif history_stamps(self._cache.layout) != self._history_stamps:
            self._refresh()
        if self._counter.works:
            with suppress(OSError):
                self._server.offer(self._cache.folder)
        if self._has_work_left:
            self._has_work_left = self._cache.read(self._after_refresh, words=True)
        return self._has_work_left

    def _stop_counting(self) -> None:
        counter, self._counter, self._scanned = self._counter, None, None
        if counter:
            counter.close()

    def _is_scan_due(self, changes: int) -> bool:
        if self._scanned is None or self._scanned.changes != changes:
            return True
        is_watched = self._counter is not None and self._counter.works
        rest = _RESCAN_SECONDS if is_watched else _RESCAN_SECONDS_UNWATCHED
        return time.monotonic() > self._scanned.ended + rest

    def _refresh(self) -> int:
        self._history_stamps = history_stamps(self._cache.layout)
        generation: int = self._cache.read(lambda view: view.catalogue.state())["generation"]
        self._notify_if_new(generation)
        self._has_work_left = True
        return generation

    def _notify_if_new(self, generation: object) -> None:
        earlier, self._generation = self._generation, generation
        if self._on_change and earlier != generation and not self.stop.is_set():
            self._on_change()

    def _unchanged_since(self) -> int | None:
        scanned, counter = self._scanned, self._counter
        if scanned and counter and counter.changes_until_now() == scanned.changes:
            # A newer counter starts from zero, so its count says nothing of an older scan.
            return scanned.generation if self._scanned is scanned else None
        return None
