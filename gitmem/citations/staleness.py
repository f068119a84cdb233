"""Cited code: pins it, and finds what became of it.

Reads ask here first, and load the rest only if their memories cite something.
"""

from collections.abc import Iterable
from typing import NamedTuple

from gitmem.index.cache import View
from gitmem.index.catalogue import Citation, Row

STALE = ("changed", "gone")


class Standing(NamedTuple):
    resource: str
    state: str
    now: str | None


def sources_of(view: View, row: Row) -> list[Standing]:
    """The state of each of a memory's sources, in the order in which they are written."""
    citations = view.catalogue.citations([row.number])
    if not citations:
        return []
    from gitmem.code.verdicts import verdicts_of

    pairs = zip(citations, verdicts_of(view, citations), strict=True)
    return [Standing(one.resource, verdict.state, verdict.now) for one, verdict in pairs]


def stale_numbers(view: View, numbers: Iterable[int] | None = None) -> set[int]:
    """Those of these memories, or of all, that cite code that has changed or is gone."""
    pinned = list(filter(is_pinned, view.catalogue.citations(numbers)))
    if not pinned:
        return set()
    from gitmem.code.verdicts import verdicts_of

    pairs = zip(pinned, verdicts_of(view, pinned), strict=True)
    return {citation.number for citation, verdict in pairs if verdict.state in STALE}


def is_pinned(citation: Citation) -> bool:
    return bool(citation.entry.get("pin"))
