"""What is shown for the place under the cursor."""

from collections.abc import Iterator
from typing import NamedTuple

from gitmem.errors import some_of
from gitmem.ide import cited, queries
from gitmem.ide.cards import Card, card_of
from gitmem.ide.glossary import meaning_of
from gitmem.ide.page import Page
from gitmem.ide.results import Span, holds
from gitmem.ide.tags import tag_at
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
        yield from _in_header(page, offset)
    else:
        for citing in cited.citing_at(page, offset)[:_MOST_CARDS]:
            card = card_of(page.store, citing.row)
            if citing.warning:
                others = (one for one in card.warnings if not one.startswith("Stale"))
                card = card._replace(warnings=(*others, citing.warning))
            line = page.document.line_at(offset)
            yield Hover(page.lines(line, line), card)


def _in_header(page: Page, offset: int) -> Iterator[Hover]:
    entry = page.entry_at(offset)
    if entry and holds(key := page.span_of(entry.key), offset):
        has_links = any(link.written.rel == entry.name for link in page.links)
        yield Hover(key, Card(entry.name, body=meaning_of(entry.name, has_links)))
    elif tag := tag_at(page, offset):
        memories = counted(len(queries.tagged(page.store.view, tag.name)), "memory")
        yield Hover(tag.span, Card(tag.name, (f"A tag of {memories}",)))
    else:
        yield from (Hover(one.span, one.card()) for one in cited.sources_at(page, offset))
