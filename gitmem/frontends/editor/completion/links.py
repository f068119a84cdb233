"""What a link could name: a memory, a place in one, a day, or what other links wait for."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import quote, unquote

from gitmem.ide import queries
from gitmem.ide.anchors import anchor_for
from gitmem.ide.blocks import blocks_of
from gitmem.ide.cards import one_line
from gitmem.ide.completion.items import MOST_ITEMS, Item
from gitmem.ide.days import named_days, note_for
from gitmem.ide.page import Page
from gitmem.ide.results import Command, Span
from gitmem.index.catalogue import Row
from gitmem.model.ids import EXTENSION, fold, folder_of, id_of
from gitmem.model.links import anchor_key, has_anchor, resolve_name

_REST_OF_WIKILINK = re.compile(r"([^\[\]|#\r\n]*+)[^\[\]\r\n]*\]\]")
_REST_OF_DESTINATION = re.compile(r"([^\s()#]*+)[^\r\n()]*\)")
_UNWRITTEN = "linked to, but not yet written"
_FEWEST_LETTERS_OF_A_DAY = 3
_MOST_WORDS = 8


def links(page: Page, typed: re.Match[str], offset: int, wiki: bool) -> Iterator[Item]:
    """`typed` has the name and, after a `#`, the anchor."""
    name, anchor = typed[1] if wiki else unquote(typed[1]), typed[2]
    rest = (_REST_OF_WIKILINK if wiki else _REST_OF_DESTINATION).match(page.text, offset)
    closing = "" if rest else "]]" if wiki else ")"
    span = offset - len(typed[1] if anchor is None else anchor), rest.end(1) if rest else offset
    source = id_of(page.memory.path) if page.memory else ""
    found: Iterator[Item]
    if anchor is not None:
        ids = resolve_name(name, page.store.names, source=source, wiki=wiki) if name else [source]
        row = page.store.row(ids[0]) if ids else None
        found = _places(page, row, anchor, span, wiki) if row else iter(())
    elif name.startswith(" ") and wiki:
        found = _blocks(page, name.split()[:_MOST_WORDS], span)
    else:
        found = _names(page, name if wiki else name.lstrip("./"), source, span, wiki)
    return (item._replace(text=item.text + closing) for item in found)


def _names(page: Page, typed: str, source: str, span: Span, wiki: bool) -> Iterator[Item]:
    store = page.store

    def spelt(memory_id: str, path: str) -> str:
        relative = posixpath.relpath(f"/{path}", f"/{folder_of(source)}")
        return memory_id if wiki else re.sub(r"[\s()<>%#?]", lambda mark: quote(mark[0]), relative)

    if page.memory and len(typed) >= _FEWEST_LETTERS_OF_A_DAY:
        for words, day in named_days().items():
            if words.startswith(fold(typed)):
                note = note_for(store, day)
                yield Item(
                    words, "memory", span, spelt(note, note + EXTENSION), f"{day:%A}, {note}"
                )
    for row, alias in queries.named_like(store.view, typed, MOST_ITEMS + 1):
        if row.id != source:
            about = " · ".join([row.id, *row.inactive, *([f"alias {alias}"] if alias else [])])
            label, text = one_line(row.title) or row.id, spelt(row.id, row.path)
            yield Item(label, "memory", span, text, about, bool(row.inactive), store.file(row.path))
    if page.memory and wiki:
        for name in queries.unwritten_names(store.view, typed, (page.memory.path, span[0])):
            if not resolve_name(name, store.names, source=source):
                yield Item(one_line(name), "memory", span, name, _UNWRITTEN)


def _places(page: Page, row: Row, typed: str, span: Span, wiki: bool) -> Iterator[Item]:
    memory = page.store.load(row.path)
    document, wanted = memory.document, anchor_key(typed)
    for heading in memory.markup.headings:
        if heading.text and wanted in heading.place.key:
            text = anchor_for(heading, as_text=wiki)
            yield Item(one_line(heading.text), "heading", span, text, "#" * heading.level)
    for key, start, end in memory.markup.places:
        if key.startswith("^") and wanted in key:
            name, block = (
                document.text[start:end],
                document.text[document.start_of_line(start) : start],
            )
            yield Item(name, "heading", span, name, one_line(block))
    here = page.row and page.row.id, page.document.line_at(span[0])
    edges = page.store.view.catalogue.edges_to(row.number) if wiki else []
    for name in dict.fromkeys(e.anchor for e in edges if (e.source, e.link.line) != here):
        if wanted in anchor_key(name) and not has_anchor(name, memory.markup.anchors):
            yield Item(one_line(name), "heading", span, name, _UNWRITTEN)


def _blocks(page: Page, words: list[str], span: Span) -> Iterator[Item]:
    """Any paragraph or list item with these words. One without an id is given one."""
    store, being_typed = page.store, " ".join(page.text[span[0] - 2 : span[1]].split())
    for row in queries.holding(store.view, words, MOST_ITEMS):
        file = store.file(row.path)
        for block in blocks_of(store.load(row.path)):
            is_here = file == page.file and being_typed in block.text
            if not is_here and all(fold(word) in fold(block.text) for word in words):
                mark = Command("Mark the block", "mark", file, {"block": block.name})
                text, then = f"{row.id}#{block.name}", None if block.is_marked else mark
                yield Item(one_line(block.text), "heading", span, text, row.id, then=then)
