"""Checks citations, and says in words what became of each."""

from collections import Counter
from collections.abc import Sequence

from gitmem.citations.results import Checked, Excerpt, Verification
from gitmem.citations.unpinned import with_unpinned_placed
from gitmem.citations.verdicts import CitationVerdict, cited_path, verdicts_of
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
    judged = list(zip(citations, verdicts_of(view, citations, diffs=with_diffs), strict=True))
    all_stale = sum(verdict.state in STALE for _, verdict in judged)
    if base is not None:
        from gitmem.citations.since import stale_since

        judged = stale_since(view, base, judged)
    results = tuple(
        Checked(
            id=rows[citation.number].id,
            title=rows[citation.number].title,
            resource=citation.resource,
            state=verdict.state,
            now=verdict.now,
            project=str(citation.entry.get("project", "")) or None,
            file=verdict.root and verdict.root.prefix + (verdict.path or cited_path(citation)),
            reason=_reason(citation, verdict),
            diff=(verdict.diff or None) if with_diffs else None,
            minor=verdict.minor,
        )
        for citation, verdict in judged
    )
    tally = Counter(one.state for one in results)
    counts = {state: tally[state] for state in STATES}
    stale, minor = sum(counts[state] for state in STALE), sum(one.minor for one in results)
    ok = stale == (minor if ignore_minor else 0)
    return Verification(results, len(results), False, counts, ok, None, minor, all_stale - stale)


def excerpts_of(view: View, row: Row) -> tuple[Excerpt, ...]:
    citations = view.catalogue.citations([row.number])
    verdicts = with_unpinned_placed(view, citations, verdicts_of(view, citations, diffs=True))
    return tuple(map(_excerpt, citations, verdicts))


def _excerpt(citation: Citation, verdict: CitationVerdict) -> Excerpt:
    from gitmem.citations.source_file import SourceFile

    diff = verdict.diff or None
    common = citation.resource, verdict.state, verdict.now, _reason(citation, verdict), diff
    root, path = verdict.root, verdict.path
    data = root.read_if_text(path) if root and path else None
    if root is None or path is None or data is None:
        return Excerpt(*common, None, None, None, None, False)
    whole = SourceFile(path, data).shown(verdict.first, verdict.last)
    text = "\n".join(whole[:_MOST_EXCERPT_LINES])[:_MOST_EXCERPT_CHARACTERS]
    truncated = len(whole) > _MOST_EXCERPT_LINES or len(text) == _MOST_EXCERPT_CHARACTERS
    lines = verdict.first, verdict.last
    return Excerpt(*common, root.file(path), *lines, text, truncated, verdict.minor)


def _reason(citation: Citation, verdict: CitationVerdict) -> str | None:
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
    return "neither its file nor any other holds that code now"
