"""Tells reads which citations are stale, and loads the code that checks them only if needed."""

from collections.abc import Iterable
from typing import NamedTuple

from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.model.vocabulary import ELSEWHERE, STALE, is_pinned


class SourceState(NamedTuple):
    resource: str
    state: str
    now: str | None
    minor: bool = False


class Standing(NamedTuple):
    """The memories whose code is not as it was cited, by number."""

    stale: dict[int, bool]
    """With whether all of its changes are minor."""
    elsewhere: set[int]
    """Those about another branch's code."""


def sources_of(view: View, row: Row) -> list[SourceState]:
    """The state of each of a memory's sources, in the order in which they are written."""
    citations = view.catalogue.citations([row.number])
    if not citations:
        return []
    from gitmem.citations.branches.here import verdicts_here

    pairs = zip(citations, verdicts_here(view, citations), strict=True)
    return [SourceState(one.resource, its.state, its.now, its.minor) for one, its in pairs]


def stale_numbers(view: View, numbers: Iterable[int] | None = None) -> set[int]:
    """The memories, of these or of all, that cite code that has changed or is gone."""
    return set(staleness_of(view, numbers))


def staleness_of(view: View, numbers: Iterable[int] | None = None) -> dict[int, bool]:
    """For each stale memory, of these or of all, whether all its code's changes are minor."""
    return standing_of(view, numbers).stale


def standing_of(view: View, numbers: Iterable[int] | None = None) -> Standing:
    found = Standing({}, set())
    pinned = [one for one in view.catalogue.citations(numbers) if is_pinned(one.entry)]
    if not pinned:
        return found
    from gitmem.citations.branches.here import verdicts_here

    for citation, verdict in zip(pinned, verdicts_here(view, pinned), strict=True):
        if verdict.state in STALE:
            found.stale[citation.number] = verdict.minor and found.stale.get(citation.number, True)
        elif verdict.state == ELSEWHERE:
            found.elsewhere.add(citation.number)
    return found
