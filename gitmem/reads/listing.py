"""Pages of memories, chosen by filters."""

from dataclasses import dataclass

from gitmem.errors import InvalidInput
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


def listing(view: View, selection: Selection, sort: str, limit: int, offset: int) -> Page[Entry]:
    check_bounds(limit, offset)
    if sort not in ORDERS:
        raise InvalidInput(f"'{sort}' is not an order", f"Use one of {', '.join(ORDERS)}.")
    rows = view.catalogue.select(selection, sort, limit, offset)
    return page_of([_entry(row) for row in rows], view.catalogue.count(selection), offset)


def _entry(row: Row) -> Entry:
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
    )
