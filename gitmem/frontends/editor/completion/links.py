"""Completes a link: to a memory, a heading or block, a daily note, or a name not yet written."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote, unquote

from gitmem.frontends.editor.anchors import anchor_for
from gitmem.frontends.editor.blocks import blocks_of
from gitmem.frontends.editor.cards import one_line
from gitmem.frontends.editor.completion.items import MOST_ITEMS, Suggestion
from gitmem.frontends.editor.days import named_days, note_for
from gitmem.frontends.editor.open_file import OpenFile
from gitmem.frontends.editor.results import EditorCommand, Span
from gitmem.model.ids import EXTENSION, fold, folder_of
from gitmem.model.links import anchor_key, has_anchor, resolve_name
from gitmem.store.editor.view import Row

_REST_OF_WIKILINK = re.compile(r"([^\[\]|#\r\n]*+)[^\[\]\r\n]*\]\]")
_REST_OF_DESTINATION = re.compile(r"([^\s()#]*+)[^\r\n()]*\)")
_UNWRITTEN = "linked to, but not yet written"
_FEWEST_LETTERS_OF_A_DAY = 3
_MOST_WORDS = 8


def links(doc: OpenFile, typed: re.Match[str], offset: int, wiki: bool) -> Iterator[Suggestion]:
    """Suggestions for a half-typed link. The groups of `typed` are its name and its anchor."""
    name, anchor = typed[1] if wiki else unquote(typed[1]), typed[2]
    rest = (_REST_OF_WIKILINK if wiki else _REST_OF_DESTINATION).match(doc.text, offset)
    closing = "" if rest else "]]" if wiki else ")"
    span = offset - len(typed[1] if anchor is None else anchor), rest.end(1) if rest else offset
    found: Iterable[Suggestion]
    if anchor is not None:
        ids = resolve_name(name, doc.store.names, source=doc.id, wiki=wiki) if name else [doc.id]
        row = doc.store.row(ids[0]) if ids else None
        found = _places(doc, row, anchor, span, wiki) if row else ()
    elif name.startswith(" ") and wiki:
        found = _blocks(doc, name.split()[:_MOST_WORDS], span)
    else:
        found = _names(doc, name if wiki else name.lstrip("./"), span, wiki)
    return (item._replace(text=item.text + closing) for item in found)


def _names(doc: OpenFile, typed: str, span: Span, wiki: bool) -> Iterator[Suggestion]:
    store = doc.store

    def spelt(memory_id: str, path: str) -> str:
        relative = posixpath.relpath(f"/{path}", f"/{folder_of(doc.id)}")
        return memory_id if wiki else re.sub(r"[\s()<>%#?]", lambda mark: quote(mark[0]), relative)

    if doc.memory and len(typed) >= _FEWEST_LETTERS_OF_A_DAY:
        for words, day in named_days().items():
            if words.startswith(fold(typed)):
                note = note_for(store, day)
                text = spelt(note, note + EXTENSION)
                yield Suggestion(words, "memory", span, text, f"{day:%A}, {note}")
    for row, alias in store.view.named_like(typed, MOST_ITEMS + 1):
        if row.id != doc.id:
            about = " · ".join([row.id, *row.inactive, *([f"alias {alias}"] if alias else [])])
            label, text = one_line(row.title) or row.id, spelt(row.id, row.path)
            file = store.file(row.path)
            yield Suggestion(label, "memory", span, text, about, bool(row.inactive), file)
    if doc.memory and wiki:
        for name in store.view.unwritten_names(typed, (doc.memory.path, span[0])):
            if not resolve_name(name, store.names, source=doc.id):
                yield Suggestion(one_line(name), "memory", span, name, _UNWRITTEN)


def _places(doc: OpenFile, row: Row, typed: str, span: Span, wiki: bool) -> Iterator[Suggestion]:
    memory = doc.store.load(row.path)
    document, wanted = memory.document, anchor_key(typed)
    for heading in memory.markup.headings:
        if heading.text and wanted in heading.place.key:
            text = anchor_for(heading, as_text=wiki)
            yield Suggestion(one_line(heading.text), "heading", span, text, "#" * heading.level)
    for key, start, end in memory.markup.places:
        if key.startswith("^") and wanted in key:
            name = document.text[start:end]
            block = document.text[document.start_of_line(start) : start]
            yield Suggestion(name, "heading", span, name, one_line(block))
    here = doc.row and doc.row.id, doc.document.line_at(span[0])
    edges = doc.view.edges_to(row) if wiki else []
    for name in dict.fromkeys(e.anchor for e in edges if (e.source, e.link.line) != here):
        if wanted in anchor_key(name) and not has_anchor(name, memory.markup.anchors):
            yield Suggestion(one_line(name), "heading", span, name, _UNWRITTEN)


def _blocks(doc: OpenFile, words: list[str], span: Span) -> Iterator[Suggestion]:
    """The paragraphs and list items with these words. Choosing one gives it an id, if needed."""
    store, being_typed = doc.store, " ".join(doc.text[span[0] - 2 : span[1]].split())
    for row in store.view.with_words(words, MOST_ITEMS):
        file = store.file(row.path)
        for block in blocks_of(store.load(row.path)):
            is_here = file == doc.file and being_typed in block.text
            if not is_here and all(fold(word) in fold(block.text) for word in words):
                mark = EditorCommand("Mark the block", "mark", file, {"block": block.name})
                text, then = f"{row.id}#{block.name}", None if block.is_marked else mark
                yield Suggestion(one_line(block.text), "heading", span, text, row.id, then=then)
