"""Proposals for memories whose cited code has changed: one for each, and one for all minor ones."""

from collections.abc import Iterator
from functools import partial

from gitmem.citations.branches.here import verdicts_here
from gitmem.citations.shown import digests_of
from gitmem.citations.staleness import staleness_of
from gitmem.citations.verdicts import CitationVerdict
from gitmem.errors import some_of
from gitmem.index.cache import View
from gitmem.index.catalogue import Citation, Row
from gitmem.index.filters import EVERYTHING
from gitmem.model.printable import counted, for_shell
from gitmem.model.vocabulary import STALE
from gitmem.tidy.finding import Finding, finding
from gitmem.writes.lifecycle import review
from gitmem.writes.repinning import accept_minor


def changed(view: View) -> Iterator[Finding]:
    is_minor = staleness_of(view)
    rows = view.catalogue.select(EVERYTHING.active().among(is_minor), "title", 0, 0)
    yield from (_stale(view, row) for row in rows if not is_minor[row.number])
    if minor := [row for row in rows if is_minor[row.number]]:
        yield _minor(view, minor)


def _judged(view: View, rows: list[Row]) -> list[tuple[Citation, CitationVerdict]]:
    """The stale citations of these memories."""
    citations = view.catalogue.citations([row.number for row in rows])
    judged = zip(citations, verdicts_here(view, citations), strict=True)
    return [(citation, verdict) for citation, verdict in judged if verdict.state in STALE]


def _stale(view: View, row: Row) -> Finding:
    judged = _judged(view, [row])
    cited = [f"{citation.resource} ({verdict.state})" for citation, verdict in judged]
    still_true = f"gitmem review {for_shell(row.id)} accept"
    action = f"Mark it as disputed, so that no agent is told it. If it holds: `{still_true}`."
    dispute = partial(review, name=row.id, verdict="dispute")
    return finding("stale", [row], f"It cites {some_of(cited, 3)}.", action, dispute, _code(judged))


def _minor(view: View, rows: list[Row]) -> Finding:
    reason = (
        f"In the code of {counted(len(rows), 'memory')}, only annotations, docstrings or local "
        "names changed, and none that a memory mentions."
    )
    action = "Pin their code as it is now. That vouches for no memory's text."
    accept = partial(accept_minor, names=[row.id for row in rows])
    return finding("minor", rows, reason, action, accept, _code(_judged(view, rows)))


def _code(judged: list[tuple[Citation, CitationVerdict]]) -> list[str]:
    return sorted(filter(None, digests_of(judged)))
