"""Finds memories that cite the same code, and say different things of it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

from gitmem.citations.branches.here import Revived, verdicts_here
from gitmem.citations.verdicts import CitationVerdict, cited_path
from gitmem.index.cache import View
from gitmem.index.catalogue import Citation, Row
from gitmem.index.filters import EVERYTHING
from gitmem.model.ids import fold, last_segment
from gitmem.model.vocabulary import is_pinned, scopes_around
from gitmem.reads.disagreement.claims import Claim, claims_in
from gitmem.reads.disagreement.comparing import disagreement

_NEW = 0  # The number for a memory that is not saved yet.
_MOST_IN_A_FILE = 60


class Disagreement(NamedTuple):
    """Two memories, and a clause of each that cannot both be true."""

    newer: Row
    older: Row
    says: tuple[str, str]


def disagreeing_with(
    view: View, text: str, scope: str, sources: Sequence[dict[str, Any]]
) -> list[Row]:
    """The memories that hold here, and that a new one with this text would contradict."""
    new = [Citation(_NEW, one["resource"], one) for one in sources if is_pinned(one)]
    paths, symbols = set(map(cited_path, new)), {one.entry.get("symbol") or "" for one in new}
    near = [
        one
        for one in (view.catalogue.citations() if new else ())
        if (one.entry.get("symbol") or None) in symbols or cited_path(one) in paths
    ]
    revived = Revived(view)
    rows = {
        number: row
        for number, row in view.catalogue.numbered(one.number for one in near).items()
        if _is_a_claim(row)
        and (not row.inactive or revived.holder(row))
        and _share_a_scope(scope, row.scope)
    }
    claims = claims_in(text)
    opposed = {n for n, row in rows.items() if disagreement(claims, _claims_of(view, row))}
    if not opposed:
        return []
    cited = [*new, *(one for one in near if one.number in opposed)]
    return [rows[other] for one, other in _on_the_same_code(view, cited) if one == _NEW]


def disagreements(view: View) -> Iterator[Disagreement]:
    citing = view.catalogue.select(EVERYTHING.citing().active(), "created", 0, 0)
    rows = {row.number: row for row in citing if _is_a_claim(row)}
    age = {number: position for position, number in enumerate(rows)}
    pairs = _on_the_same_code(view, sorted(view.catalogue.citations(rows), key=lambda c: age[c[0]]))
    claims = {number: _claims_of(view, rows[number]) for number in {n for p in pairs for n in p}}
    for newer, older in pairs:
        is_open = _share_a_scope(rows[newer].scope, rows[older].scope)
        if is_open and (says := disagreement(claims[newer], claims[older])):
            yield Disagreement(rows[newer], rows[older], says)


def _on_the_same_code(view: View, citations: list[Citation]) -> list[tuple[int, int]]:
    """Pairs of memories whose code overlaps or is in one symbol, in the citations' order."""
    by_file: dict[object, list[tuple[int, CitationVerdict]]] = defaultdict(list)
    for citation, verdict in zip(citations, verdicts_here(view, citations), strict=True):
        if verdict.path:
            by_file[verdict.root, verdict.path].append((citation.number, verdict))
    pairs = (
        (one, other)
        for in_file in by_file.values()
        for (one, ours), (other, theirs) in combinations(in_file[:_MOST_IN_A_FILE], 2)
        if one != other and _overlap(ours, theirs)
    )
    return list(dict.fromkeys(pairs))


def _overlap(one: CitationVerdict, other: CitationVerdict) -> bool:
    is_one_symbol = bool(one.symbol) and one.symbol == other.symbol
    return is_one_symbol or (one.first <= other.last and other.first <= one.last)


def _is_a_claim(row: Row) -> bool:
    """An event or a task tells of one time, so another cannot contradict it."""
    return row.class_ != "episodic"


def _share_a_scope(one: str, other: str) -> bool:
    return fold(one) in scopes_around(fold(other)) or fold(other) in scopes_around(fold(one))


def _claims_of(view: View, row: Row) -> list[Claim]:
    title = "" if row.title == last_segment(row.id) else row.title
    return claims_in(f"{title}\n{view.catalogue.contents(row.number).body}")
