"""Keeps a server on the right store while its folder is renamed, or gains or loses a store."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from gitmem.errors import GitmemError
from gitmem.store import Store
from gitmem.store.agents import with_personal
from gitmem.store.clone import Clone


class ServedStore:
    """`find(folder)` opens the store anew. Without it, the server stays with its first store."""

    def __init__(self, store: Store, folder: str, find: Callable[[str], Store] | None) -> None:
        self.store, self.folder = store, folder
        self._find = find
        self._lock = threading.Lock()
        self._watchers: ExitStack | None = None

    def current(self) -> tuple[Store, str]:
        """The store and the folder for a call that comes now. It fails if the store is gone."""
        with self._lock:
            if self._find:
                self._follow(self._find)
            Clone(self.store).require_present()
            return self.store, self.folder

    @contextmanager
    def watched(self) -> Iterator[None]:
        with ExitStack() as self._watchers:
            self._watch(self._watchers)
            yield

    def _follow(self, find: Callable[[str], Store]) -> None:
        with suppress(GitmemError, OSError):
            # The process is in that folder, so the system knows its new name.
            folder = self.folder if os.path.isdir(self.folder) else os.getcwd()
            found = find(folder)
            # A project's facts must not go to the personal store because its own has vanished.
            if Clone(found).is_personal and not Clone(self.store).is_personal:
                return
            self.folder = folder
            if Clone(found).is_same(self.store):
                return
            self.store = found
            if self._watchers:
                self._watchers.close()
                self._watch(self._watchers)

    def _watch(self, watchers: ExitStack) -> None:
        for one in with_personal(self.store):
            watchers.enter_context(one.resident())
