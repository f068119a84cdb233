"""The editor's folders and buffers, and the stores that they lead to."""

import os
from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeAlias, TypeVar

from gitmem.errors import GitmemError, NotFound, explained
from gitmem.frontends.editor.buffers import Buffers
from gitmem.frontends.editor.edited_store import EditedStore
from gitmem.frontends.editor.open_file import OpenFile, names_in_file
from gitmem.model.ids import id_of, is_memory_path
from gitmem.settings.finding import is_store, store_in, stores_for
from gitmem.settings.locations import personal_folder
from gitmem.settings.projects import working_in
from gitmem.store.editor.open_store import Names, OpenStore, Progress

T = TypeVar("T")
Feature: TypeAlias = Callable[[OpenFile], Iterable[T]]


class Workspace:
    """It is not thread-safe. `on_change` and `progress` are called on other threads."""

    def __init__(
        self,
        named_store: str | None,
        buffers: Buffers,
        on_change: Callable[[], None],
        on_fault: Callable[[GitmemError], None],
        progress: Progress,
    ) -> None:
        self.folders: list[str] = []
        self.buffers = buffers
        self._named = named_store
        self._open = partial(OpenStore, buffers=buffers, on_change=on_change, progress=progress)
        self._on_fault = on_fault
        self._stores: dict[str, OpenStore] = {}

    def stores(self, file: str | None = None) -> list[OpenStore]:
        """The stores in which a file's names are looked up, in order. With no file, all in use."""
        roots: list[str | None]
        if file is None:
            folders = [*self.folders, *map(os.path.dirname, self.buffers)]
            roots = [root for folder in folders for root in stores_for(folder).roots]
        elif own := stores_for(os.path.dirname(file)).roots:
            roots = list(own)
        else:
            roots = [store_in(folder) for folder in self.folders]
        roots = [self._named and store_in(self._named), *roots, personal_folder()]
        found = dict.fromkeys(os.path.realpath(root) for root in roots if root and is_store(root))
        return list(filter(None, map(self._opened, found)))

    def store_of(self, file: str) -> tuple[OpenStore, str] | None:
        """The store that a file lies in, and its path there."""
        root = next(iter(stores_for(os.path.dirname(file)).roots), None)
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
        """The store for a new memory about this file."""
        if stores := self.stores(file):
            return stores[0]
        raise NotFound("there is no store here", "`gitmem init` makes one.", code="no-store")

    def read(
        self, opened: OpenStore, question: Callable[[EditedStore], T], about: Names | None = None
    ) -> T:
        return opened.read(lambda view: question(EditedStore(view, self.buffers)), about)

    def ask(self, file: str, feature: Feature[T], *, whole_store: bool = False) -> list[T]:
        """Run a feature once for a memory, or for any other file once for each of its stores."""
        taken: set[int] = set()

        def question(path: str | None, as_memory: bool, store: EditedStore) -> list[T] | None:
            doc = OpenFile(store, file, path, frozenset(taken))
            if as_memory and not doc.memory:
                return None
            found = list(feature(doc))
            if not as_memory:
                taken.update(link.extent[0] for link in doc.links)
            return found

        def ask_one(opened: OpenStore, as_memory: bool) -> list[T] | None:
            path = opened.path_of(file)
            about = None if whole_store else partial(names_in_file, self.buffers, file, path)
            return self.read(opened, partial(question, path, as_memory), about)

        with working_in(os.path.dirname(file)):
            if (home := self.store_of(file)) and (own := ask_one(home[0], True)) is not None:
                return own
            return [one for opened in self.stores(file) for one in ask_one(opened, False) or ()]

    def ask_or_report(self, file: str, feature: Feature[T], whole_store: bool = False) -> list[T]:
        """Like `ask`, but a failure goes to `on_fault` and gives no answers."""
        try:
            return self.ask(file, feature, whole_store=whole_store)
        except (GitmemError, OSError) as error:
            self._on_fault(explained(error))
            return []

    def ask_stores(self, question: Callable[[EditedStore], Iterable[T]]) -> list[T]:
        """The answers of every store in use. A failure goes to `on_fault` and gives none."""
        try:
            found = (self.read(one, lambda store: list(question(store))) for one in self.stores())
            return [answer for answers in found for answer in answers]
        except (GitmemError, OSError) as error:
            self._on_fault(explained(error))
            return []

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
