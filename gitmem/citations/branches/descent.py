"""Follows supersession from memory to memory, in both directions."""

from collections.abc import Iterable, Iterator

from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.model.lifecycle import may_supersede

SUPERSEDED = ("superseded",)
"""The `inactive` of a memory that nothing else hides, and that may so hold on another branch."""

_MOST_PREDECESSORS = 20


def successors_of(view: View, row: Row) -> list[Row]:
    newer = view.catalogue.supersession(row.number) if "superseded" in row.inactive else []
    return [one for one in newer if may_supersede(one.scope, row.scope, "retired" in one.inactive)]


def all_successors(view: View, rows: Iterable[Row]) -> set[int]:
    """The memories that supersede these, directly or through others."""
    found, waiting = set[int](), list(rows)
    while waiting:
        new = [one for one in successors_of(view, waiting.pop()) if one.number not in found]
        found.update(one.number for one in new)
        waiting += new
    return found


def lines_from(view: View, newest: Row) -> Iterator[tuple[tuple[int, ...], Row]]:
    """A memory and all that it supersedes, the nearest first, each with the line down to it."""
    found: list[tuple[tuple[int, ...], Row]] = [((newest.number,), newest)]
    for line, row in found:
        yield line, row
        for older in view.catalogue.supersession(row.number, older=True):
            is_new = all(older != seen for _, seen in found) and len(found) <= _MOST_PREDECESSORS
            if is_new and row in successors_of(view, older):
                found.append(((*line, older.number), older))
