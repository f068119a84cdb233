"""Puts what holds in this checkout in place of what was found, and words the warnings about it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from gitmem.delivery.visibility import Visibility
from gitmem.index.cache import View
from gitmem.index.catalogue import Citation, Contents, Row
from gitmem.model.dates import iso
from gitmem.model.printable import shortened
from gitmem.model.vocabulary import FOR_CHANGED_CODE, canonical_key
from gitmem.reads.search import Hit

if TYPE_CHECKING:
    from gitmem.citations.branches.holding import Holder
    from gitmem.citations.verdicts import CitationVerdict

_SNIPPET_CHARACTERS = 300


class Caveat(NamedTuple):
    """A `label` for a memory that is only named, and the `sentence` for one told in full."""

    label: str
    sentence: str


_CHANGED = Caveat("stale", "Warning: the code that it cites has changed since.")
_GONE = "Warning: the code that it cites is gone. Do not rely on it until it is checked."
UNSETTLED = Caveat(
    "unsettled conflict",
    "Warning: a merge left a conflict in it that no one has settled, so parts may disagree.",
)


class Standing(NamedTuple):
    """A memory as it holds in this checkout. `place` is that of the hit that led to it."""

    place: int
    hit: Hit
    row: Row
    contents: Contents
    caveats: list[Caveat]


def as_they_hold(
    view: View, visibility: Visibility, found: Sequence[tuple[Hit, Row]], in_full: bool
) -> list[Standing]:
    """These memories in their order, each once, less those that are another branch's."""
    citing = (row.number for _, row in found)
    unusual = view.history.changed_with_subject(citing, FOR_CHANGED_CODE) if found else set()
    unusual.update(row.number for hit, row in found if hit.stale or hit.elsewhere)
    instead: dict[int, list[Holder]] = {}
    judged: list[tuple[Citation, CitationVerdict]] = []
    if unusual:
        from gitmem.citations.branches.here import holders_of
        from gitmem.citations.verdicts import verdicts_of

        citations = view.catalogue.citations(unusual)
        verdicts = verdicts_of(view, citations)
        instead = holders_of(view, citations, verdicts=verdicts)
        judged = list(zip(citations, verdicts, strict=True))
    kept: dict[int, Standing] = {}
    for place, (hit, row) in enumerate(found):
        if revived := visibility.revived(row):
            instead[row.number] = [revived]
        if row.number not in instead:
            contents = view.catalogue.contents(row.number)
            own = [pair for pair in judged if pair[0].number == row.number]
            caveats = list(_caveats(view, hit, contents, own, in_full))
            kept.setdefault(row.number, Standing(place, hit, row, contents, caveats))
        for holder in instead.get(row.number, ()):
            if visibility.permits_version(holder.row):
                kept.setdefault(holder.row.number, _of_holder(view, place, hit, holder, in_full))
    return list(kept.values())


def has_unsettled_conflict(contents: Contents) -> bool:
    fields = contents.fields.items()
    return any(value and canonical_key(key) == "merge_conflicts" for key, value in fields)


def _of_holder(view: View, place: int, hit: Hit, holder: "Holder", in_full: bool) -> Standing:
    row, contents = holder.row, view.catalogue.contents(holder.row.number)
    if holder.body is not None:
        sources = [citation.resource for citation in holder.citations]
        contents = contents._replace(body=holder.body, sources=sources)
    hit = replace(
        hit,
        id=row.id,
        title=row.title,
        type=row.type,
        snippet=shortened(contents.body, _SNIPPET_CHARACTERS),
        updated=iso(row.updated),
        trust=row.trust,
        scope=row.scope,
        inactive=(),
        title_matches=(),
        snippet_matches=(),
        stale=bool(holder.stale),
        minor=bool(holder.stale) and all(verdict.minor for _, verdict in holder.stale),
        elsewhere=False,
    )
    caveats = [*_caveats(view, hit, contents, holder.stale, in_full)]
    caveats.append(Caveat("another branch differs", holder.remark))
    return Standing(place, hit, row, contents, caveats)


def _caveats(
    view: View,
    hit: Hit,
    contents: Contents,
    judged: list[tuple[Citation, "CitationVerdict"]],
    in_full: bool,
) -> Iterator[Caveat]:
    if gone := [pair for pair in judged if hit.stale and pair[1].state == "gone"]:
        from gitmem.citations.successors import successors_of

        names = list(filter(None, successors_of(view, gone) if in_full else ()))
        likely = f" Its likely successor is {' or '.join(names)}." if names else ""
        yield Caveat("stale: its code is gone", _GONE + likely)
    elif hit.stale and not hit.minor:
        yield _CHANGED
    if has_unsettled_conflict(contents):
        yield UNSETTLED
