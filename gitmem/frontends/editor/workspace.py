"""The editor's folders and buffers, and the stores that they lead to."""

import os
from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeVar

from gitmem.errors import GitmemError, NotFound
from gitmem.home import is_store, nearest_store, personal_folder, store_in
from gitmem.ide.buffers import Buffers
from gitmem.ide.open_store import OpenStore
from gitmem.ide.page import Page, names_in_file
from gitmem.ide.snapshot import Snapshot
from gitmem.index.cache import View
from gitmem.index.database import Progress
from gitmem.model.ids import id_of, is_memory_path
from gitmem.projects import working_in

T = TypeVar("T")


class Workspace:
    """Its users take turns. `on_change` and `progress` are called on other threads."""

    def __init__(
        self,
        named_store: str | None,
        on_change: Callable[[], None],
        on_fault: Callable[[GitmemError], None],
        progress: Progress,
    ) -> None:
        self.folders: list[str] = []
        self.buffers = Buffers()
        self._named = named_store
        self._open = partial(
            OpenStore, buffers=self.buffers, on_change=on_change, progress=progress
        )
        self._on_fault = on_fault
        self._stores: dict[str, OpenStore] = {}

    def stores(self, file: str | None = None) -> list[OpenStore]:
        """Where a file's names are looked up, in order. Without a file, all that are in use."""
        if file is None:
            around = (_nearest(os.path.dirname(one)) for one in self.buffers)
            roots = [*map(_nearest, self.folders), *around]
        elif own := _nearest(os.path.dirname(file)):
            roots = [own]
        else:
            roots = [store_in(folder) for folder in self.folders]
        roots = [self._named and store_in(self._named), *roots, personal_folder()]
        found = dict.fromkeys(os.path.realpath(root) for root in roots if root and is_store(root))
        return list(filter(None, map(self._opened, found)))

    def store_of(self, file: str) -> tuple[OpenStore, str] | None:
        """The store that a file lies in, and its path there."""
        root = _nearest(os.path.dirname(file))
        opened = root and self._opened(os.path.realpath(root))
        path = opened and opened.path_of(file)
        return (opened, path) if opened and path else None

    def memory_in(self, file: str) -> tuple[OpenStore, str] | None:
        """The store and the id of a memory's file, which need not exist."""
        found = self.store_of(file)
        return (found[0], id_of(found[1])) if found and is_memory_path(found[1]) else None

    def required_memory(self, file: str) -> tuple[OpenStore, str]:
        if found := self.memory_in(file):
            return found
        raise NotFound(f"{file} is not a memory", "Memories are the `.md` files of a store.")

    def required_store(self, file: str | None) -> OpenStore:
        """Where a new memory about a file goes."""
        if stores := self.stores(file):
            return stores[0]
        raise NotFound("there is no store here", "`gitmem init` makes one.", code="no-store")

    def ask(
        self, file: str, feature: Callable[[Page], Iterable[T]], *, whole_store: bool = False
    ) -> list[T]:
        """A memory is read against its own store; any other file against each store in turn."""
        answers: list[T] = []
        taken: set[int] = set()

        def question(opened: OpenStore, as_memory: bool, view: View) -> list[T] | None:
            page = Page(Snapshot(view, self.buffers), file, opened.path_of(file), frozenset(taken))
            if as_memory and not page.memory:
                return None
            found = list(feature(page))
            if not as_memory:
                taken.update(link.extent[0] for link in page.links)
            return found

        def read(opened: OpenStore, as_memory: bool) -> list[T] | None:
            about = partial(names_in_file, self.buffers, file, opened.path_of(file))
            return opened.read(partial(question, opened, as_memory), None if whole_store else about)

        with working_in(os.path.dirname(file)):
            if (home := self.store_of(file)) and (own := read(home[0], True)) is not None:
                return own
            for opened in self.stores(file):
                answers += read(opened, False) or []
        return answers

    def ask_stores(self, question: Callable[[Snapshot], Iterable[T]]) -> list[T]:
        def ask(view: View) -> list[T]:
            return list(question(Snapshot(view, self.buffers)))

        return [answer for opened in self.stores() for answer in opened.read(ask)]

    def close(self) -> None:
        while self._stores:
            self._stores.popitem()[1].close()

    def _opened(self, root: str) -> OpenStore | None:
        if root not in self._stores:
            try:
                self._stores[root] = self._open(root)
            except GitmemError as error:
                self._on_fault(error)
        return self._stores.get(root)


def _nearest(folder: str) -> str | None:
    found = nearest_store(folder)
    return found and found[0]
