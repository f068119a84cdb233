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


def sources_of(view: View, row: Row) -> list[SourceState]:
    """The state of each of a memory's sources, in the order in which they are written."""
    citations = view.catalogue.citations([row.number])
    if not citations:
        return []
    from gitmem.citations.verdicts import verdicts_of

    pairs = zip(citations, verdicts_of(view, citations), strict=True)
    return [SourceState(one.resource, verdict.state, verdict.now) for one, verdict in pairs]


def stale_numbers(view: View, numbers: Iterable[int] | None = None) -> set[int]:
    """The memories, of these or of all, that cite code that has changed or is gone."""
    pinned = [one for one in view.catalogue.citations(numbers) if is_pinned(one.entry)]
    if not pinned:
        return set()
    from gitmem.citations.verdicts import verdicts_of

    pairs = zip(pinned, verdicts_of(view, pinned), strict=True)
    return {citation.number for citation, verdict in pairs if verdict.state in STALE}
