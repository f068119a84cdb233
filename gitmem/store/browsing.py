"""Several stores as `browse` shows them. Looking is not a use, so nothing here is journalled."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, TypeVar

from gitmem.config import load_settings
from gitmem.errors import GitmemError, explained
from gitmem.home import personal_folder
from gitmem.index import overview
from gitmem.index.cache import View
from gitmem.model.ids import fold
from gitmem.model.vocabulary import GLOBAL_SCOPE, SUGGESTED_TYPES, project_in
from gitmem.projects import project_name_here, surrounding_repository
from gitmem.store import Store

if TYPE_CHECKING:
    from gitmem.index.database import Progress
    from gitmem.reads.log import LogEntry
    from gitmem.reads.show import Memory

T = TypeVar("T")

Key: TypeAlias = tuple[str, str]
"""A store's folder, and an id there."""

_MOST_CHANGES = 200


class Item(NamedTuple):
    """`project` is empty for what holds everywhere."""

    key: Key
    title: str
    group: str
    project: str
    time: int
    inactive: str = ""
    is_flawed: bool = False


class Dossier(NamedTuple):
    memory: Memory
    titles: dict[str, str]
    """Of the memories at the other ends of its links, by id."""
    history: tuple[LogEntry, ...]
    last_change: str
    """A diff, unless the memory is still as it began."""


class Shelf:
    def __init__(self, roots: Sequence[str], progress: Progress | None = None) -> None:
        self.roots = roots
        self.progress = progress
        self.faults: list[str] = []
        """Why the last reading left stores out."""

    def store(self, root: str) -> Store:
        return Store.open(root, personal=root == personal_folder(), progress=self.progress)

    def items(self) -> list[Item]:
        """Newest first, the inactive ones too."""
        items = self._from_each(self._items_in)
        if len(self.roots) > 1:
            items.sort(key=lambda item: -item.time)
        return items

    def texts(self) -> list[tuple[Key, str, str]]:
        """Each memory's tags, aliases and description, and its body."""
        return self._from_each(
            lambda root, view: [
                ((root, memory_id), words, body)
                for memory_id, words, body in overview.bodies(view.database)
            ]
        )

    def dossier(self, key: Key) -> Dossier:
        """With one read, so that its parts agree and the files are scanned once."""
        from gitmem.reads.diff import diff
        from gitmem.reads.log import log
        from gitmem.reads.show import show

        def gather(view: View) -> Dossier:
            memory = show(view, key[1], None)
            ends = {link.target for link in memory.links} | {one.source for one in memory.backlinks}
            rows = filter(None, map(view.catalogue.get, filter(None, ends)))
            history = log(view, memory.id, None, None, None, _MOST_CHANGES, 0).results
            steps = view.history.steps(memory.id)
            has_changed = len(steps) > 1 or any(step.after != memory.revision for step in steps)
            change = diff(view, memory.id, None, None).diff if has_changed else ""
            return Dossier(memory, {row.id: row.title for row in rows}, history, change)

        return self.store(key[0])._read(gather)

    def _items_in(self, root: str, view: View) -> list[Item]:
        own = self._project_of(view) if len(self.roots) > 1 else ""
        group = cache(fold)
        project = cache(lambda scope: own if scope == GLOBAL_SCOPE else project_in(scope))
        return [
            Item((root, id_), title, group(kind), project(scope), time, inactive, bool(flawed))
            for id_, title, kind, scope, time, inactive, flawed in overview.outlines(view.database)
        ]

    def _project_of(self, view: View) -> str:
        """What is global in a project's store holds in that project alone."""
        layout = view.layout
        if layout.root == personal_folder() or not (around := surrounding_repository(layout)):
            return ""
        return project_name_here(layout, load_settings(layout).projects, around.work_tree) or ""

    def _from_each(self, question: Callable[[str, View], list[T]]) -> list[T]:
        """Of several stores, one that cannot be read does not hide the others."""
        answers, faults = [], []
        for root in self.roots:
            try:
                answers += self.store(root)._read(partial(question, root))
            except (GitmemError, OSError) as error:
                if len(self.roots) == 1:
                    raise
                faults.append(f"{root} is left out: {explained(error).message}")
        self.faults = faults
        return answers


def grouped(items: Iterable[Item]) -> dict[str, list[Item]]:
    """The suggested types in their order, then the other groups by name."""
    groups = defaultdict(list)
    for item in items:
        groups[item.group].append(item)
    order = [*(kind for kind in SUGGESTED_TYPES if kind in groups), *sorted(groups, key=fold)]
    return {name: groups[name] for name in order}
