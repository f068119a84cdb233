"""`search`, `list` and `show` where indexed source was asked for.

A memory may have the type `module` too, so both catalogues are read. An entry is `stale` if its
file has changed since the ingest.
"""

from dataclasses import replace
from functools import cache
from typing import TypeVar

from gitmem.errors import AmbiguousName, NotFound
from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.index.filters import Selection
from gitmem.indexed.cache import read_indexed
from gitmem.model.ids import fold
from gitmem.model.indexed import PREFIX, NotAMemory, is_indexed_id
from gitmem.model.printable import printable
from gitmem.reads import listing as lists
from gitmem.reads import search as searches
from gitmem.reads import show as shows
from gitmem.reads import versions
from gitmem.reads.pages import Page, cut, page_of

Result = TypeVar("Result", searches.Hit, lists.Entry)


def search(view: View, request: searches.Request) -> searches.Hits:
    def in_source(request: searches.Request) -> searches.Hits:
        def question(code: View) -> searches.Hits:
            hits = searches.search(code, request)
            return replace(hits, results=_marked(code, hits.results))

        return read_indexed(view, question, words=True)

    if not view.catalogue.count(request.selection):
        return in_source(request)
    wide = request.for_merging()
    return searches.merged([searches.search(view, wide), in_source(wide)], request)


def listing(
    view: View, selection: Selection, sort: str, limit: int, offset: int
) -> Page[lists.Entry]:
    def in_source(limit: int, offset: int) -> Page[lists.Entry]:
        def question(code: View) -> Page[lists.Entry]:
            page = lists.listing(code, selection, sort, limit, offset)
            return replace(page, results=_marked(code, page.results))

        return read_indexed(view, question)

    if not view.catalogue.count(selection):
        return in_source(limit, offset)
    end = limit and offset + limit
    pages = [lists.listing(view, selection, sort, end, 0), in_source(end, 0)]
    entries = [entry for page in pages for entry in page.results]
    if sort == "title":
        entries.sort(key=lambda entry: fold(entry.title))
    else:
        entries.sort(key=lambda entry: getattr(entry, sort), reverse=True)
    return page_of(cut(entries, limit, offset), sum(page.total for page in pages), offset)


def show(view: View, name: str, at: str | None) -> shows.Memory:
    """A memory of that name comes first."""
    try:
        return shows.show(view, name, at)
    except (NotFound, NotAMemory) as error:
        if at is not None:
            raise
        missing = error

    def question(code: View) -> shows.Memory:
        row = _find(code, printable(name).strip())
        if row is None and is_indexed_id(name):
            hint = "`gitmem search WORDS --type Function` finds one; `gitmem ingest` renews them."
            raise NotFound(f"no indexed source is named '{name}'", hint)
        if row is None:
            raise missing
        return _described(view, code, row)

    return read_indexed(view, question)


def raw(view: View, name: str, at: str | None) -> bytes:
    if view.catalogue.get(name):
        return versions.raw(view, name, at)
    return f"{show(view, name, at).body}\n".encode()


def _find(code: View, name: str) -> Row | None:
    """By its id, or by an end of its id that starts after a slash or at the symbol."""
    if row := code.catalogue.get(name):
        return row
    path, separator, symbol = name.removeprefix(PREFIX).removeprefix("./").partition("::")
    ending = ("/" + path if path else "") + separator + symbol.replace("::", ".")
    query = "select id from memories where substr(id, -length(?1)) = ?1 or id = ?2 order by id"
    ids = [one for (one,) in code.database.execute(query, (ending, PREFIX + ending[1:]))]
    if len(ids) > 1:
        raise AmbiguousName(name, ids)
    return code.catalogue.get(ids[0]) if ids else None


def _described(view: View, code: View, row: Row) -> shows.Memory:
    from gitmem.indexed.citing import CITES, cited

    entry = shows.describe(code, row)
    fields = entry.fields
    numbers = {one.memory for one in cited(view, code, fields["file"]) if one.entry == row.number}
    citers = [shows.Backlink(CITES, one) for one in sorted(view.catalogue.ids_of(numbers).values())]
    place = f"{fields['file']}#L{fields['start_line']}-L{fields['end_line']}"
    is_stale = bool(_changed(code, [row.id]))
    source = shows.Source(place, *(("changed", None) if is_stale else ("fresh", place)))
    return replace(
        entry,
        path=fields["file"],
        backlinks=(*citers, *entry.backlinks),
        sources=(source,),
        problems=(),
        stale=is_stale,
    )


def _marked(code: View, results: tuple[Result, ...]) -> tuple[Result, ...]:
    changed = _changed(code, [one.id for one in results])
    return tuple(replace(one, stale=one.id in changed) for one in results)


def _changed(code: View, ids: list[str]) -> set[str]:
    from gitmem.indexed.coverage import has_changed
    from gitmem.indexed.ingest import roots_in

    roots, check = {root.name: root for root in roots_in(code)}, cache(has_changed)
    query = (
        "select root, places.path, stamp, source_files.revision from memories"
        " join places using (number) join source_files using (root)"
        " where id = ? and source_files.path = places.path"
    )
    return {
        one
        for one in ids
        for root, *file in code.database.execute(query, (one,))
        if check(roots[root], *file)
    }
