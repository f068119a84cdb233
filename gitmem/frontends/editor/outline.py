"""Symbols, of one memory and of the store, and what can be folded."""

import os
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from gitmem.frontends.editor.anchors import sections
from gitmem.frontends.editor.cards import one_line
from gitmem.frontends.editor.edited_store import EditedStore
from gitmem.frontends.editor.open_file import OpenFile
from gitmem.frontends.editor.results import Location, Span
from gitmem.frontends.editor.tags import tags_in_use, uses_of
from gitmem.model.ids import fold

_MOST_SYMBOLS = 100


class Section(NamedTuple):
    name: str
    span: Span
    name_span: Span
    children: list["Section"]


class OutlineSymbol(NamedTuple):
    name: str
    container: str
    location: Location
    is_heading: bool
    inactive: bool


def outline(doc: OpenFile) -> list[Section]:
    """The headings, as a tree. A memory without any has its title instead."""
    if not doc.memory:
        return []
    top: list[Section] = []
    above: list[Section] = []
    for heading, end in sections(doc.memory).items():
        name_span = heading.place.start, heading.place.end
        section = Section(one_line(heading.text) or "#", (heading.start, end), name_span, [])
        while above and above[-1].span[1] < heading.end:
            above.pop()
        (above[-1].children if above else top).append(section)
        above.append(section)
    title = one_line(doc.memory.fields.title) or "#"
    return top or [Section(title, (0, len(doc.text)), (0, 0), [])]


def folds(doc: OpenFile) -> Iterator[Span]:
    if not doc.memory:
        return
    document = doc.memory.document
    if document.has_header:
        yield document.header_start - 1, document.header_end
    yield from ((heading.start, end) for heading, end in sections(doc.memory).items())
    blocks = doc.memory.markup.code_blocks
    yield from ((start, start + len(doc.text[start:end].rstrip())) for start, end in blocks)


def symbols(store: EditedStore, query: str) -> Iterator[OutlineSymbol]:
    """Find memories by id, title or alias, then headings. `#ab` finds tags that start with `ab`."""
    if len(query) > 1 and query[0] == "#":
        names = {fold(one) for one in tags_in_use(store) if fold(one).startswith(fold(query[1:]))}
        uses = ((name, use) for name in sorted(names) for use in uses_of(store, name))
        for name, use in islice(uses, _MOST_SYMBOLS):
            yield OutlineSymbol(f"#{name}", os.path.basename(use.file), use, True, False)
        return
    for row, alias in store.view.named_like(query, _MOST_SYMBOLS):
        name = one_line(f"{row.title} ({alias})" if alias else row.title) or row.id
        yield OutlineSymbol(name, row.id, store.location(row), False, bool(row.inactive))
    for row, key in store.view.with_heading_like(query, _MOST_SYMBOLS):
        for heading in store.load(row.path).markup.headings:
            if heading.place.key == key and heading.text != row.title:
                place = store.location(row, heading.place)
                yield OutlineSymbol(one_line(heading.text), row.id, place, True, bool(row.inactive))
