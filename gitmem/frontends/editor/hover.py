"""What is shown for the place under the cursor."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from gitmem.errors import some_of
from gitmem.ide import cited
from gitmem.ide.anchors import heading_at
from gitmem.ide.cards import Card, card_of
from gitmem.ide.glossary import meaning_of
from gitmem.ide.labels import label_at
from gitmem.ide.navigation import backlinks, place_at
from gitmem.ide.page import Page
from gitmem.ide.results import Location, Span, holds
from gitmem.ide.snapshot import Snapshot
from gitmem.ide.tags import tag_at, tags_in_use
from gitmem.model.ids import fold
from gitmem.model.parsing import Parsed
from gitmem.model.printable import counted

_MOST_CARDS = 5


class Hover(NamedTuple):
    span: Span
    card: Card


def hover(page: Page, offset: int) -> Iterator[Hover]:
    if link := page.link_at(offset):
        if link.target:
            yield Hover(link.span, card_of(page.store, link.target, link.anchor))
        elif link.candidates:
            yield Hover(link.span, Card("Ambiguous", (f"It could be {some_of(link.candidates)}",)))
    elif page.memory:
        yield from _in_memory(page, page.memory, offset)
    else:
        for citing in cited.citing_at(page, offset)[:_MOST_CARDS]:
            card = card_of(page.store, citing.row)
            if citing.warning:
                others = (one for one in card.warnings if not one.startswith("Stale"))
                card = card._replace(warnings=(*others, citing.warning))
            line = page.document.line_at(offset)
            yield Hover(page.lines(line, line), card)


def _in_memory(page: Page, memory: Parsed, offset: int) -> Iterator[Hover]:
    entry = page.entry_at(offset)
    if entry and holds(key := page.span_of(entry.key), offset):
        has_links = any(link.written.rel == entry.name for link in page.links)
        yield Hover(key, Card(entry.name, body=meaning_of(entry.name, has_links)))
    elif tag := tag_at(page, offset):
        count = sum(n for one, n in tags_in_use(page.store).items() if fold(one) == fold(tag.name))
        yield Hover(tag.span, Card(tag.name, (f"A tag of {counted(count, 'memory')}",)))
    elif found := label_at(page, offset):
        yield Hover(found[0], Card(found[1].name, (found[1].meaning,)))
    elif page.row and (heading := heading_at(memory, offset)):
        span, place = (heading.start, heading.end), place_at(page, offset)
        if place is None:
            yield Hover(span, card_of(page.store, page.row))
        elif links := list(backlinks(page.store, page.row, place)):
            lines = (_line_of(page.store, link) for link in links[:_MOST_CARDS])
            yield Hover(span, Card(heading.text, (counted(len(links), "link"),), footer=(*lines,)))
    else:
        yield from (Hover(one.span, one.card()) for one in cited.sources_at(page, offset))


def _line_of(store: Snapshot, link: Location) -> str:
    text, start = store.buffers.text_of(link.file), link.span[0]
    line = text[text.rfind("\n", 0, start) + 1 :].partition("\n")[0]
    return f"{os.path.basename(link.file)}: {line.strip()}"
