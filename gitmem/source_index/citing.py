"""Joins indexed source to the memories that cite it, by where the cited code stands now."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from gitmem.citations.resources import Target
from gitmem.citations.roots import CodeRoot, Roots
from gitmem.citations.unpinned import with_unpinned_placed
from gitmem.citations.verdicts import cited_target, verdicts_of
from gitmem.index.cache import View
from gitmem.source_index import queries
from gitmem.source_index.ingest import roots_in
from gitmem.source_index.survey import Root, has_changed, is_same_checkout

CITES = "cites"


class CitedItem(NamedTuple):
    """A memory and an item that it cites, each by its number in its own catalogue."""

    memory: int
    item: int
    state: str


def cited(view: View, code: View, path: str | None = None) -> Iterator[CitedItem]:
    """All citations of indexed source, or those of one file."""
    indexed = roots_in(code)
    citations = view.catalogue.citations() if indexed else []
    if not citations:
        return
    roots = Roots(view.layout)

    @cache
    def indexed_as(checkout: CodeRoot | None) -> Root | None:
        return checkout and next((one for one in indexed if is_same_checkout(one, checkout)), None)

    verdicts = with_unpinned_placed(view, citations, verdicts_of(view, citations, roots), roots)
    for citation, verdict in zip(citations, verdicts, strict=True):
        written, root = cited_target(citation), indexed_as(verdict.root)
        if written and root and verdict.path and path in (None, verdict.path):
            now = Target(verdict.path)
            if written.lines or written.symbol:
                now = Target(verdict.path, (verdict.first, verdict.last), verdict.symbol)
            for item in _items_at(code, root, now):
                yield CitedItem(citation.number, item, verdict.state)


def _items_at(code: View, root: Root, target: Target) -> Iterator[int]:
    """The items that a citation covers: its module, those in its lines, or a whole document's."""
    if (indexed := queries.stamp_and_revision(code, root.name, target.path)) is None:
        return
    items = queries.items_in(code, root.name, target.path)
    spans = [target.lines] if target.lines else []
    # The lines of a file that has changed since the ingest are no longer those of the index.
    if target.symbol and has_changed(root, target.path, *indexed):
        ending = "." + target.symbol
        spans = [(start, end) for _, _, name, start, end in items if f".{name}".endswith(ending)]
    for number, kind, _, start, end in items:
        is_whole = kind == "module" or (kind == "chunk" and not target.lines)
        if is_whole or any(first <= end and start <= last for first, last in spans):
            yield number
