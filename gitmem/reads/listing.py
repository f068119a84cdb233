"""Pages of memories, chosen by filters."""

from dataclasses import dataclass

from gitmem.citations.staleness import Standing, staleness_of, standing_of
from gitmem.errors import require_one_of
from gitmem.index.cache import View
from gitmem.index.catalogue import ORDERS, Row
from gitmem.index.filters import Selection
from gitmem.model.dates import iso
from gitmem.reads.pages import Page, check_bounds, page_of


@dataclass(frozen=True)
class Entry:
    """A memory as a list shows it."""

    id: str
    title: str
    type: str
    updated: str
    created: str
    scope: str
    tier: str
    importance: int
    status: str | None
    tags: tuple[str, ...]
    trust: str
    inactive: tuple[str, ...]
    stale: bool = False
    faded: bool = False
    minor: bool = False
    """Whether it is stale only by minor changes."""
    elsewhere: bool = False
    """Whether it is about another branch's code."""
    quote: str | None = None
    """In a list to review, the words that `learn` drew it from in this clone."""


def narrowed_by_code(view: View, selection: Selection, stale: bool, to_review: bool) -> Selection:
    """Narrow to the stale, or to those that wait for review. Minor changes then come last."""
    numbers = staleness_of(view) if stale or to_review else {}
    selection = selection._replace(last=tuple(one for one, minor in numbers.items() if minor))
    if to_review:
        selection = selection.to_review(numbers)
    return selection.among(numbers) if stale else selection


def listing(view: View, selection: Selection, sort: str, limit: int, offset: int) -> Page[Entry]:
    check_bounds(limit, offset)
    require_one_of(ORDERS, sort, "an order")
    rows = view.catalogue.select(selection, sort, limit, offset)
    standing = standing_of(view, [row.number for row in rows])
    view.fading.prepare(rows)
    entries = [_entry(row, standing, view.fading.is_faded(row)) for row in rows]
    return page_of(entries, view.catalogue.count(selection), offset)


def _entry(row: Row, standing: Standing, faded: bool) -> Entry:
    return Entry(
        id=row.id,
        title=row.title,
        type=row.type,
        updated=iso(row.updated),
        created=iso(row.created),
        scope=row.scope,
        tier=row.tier,
        importance=row.importance,
        status=row.status or None,
        tags=row.tags,
        trust=row.trust,
        inactive=row.inactive,
        stale=row.number in standing.stale,
        faded=faded,
        minor=standing.stale.get(row.number, False),
        elsewhere=row.number in standing.elsewhere,
    )
