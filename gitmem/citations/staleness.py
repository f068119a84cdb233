"""Tells reads which citations are stale, and loads the code that checks them only if needed."""

from collections.abc import Iterable
from typing import NamedTuple

from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.model.vocabulary import STALE, is_pinned


class SourceState(NamedTuple):
    resource: str
    state: str
    now: str | None
    minor: bool = False


def sources_of(view: View, row: Row) -> list[SourceState]:
    """The state of each of a memory's sources, in the order in which they are written."""
    citations = view.catalogue.citations([row.number])
    if not citations:
        return []
    from gitmem.citations.verdicts import verdicts_of

    pairs = zip(citations, verdicts_of(view, citations), strict=True)
    return [SourceState(one.resource, its.state, its.now, its.minor) for one, its in pairs]


def stale_numbers(view: View, numbers: Iterable[int] | None = None) -> set[int]:
    """The memories, of these or of all, that cite code that has changed or is gone."""
    return set(staleness_of(view, numbers))


def staleness_of(view: View, numbers: Iterable[int] | None = None) -> dict[int, bool]:
    """For each stale memory, of these or of all, whether all its code's changes are minor."""
    pinned = [one for one in view.catalogue.citations(numbers) if is_pinned(one.entry)]
    if not pinned:
        return {}
    from gitmem.citations.verdicts import verdicts_of

    is_minor: dict[int, bool] = {}
    for citation, verdict in zip(pinned, verdicts_of(view, pinned), strict=True):
        if verdict.state in STALE:
            is_minor[citation.number] = verdict.minor and is_minor.get(citation.number, True)
    return is_minor
