"""`search`, `list` and `show` where indexed source was asked for.

A memory may have the type `module` too, so both catalogues are read. An item is `stale` if its
file has changed since the ingest.
"""

from dataclasses import replace
from functools import cache
from typing import TypeVar

from gitmem.errors import AmbiguousName, NotFound
from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.index.filters import Selection
from gitmem.model.ids import fold
from gitmem.model.indexed import PREFIX, NotAMemory, is_indexed_id
from gitmem.model.printable import printable
from gitmem.reads import versions
from gitmem.reads.listing import Entry, listing
from gitmem.reads.pages import Page, cut, page_of
from gitmem.reads.search import Hit, Hits, SearchRequest, merged, search
from gitmem.reads.show import Backlink, Memory, Source, describe, show
from gitmem.source_index.cache import read_indexed
from gitmem.source_index.ingest import roots_in
from gitmem.source_index.queries import files_with_item, ids_ending_in
from gitmem.source_index.survey import has_changed

Result = TypeVar("Result", Hit, Entry)


def search_with_source(view: View, request: SearchRequest) -> Hits:
    def in_source(request: SearchRequest) -> Hits:
        def question(code: View) -> Hits:
            hits = search(code, request)
            return replace(hits, results=_with_staleness(code, hits.results))

        return read_indexed(view, question, words=True)

    if not view.catalogue.count(request.selection):
        return in_source(request)
    wide = request.for_merging()
    return merged([search(view, wide), in_source(wide)], request)


def listing_with_source(
    view: View, selection: Selection, sort: str, limit: int, offset: int
) -> Page[Entry]:
    def in_source(limit: int, offset: int) -> Page[Entry]:
        def question(code: View) -> Page[Entry]:
            page = listing(code, selection, sort, limit, offset)
            return replace(page, results=_with_staleness(code, page.results))

        return read_indexed(view, question)

    if not view.catalogue.count(selection):
        return in_source(limit, offset)
    end = limit and offset + limit
    pages = [listing(view, selection, sort, end, 0), in_source(end, 0)]
    entries = [entry for page in pages for entry in page.results]
    if sort == "title":
        entries.sort(key=lambda entry: fold(entry.title))
    else:
        entries.sort(key=lambda entry: getattr(entry, sort), reverse=True)
    return page_of(cut(entries, limit, offset), sum(page.total for page in pages), offset)


def show_with_source(view: View, name: str, at: str | None) -> Memory:
    """Show the memory of this name, or failing that the indexed item."""
    try:
        return show(view, name, at)
    except (NotFound, NotAMemory) as error:
        if at is not None:
            raise
        missing = error

    def question(code: View) -> Memory:
        row = _find(code, printable(name).strip())
        if row is None and is_indexed_id(name):
            hint = "`gitmem search WORDS --type Function` finds one; `gitmem ingest` renews them."
            raise NotFound(f"no indexed source is named '{name}'", hint)
        if row is None:
            raise missing
        return _described(view, code, row)

    return read_indexed(view, question)


def raw_with_source(view: View, name: str, at: str | None) -> bytes:
    if view.catalogue.get(name):
        return versions.raw(view, name, at)
    return f"{show_with_source(view, name, at).body}\n".encode()


def _find(code: View, name: str) -> Row | None:
    """Find an item by its id, or by the end of it, such as `pay.py::charge` or `::charge`."""
    if row := code.catalogue.get(name):
        return row
    path, separator, symbol = name.removeprefix(PREFIX).removeprefix("./").partition("::")
    ending = ("/" + path if path else "") + separator + symbol.replace("::", ".")
    ids = ids_ending_in(code, ending)
    if len(ids) > 1:
        raise AmbiguousName(name, ids)
    return code.catalogue.get(ids[0]) if ids else None


def _described(view: View, code: View, row: Row) -> Memory:
    from gitmem.source_index.citing import CITES, cited

    item = describe(code, row)
    fields = item.fields
    numbers = {one.memory for one in cited(view, code, fields["file"]) if one.item == row.number}
    citers = [Backlink(CITES, one) for one in sorted(view.catalogue.ids_of(numbers).values())]
    place = f"{fields['file']}#L{fields['start_line']}-L{fields['end_line']}"
    is_stale = bool(_stale_ids(code, [row.id]))
    source = Source(place, *(("changed", None) if is_stale else ("fresh", place)))
    return replace(
        item,
        path=fields["file"],
        backlinks=(*citers, *item.backlinks),
        sources=(source,),
        problems=(),
        stale=is_stale,
    )


def _with_staleness(code: View, results: tuple[Result, ...]) -> tuple[Result, ...]:
    changed = _stale_ids(code, [one.id for one in results])
    return tuple(replace(one, stale=one.id in changed) for one in results)


def _stale_ids(code: View, ids: list[str]) -> set[str]:
    roots, check = {root.name: root for root in roots_in(code)}, cache(has_changed)
    return {
        one
        for one in ids
        for root, *file in files_with_item(code, one)
        if check(roots[root], *file)
    }
