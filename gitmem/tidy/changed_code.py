"""Proposals for memories whose cited code has changed: one for each, and one for all minor ones."""

from collections.abc import Iterator
from functools import partial

from gitmem.citations.staleness import sources_of, staleness_of
from gitmem.errors import some_of
from gitmem.index.cache import View
from gitmem.index.catalogue import Row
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


def _stale(view: View, row: Row) -> Finding:
    cited = [f"{one.resource} ({one.state})" for one in sources_of(view, row) if one.state in STALE]
    still_true = f"gitmem review {for_shell(row.id)} accept"
    action = f"Mark it as disputed, so that no agent is told it. If it holds: `{still_true}`."
    dispute = partial(review, name=row.id, verdict="dispute")
    return finding("stale", [row], f"It cites {some_of(cited, 3)}.", action, dispute)


def _minor(view: View, rows: list[Row]) -> Finding:
    reason = (
        f"In the code of {counted(len(rows), 'memory')}, only annotations, docstrings or local "
        "names changed, and none that a memory mentions."
    )
    action = "Pin their code as it is now. That vouches for no memory's text."
    accept = partial(accept_minor, names=[row.id for row in rows])
    return finding("minor", rows, reason, action, accept)
