"""All that an editor's features may ask of one store at one moment."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING

from gitmem.citations.branches.holding import Holder
from gitmem.citations.results import Excerpt
from gitmem.citations.roots import Roots
from gitmem.citations.staleness import Standing, standing_of
from gitmem.index.cache import View
from gitmem.index.catalogue import Edge, Row
from gitmem.index.editor_queries import EditorQueries
from gitmem.index.history import Event
from gitmem.index.overlay import is_memory
from gitmem.model.ids import name_key
from gitmem.model.parsing import Parsed
from gitmem.model.problems import Problem
from gitmem.model.relinking import Move
from gitmem.reads import names, problems
from gitmem.reads.hand_edits import new_secret
from gitmem.reads.show import successors
from gitmem.settings.config import load_settings

if TYPE_CHECKING:
    from gitmem.citations.buffers import BufferCitation

__all__ = ["Edge", "EditorView", "Event", "Excerpt", "Holder", "Row"]


class EditorView(EditorQueries):
    """The editor's queries of the catalogue, with the reads that need more than the catalogue."""

    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.file = view.layout.file
        self.row = cache(view.catalogue.get)
        self.names = cache(view.catalogue.names)
        self.rows_under = view.catalogue.under
        self.edges_with_leaf = view.catalogue.edges_with_leaf
        self.paths_without_memory = view.history.paths_without_memory

    def is_memory(self, path: str) -> bool:
        return is_memory(self._view, path)

    def edges_to(self, row: Row) -> list[Edge]:
        return self._catalogue.edges_to(row.number)

    def successors(self, row: Row) -> tuple[str, ...]:
        return successors(self._view, row)

    def last_known_id(self, name: str) -> str | None:
        return problems.last_known_id(self._view, name)

    def close_ids(self, name: str) -> list[str]:
        return names.close_ids(name, self._catalogue.ids())

    def change_count(self, row: Row) -> int:
        return len(self._view.history.steps(row.id))

    def last_change(self, row: Row) -> Event | None:
        steps = self._view.history.steps(row.id)
        return self._view.history.event_at(steps[0].position) if steps else None

    def commits_automatically(self) -> bool:
        return load_settings(self._view.layout).commit == "auto"

    def problems_of(self, memory: Parsed, data: bytes, row: Row | None) -> Iterator[Problem]:
        """What `check` would say of a memory with these bytes, apart from its links."""
        view, catalogue = self._view, self._catalogue
        yield from memory.problems
        if secret := new_secret(view, data, [memory.path]):
            yield problems.secret_problem(memory.path, secret)
        if row is None:
            return
        if not memory.problems:  # The buffer may be valid text though its file is not UTF-8.
            yield from (one for one in catalogue.problems(row.number) if one.code == "encoding")
        if row in catalogue.in_cycles():
            yield problems.cycle_problem(view, row)
        if len(self.names(name_key(row.id))) > 1 and row in catalogue.sharing_an_id():
            yield problems.duplicate_problem(row)

    def link_problems(self, edges: Iterable[Edge]) -> Iterator[Problem]:
        return problems.link_problems(self._view, edges)

    def paths_with_problems(self) -> list[str]:
        found = [*self._catalogue.problems(), *self.link_problems(self._catalogue.edges_to_check())]
        return sorted({problem.path for problem in found})

    def available_id(self, new_id: str, row: Row) -> str:
        """The id as a move would spell it. Raises if it is invalid, or is another memory's."""
        from gitmem.writes.placement import checked_id, require_available

        if (checked := checked_id(new_id)) != row.id:
            require_available(self._view, checked, row)
        return checked

    def plan_move(self, new_ids: dict[Row, str]) -> tuple[Move, Iterable[str]]:
        """The move, and the paths of the memories whose links it may break."""
        from gitmem.writes.move import plan_move

        return plan_move(self._view, new_ids)

    def standing(self, row: Row) -> Standing:
        return standing_of(self._view, [row.number])

    def citing(self, file: str, text: str) -> list[tuple[Row, "BufferCitation"]]:
        """Each citation of a source file with its memory, checked against `text`, not the disk."""
        if not self.has_citations():
            return []
        from gitmem.citations.buffers import cited_in

        found = cited_in(self._view, file, text)
        rows = self._catalogue.numbered(one.number for one in found)
        return [(one.holder.row if one.holder else rows[one.number], one) for one in found]

    def note_shown(self, code: Excerpt) -> None:
        from gitmem.citations.shown import Shown

        Shown(self._view.layout, "editor").record([code.digest])

    def cited_code(self, row: Row) -> tuple[Excerpt, ...]:
        from gitmem.citations.verifying import excerpts_of

        return excerpts_of(self._view, row)

    def can_be_cited(self, file: str) -> bool:
        root = Roots(self._view.layout).here
        return bool(root and root.relative(file))
