"""The stores that a server offers. Each is watched from its first use, to stream changes."""

import asyncio
import hashlib
import os
import threading
import time
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial

from gitmem.errors import GitmemError, NotFound
from gitmem.settings.finding import PROJECT_STORE
from gitmem.settings.locations import known_stores, personal_folder
from gitmem.store import Store
from gitmem.store.web import cited_code_state

# Looking at the cited code takes at most about a tenth of the time, however much there is.
_REST_PER_LOOK, _LEAST_PAUSE_SECONDS, _MOST_PAUSE_SECONDS = 10, 1, 15


@dataclass(frozen=True)
class OfferedStore:
    """`key` is what the `store` parameter takes."""

    key: str
    name: str
    path: str


class Site:
    def __init__(self, store: Store, read_only: bool, alone: bool) -> None:
        self.read_only = read_only
        self._first = str(store.path)
        self._alone = alone
        self._opened: dict[str, Store] = {}
        self._opening = threading.Lock()
        self._watchers = ExitStack()
        self._followers: dict[Callable[[], object], str] = {}
        self._has_ended = False

    def offered(self) -> list[OfferedStore]:
        """The stores on offer, the server's own first."""
        paths = dict.fromkeys([self._first, *([] if self._alone else known_stores())])
        return list(map(offered_store, paths))

    def store(self, key: str | None = None) -> Store:
        path = self._path_of(key) if key else self._first
        with self._opening:
            if path not in self._opened:
                store = Store.open(path, personal=path == personal_folder(), origin="web")
                self._watchers.enter_context(store.resident(partial(self._wake_followers, path)))
                self._opened[path] = store
            return self._opened[path]

    async def changes(self, store: Store) -> AsyncIterator[None]:
        """Yields at once, and then after each burst of changes to the store or its cited code."""
        changed = asyncio.Event()
        wake = partial(asyncio.get_running_loop().call_soon_threadsafe, changed.set)
        self._followers[wake] = str(store.path)
        following = asyncio.create_task(_follow_cited_code(store, changed.set))
        try:
            while not self._has_ended:
                yield
                await changed.wait()
                changed.clear()
        finally:
            following.cancel()
            del self._followers[wake]

    def end_streams(self) -> None:
        self._has_ended = True
        for wake in list(self._followers):
            wake()

    def close(self) -> None:
        self._watchers.close()

    def _wake_followers(self, changed: str) -> None:
        for wake, path in list(self._followers.items()):
            if path == changed:
                wake()

    def _path_of(self, key: str) -> str:
        for offered in self.offered():
            if offered.key == key:
                return offered.path
        hint = "GET /api/stores lists those that it offers."
        raise NotFound(f"this server has no store with the key '{key}'", hint, code="no-store")


async def _follow_cited_code(store: Store, on_change: Callable[[], None]) -> None:
    """Poll, as code may lie in many checkouts, far larger than what a watcher should take on."""
    last = None
    while True:
        start = time.monotonic()
        # The page's own reads report what is wrong with a store.
        with suppress(GitmemError, OSError):
            state = await asyncio.to_thread(cited_code_state, store)
            if last not in (None, state):
                on_change()
            last = state
        pause = (time.monotonic() - start) * _REST_PER_LOOK
        await asyncio.sleep(min(max(pause, _LEAST_PAUSE_SECONDS), _MOST_PAUSE_SECONDS))


def offered_store(path: str) -> OfferedStore:
    """Describe a store. A project's store goes by the project's name."""
    name = os.path.basename(path.removesuffix(os.sep + PROJECT_STORE))
    return OfferedStore(hashlib.sha256(os.fsencode(path)).hexdigest()[:10], name, path)
