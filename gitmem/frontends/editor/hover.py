"""What is shown for the place under the cursor."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from gitmem.errors import some_of
from gitmem.frontends.editor import cited
from gitmem.frontends.editor.anchors import heading_at
from gitmem.frontends.editor.cards import STALE_WARNING, Card, card_of, card_of_holder
from gitmem.frontends.editor.edited_store import EditedStore
from gitmem.frontends.editor.glossary import meaning_of
from gitmem.frontends.editor.labels import label_at
from gitmem.frontends.editor.navigation import backlinks, place_at
from gitmem.frontends.editor.open_file import OpenFile
from gitmem.frontends.editor.results import Location, Span, contains, span_of_node
from gitmem.frontends.editor.tags import tag_at, tags_in_use
from gitmem.model.ids import fold
from gitmem.model.parsing import Parsed
from gitmem.model.printable import counted

_MOST_CARDS = 5


class Hover(NamedTuple):
    span: Span
    card: Card


def hover(doc: OpenFile, offset: int) -> Iterator[Hover]:
    if link := doc.link_at(offset):
        if link.target:
            yield Hover(link.span, card_of(doc.store, link.target, link.anchor))
        elif link.candidates:
            yield Hover(link.span, Card("Ambiguous", (f"It could be {some_of(link.candidates)}",)))
    elif doc.memory:
        yield from _in_memory(doc, doc.memory, offset)
    else:
        for citing in cited.citing_at(doc, offset)[:_MOST_CARDS]:
            holder = citing.holder
            card = card_of_holder(doc.store, holder) if holder else card_of(doc.store, citing.row)
            if citing.warning:
                others = (one for one in card.warnings if one != STALE_WARNING)
                card = card._replace(warnings=(*others, citing.warning))
            line = doc.document.line_at(offset)
            yield Hover(doc.lines(line, line), card)


def _in_memory(doc: OpenFile, memory: Parsed, offset: int) -> Iterator[Hover]:
    entry = doc.entry_at(offset)
    if entry and contains(key := span_of_node(memory.document, entry.key), offset):
        has_links = any(link.written.rel == entry.name for link in doc.links)
        yield Hover(key, Card(entry.name, body=meaning_of(entry.name, has_links)))
    elif tag := tag_at(doc, offset):
        count = sum(n for one, n in tags_in_use(doc.store).items() if fold(one) == fold(tag.name))
        yield Hover(tag.span, Card(tag.name, (f"A tag of {counted(count, 'memory')}",)))
    elif found := label_at(doc, offset):
        yield Hover(found[0], Card(found[1].name, (found[1].meaning,)))
    elif doc.row and (heading := heading_at(memory, offset)):
        span, place = (heading.start, heading.end), place_at(doc, offset)
        if place is None:
            yield Hover(span, card_of(doc.store, doc.row))
        elif links := list(backlinks(doc.store, doc.row, place)):
            lines = tuple(_line_of(doc.store, link) for link in links[:_MOST_CARDS])
            yield Hover(span, Card(heading.text, (counted(len(links), "link"),), footer=lines))
    else:
        for source in cited.sources_at(doc, offset):
            doc.view.note_shown(source.code)
            yield Hover(source.span, source.card())


def _line_of(store: EditedStore, link: Location) -> str:
    text, start = store.buffers.text_of(link.file), link.span[0]
    line = text[text.rfind("\n", 0, start) + 1 :].partition("\n")[0]
    return f"{os.path.basename(link.file)}: {line.strip()}"
