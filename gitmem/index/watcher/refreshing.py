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
from gitmem.index.database import read_state
from gitmem.index.freshness import history_stamps
from gitmem.ranking import embed_some
from gitmem.resident.answering import Answering
from gitmem.resident.watcher import Watcher

_TICK_SECONDS = 0.2
# Watchers drop some events, and get none for changes made on another machine.
_RESCAN_SECONDS, _RESCAN_SECONDS_UNWATCHED = 60, 2
_LEAVING_SECONDS = 2


@contextmanager
def resident(cache: Cache, on_change: Callable[[], None] | None) -> Iterator[None]:
    keeper = _Keeper(cache, on_change)
    thread = threading.Thread(target=keeper.run, name="gitmem resident", daemon=True)
    thread.start()
    try:
        yield
    finally:
        keeper.stop.set()
        keeper.withdraw()
        thread.join(_LEAVING_SECONDS)


class _Scan(NamedTuple):
    changes: int
    """The watcher's count before it."""
    generation: int
    ended: float


class _Keeper:
    def __init__(self, cache: Cache, on_change: Callable[[], None] | None) -> None:
        self.stop = threading.Event()
        self._served = cache
        self._cache = Cache(cache.layout)  # Shows no progress, and asks only this keeper.
        self._cache.assurance = self._assurance
        self._on_change = on_change
        self._watcher: Watcher | None = None
        self._answering = Answering(self._assurance)
        self._scanned: _Scan | None = None
        self._generation: object = None
        self._history: dict[str, str] = {}
        self._is_behind = False

    def run(self) -> None:
        with ExitStack() as held:
            held.callback(self.withdraw)
            while not self.stop.is_set():
                # A half-typed gitmem.toml or a full disk passes, and reads report it meanwhile.
                try:
                    is_busy = self._tick(held)
                except (GitmemError, OSError):
                    self._scanned, is_busy = None, False
                    self._now_at(generation="unreadable")
                    self.stop.wait(_RESCAN_SECONDS_UNWATCHED)
                self.stop.wait(0 if is_busy else _TICK_SECONDS)

    def withdraw(self) -> None:
        self._served.assurance = None
        self._answering.close()

    def _tick(self, held: ExitStack) -> bool:
        """Whether there is more to do at once."""
        if not self._cache.exists:
            return False
        if self._watcher is None:
            self._watcher = held.enter_context(Watcher(self._cache.layout.root))
            self._served.assurance = self._assurance
        changes = self._watcher.changes()
        if self._is_due(changes):
            self._scanned = None
            self._scanned = _Scan(changes, self._refresh(), time.monotonic())
        elif history_stamps(self._cache.layout) != self._history:
            self._refresh()
        if self._watcher.works:
            with suppress(OSError):
                self._answering.offer(self._cache.folder)
        return self._is_behind and self._cache.read(self._catch_up, words=True)

    def _is_due(self, changes: int) -> bool:
        if self._scanned is None or self._scanned.changes != changes:
            return True
        is_watched = self._watcher is not None and self._watcher.works
        rest = _RESCAN_SECONDS if is_watched else _RESCAN_SECONDS_UNWATCHED
        return time.monotonic() > self._scanned.ended + rest

    def _refresh(self) -> int:
        self._history = history_stamps(self._cache.layout)
        generation: int = self._cache.read(lambda view: read_state(view.database))["generation"]
        self._now_at(generation)
        self._is_behind = True
        return generation

    def _now_at(self, generation: object) -> None:
        earlier, self._generation = self._generation, generation
        if self._on_change and earlier != generation and not self.stop.is_set():
            self._on_change()

    def _catch_up(self, view: View) -> bool:
        self._is_behind = embed_some(view)
        return self._is_behind

    def _assurance(self) -> int | None:
        scanned, watcher = self._scanned, self._watcher
        if scanned and watcher and watcher.changes_until_now() == scanned.changes:
            return scanned.generation
        return None
