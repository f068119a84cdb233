"""Reads stores for `browse`. Browsing is not journalled, so it does not count as a use."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from typing import NamedTuple, TypeAlias, TypeVar

from gitmem.citations.staleness import stale_numbers
from gitmem.errors import GitmemError, explained
from gitmem.index.cache import View
from gitmem.index.database import Progress
from gitmem.model.ids import fold
from gitmem.model.vocabulary import GLOBAL_SCOPE, SUGGESTED_TYPES, project_in
from gitmem.reads.diff import diff
from gitmem.reads.log import LogEntry, log
from gitmem.reads.show import Memory, linked_rows, show
from gitmem.settings.config import load_settings
from gitmem.settings.locations import personal_folder
from gitmem.settings.projects import project_name_here, surrounding_repository
from gitmem.store import Store

T = TypeVar("T")

ItemKey: TypeAlias = tuple[str, str]
"""Where an item is kept, and its name there: for a memory, its store's folder and its id."""

_MOST_CHANGES = 200


class BrowsedItem(NamedTuple):
    """One row of the browser's tree. `project` is empty for a memory that applies everywhere."""

    key: ItemKey
    title: str
    group: str
    project: str
    time: int
    inactive: str = ""
    has_problem: bool = False


class MemoryDetail(NamedTuple):
    memory: Memory
    titles: dict[str, str]
    """The titles of the memories at the other ends of its links, by id."""
    history: tuple[LogEntry, ...]
    last_change: str
    """The diff of its latest change, or "" if it never changed."""


class BrowsedStores:
    def __init__(self, roots: Sequence[str], progress: Progress | None = None) -> None:
        self.roots = roots
        self.progress = progress
        self.faults: list[str] = []
        """A message for each store that the last read left out."""

    def store(self, root: str) -> Store:
        return Store.open(root, personal=root == personal_folder(), progress=self.progress)

    def items(self) -> list[BrowsedItem]:
        """Every memory, newest first, including inactive ones."""
        items = self._from_each(self._items_in)
        if len(self.roots) > 1:
            items.sort(key=lambda item: -item.time)
        return items

    def texts(self) -> list[tuple[ItemKey, str, str]]:
        """For each memory: its key, its tags, aliases and description as one text, and its body."""
        return self._from_each(
            lambda root, view: [
                ((root, memory_id), words, body)
                for memory_id, words, body in view.catalogue.bodies()
            ]
        )

    def stale(self) -> list[ItemKey]:
        """The memories whose cited code has changed or is gone. This reads the code."""
        return self._from_each(
            lambda root, view: [
                (root, id_) for id_ in view.catalogue.ids_of(stale_numbers(view)).values()
            ]
        )

    def detail(self, key: ItemKey) -> MemoryDetail:
        """Gather a memory's page in one read, so that its parts agree and one scan serves all."""
        root, memory_id = key

        def gather(view: View) -> MemoryDetail:
            memory = show(view, memory_id, None)
            rows = linked_rows(view, memory)
            history = log(view, memory.id, None, None, None, _MOST_CHANGES, 0).results
            steps = view.history.steps(memory.id)
            has_changed = len(steps) > 1 or any(step.after != memory.revision for step in steps)
            change = diff(view, memory.id, None, None).diff if has_changed else ""
            return MemoryDetail(memory, {row.id: row.title for row in rows}, history, change)

        return self.store(root)._gateway.read(gather)

    def _items_in(self, root: str, view: View) -> list[BrowsedItem]:
        own = self._project_of(view) if len(self.roots) > 1 else ""
        group = cache(fold)
        project = cache(lambda scope: own if scope == GLOBAL_SCOPE else project_in(scope))
        return [
            BrowsedItem(
                (root, id_), title, group(kind), project(scope), time, inactive, bool(flawed)
            )
            for id_, title, kind, scope, time, inactive, flawed in view.catalogue.outlines()
        ]

    def _project_of(self, view: View) -> str:
        """The project that owns this store, or "". Its global memories apply only there."""
        layout = view.layout
        if layout.root == personal_folder() or not (around := surrounding_repository(layout)):
            return ""
        return project_name_here(layout, load_settings(layout).projects, around.work_tree) or ""

    def _from_each(self, question: Callable[[str, View], list[T]]) -> list[T]:
        """Join every store's answers. If there are several, one that fails goes into `faults`."""
        answers, faults = [], []
        for root in self.roots:
            try:
                answers += self.store(root)._gateway.read(partial(question, root))
            except (GitmemError, OSError) as error:
                if len(self.roots) == 1:
                    raise
                faults.append(f"{root} is left out: {explained(error).message}")
        self.faults = faults
        return answers


def grouped(items: Iterable[BrowsedItem]) -> dict[str, list[BrowsedItem]]:
    """Group the items: the suggested types in their order, then the other groups by name."""
    groups = defaultdict(list)
    for item in items:
        groups[item.group].append(item)
    order = [*(kind for kind in SUGGESTED_TYPES if kind in groups), *sorted(groups, key=fold)]
    return {name: groups[name] for name in order}
