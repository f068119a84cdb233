"""Checks citations, and says in words what became of each."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from gitmem.citations.branches.here import verdicts_here
from gitmem.citations.results import Checked, Excerpt, Verification
from gitmem.citations.shown import digests_of
from gitmem.citations.unpinned import with_unpinned_placed
from gitmem.citations.verdicts import CitationVerdict, cited_path
from gitmem.index.cache import View
from gitmem.index.catalogue import Citation, Row
from gitmem.index.filters import EVERYTHING
from gitmem.model.vocabulary import STALE

STATES = ("fresh", "moved", "changed", "gone", "unpinned", "unchecked")

_MOST_EXCERPT_LINES = 400
_MOST_EXCERPT_CHARACTERS = 64_000


def chosen_rows(view: View, named: Sequence[Row], inactive: bool) -> dict[int, Row]:
    """The memories named, or else all that cite something.

    Inactive ones are often stale, so they are left out unless named or asked for.
    """
    if named:
        return {row.number: row for row in named}
    citing = EVERYTHING.citing()
    rows = view.catalogue.select(citing if inactive else citing.active(), "title", 0, 0)
    return {row.number: row for row in rows}


def verify(
    view: View,
    named: Sequence[Row],
    inactive: bool,
    with_diffs: bool,
    *,
    ignore_minor: bool = False,
    base: str | None = None,
) -> Verification:
    rows = chosen_rows(view, named, inactive)
    citations = sorted(view.catalogue.citations(rows), key=lambda one: rows[one.number].id)
    judged = list(zip(citations, verdicts_here(view, citations, diffs=with_diffs), strict=True))
    all_stale = sum(verdict.state in STALE for _, verdict in judged)
    if base is not None:
        from gitmem.citations.since import stale_since

        judged = stale_since(view, base, judged)
    successors = _successors(view, judged) if with_diffs else [None] * len(judged)
    results = tuple(
        Checked(
            id=rows[citation.number].id,
            title=rows[citation.number].title,
            resource=citation.resource,
            state=verdict.state,
            now=verdict.now,
            project=str(citation.entry.get("project", "")) or None,
            file=verdict.root and verdict.root.prefix + (verdict.path or cited_path(citation)),
            reason=_reason(citation, verdict, successor),
            diff=(verdict.diff or None) if with_diffs else None,
            minor=verdict.minor,
            digest=digest,
            successor=successor,
        )
        for (citation, verdict), digest, successor in zip(
            judged, digests_of(judged), successors, strict=True
        )
    )
    tally = Counter(one.state for one in results)
    counts = {state: tally[state] for state in STATES} | tally
    stale, minor = sum(counts[state] for state in STALE), sum(one.minor for one in results)
    ok = stale == (minor if ignore_minor else 0)
    return Verification(results, len(results), False, counts, ok, None, minor, all_stale - stale)


def excerpts_of(view: View, row: Row) -> tuple[Excerpt, ...]:
    citations = view.catalogue.citations([row.number])
    return excerpts_from(view, citations, verdicts_here(view, citations, diffs=True))


def excerpts_from(
    view: View, citations: Sequence[Citation], verdicts: list[CitationVerdict]
) -> tuple[Excerpt, ...]:
    judged = list(zip(citations, with_unpinned_placed(view, citations, verdicts), strict=True))
    found = zip(judged, digests_of(judged), _successors(view, judged), strict=True)
    return tuple(replace(_excerpt(*pair, name), digest=digest) for pair, digest, name in found)


def _successors(view: View, judged: list[tuple[Citation, CitationVerdict]]) -> list[str | None]:
    if all(verdict.state != "gone" for _, verdict in judged):
        return [None] * len(judged)
    from gitmem.citations.successors import successors_of

    return successors_of(view, judged)


def _excerpt(citation: Citation, verdict: CitationVerdict, successor: str | None) -> Excerpt:
    from gitmem.citations.source_file import SourceFile

    diff, reason = verdict.diff or None, _reason(citation, verdict, successor)
    common = citation.resource, verdict.state, verdict.now, reason, diff
    root, path = verdict.root, verdict.path
    data = root.read_if_text(path) if root and path else None
    if root is None or path is None or data is None:
        return Excerpt(*common, None, None, None, None, False, successor=successor)
    whole = SourceFile(path, data).shown(verdict.first, verdict.last)
    text = "\n".join(whole[:_MOST_EXCERPT_LINES])[:_MOST_EXCERPT_CHARACTERS]
    truncated = len(whole) > _MOST_EXCERPT_LINES or len(text) == _MOST_EXCERPT_CHARACTERS
    lines = verdict.first, verdict.last
    return Excerpt(*common, root.file(path), *lines, text, truncated, verdict.minor)


def _reason(citation: Citation, verdict: CitationVerdict, successor: str | None) -> str | None:
    if verdict.state == "moved":
        return "the same code stands elsewhere"
    if verdict.state == "unpinned":
        return "nothing records what the code was"
    if verdict.state not in STALE:
        return verdict.reason
    if verdict.minor:
        return "only annotations, docstrings or the names of locals differ"
    symbol = citation.entry.get("symbol")
    if verdict.state == "changed":
        if symbol and verdict.symbol and verdict.symbol != symbol:
            return f"it was in {symbol}, and the closest code is now in {verdict.symbol}"
        return f"the code of {symbol} has changed" if symbol else "the code has changed"
    likely = f"; its likely successor is {successor}" if successor else ""
    return f"neither its file nor any other holds that code now{likely}"
