"""Asks how memories stand in this checkout, and loads the rule only if one may differ."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from gitmem.citations.branches.descent import SUPERSEDED, all_successors
from gitmem.citations.roots import Roots
from gitmem.citations.verdicts import CitationVerdict, verdicts_of
from gitmem.index.cache import View
from gitmem.index.catalogue import Citation, Row
from gitmem.index.filters import EVERYTHING
from gitmem.model.vocabulary import ELSEWHERE, FOR_CHANGED_CODE, STALE

if TYPE_CHECKING:
    from gitmem.citations.branches.holding import Holder

_ONE_BY_ONE = 8


def verdicts_here(
    view: View, citations: Sequence[Citation], roots: Roots | None = None, *, diffs: bool = False
) -> list[CitationVerdict]:
    """As `verdicts_of`, but code that is another branch's is `elsewhere`, and not stale."""
    verdicts = verdicts_of(view, citations, roots, diffs=diffs)
    pairs = list(zip(citations, verdicts, strict=True))
    if not (stale := {citation.number for citation, verdict in pairs if verdict.state in STALE}):
        return verdicts
    from gitmem.citations.branches.holding import Lineages

    found = Lineages(view, roots, pairs).differences(stale)
    reasons = {number: one.reason for number, one in found.items() if one.is_elsewhere}
    return [
        CitationVerdict(ELSEWHERE, root=verdict.root, reason=reasons[citation.number])
        if verdict.state in STALE and citation.number in reasons
        else verdict
        for citation, verdict in pairs
    ]


def holders_of(
    view: View,
    citations: Sequence[Citation],
    roots: Roots | None = None,
    verdicts: Sequence[CitationVerdict] | None = None,
) -> dict[int, list["Holder"]]:
    """What holds here in place of each memory with these citations, if it does not itself.

    An empty list withholds the memory. Pass the `verdicts_of` the citations if they are at hand.
    """
    if not citations:
        return {}
    pairs = list(zip(citations, verdicts or verdicts_of(view, citations, roots), strict=True))
    doubtful = {citation.number for citation, verdict in pairs if verdict.state in STALE}
    others = {citation.number for citation in citations} - doubtful
    doubtful |= view.history.changed_with_subject(others, FOR_CHANGED_CODE)
    rows = view.catalogue.numbered(doubtful).values() if doubtful else ()
    if not (newest := {row.number for row in rows if "superseded" not in row.inactive}):
        return {}
    from gitmem.citations.branches.holding import Lineages

    found = Lineages(view, roots, pairs).differences(newest)
    return {number: one.holders for number, one in found.items()}


class Revived:
    """Finds the superseded memories that hold here, as their successors are another branch's."""

    def __init__(self, view: View) -> None:
        self._view, self._roots = view, Roots(view.layout)
        self._holders: dict[int, Holder] = {}
        self._asked: set[int] = set()

    def holder(self, row: Row) -> "Holder | None":
        if row.inactive != SUPERSEDED:
            return None
        if row.number not in self._asked and len(self._asked) <= _ONE_BY_ONE:
            self._asked.add(row.number)
            if len(self._asked) <= _ONE_BY_ONE:
                self._judge(all_successors(self._view, [row]))
            else:  # One pass for all now costs less than one for each.
                self._judge(self._view.catalogue.numbers(EVERYTHING.superseding()))
        return self._holders.get(row.number)

    def _judge(self, successors: Iterable[int]) -> None:
        found = holders_of(self._view, self._view.catalogue.citations(successors), self._roots)
        self._holders |= {one.row.number: one for some in found.values() for one in some}
