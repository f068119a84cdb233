"""What is shown between and within the lines: code lenses and inlay hints."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from gitmem.ide import cited, queries
from gitmem.ide.anchors import place_named
from gitmem.ide.cards import last_event, one_line, pending_state, when
from gitmem.ide.page import Page
from gitmem.ide.results import Command, Span, overlap
from gitmem.index.catalogue import Row
from gitmem.model.ids import fold
from gitmem.model.printable import counted

_LONGEST_HINT = 60


class Lens(NamedTuple):
    offset: int
    command: Command


class Hint(NamedTuple):
    offset: int
    text: str


def lenses(page: Page) -> Iterator[Lens]:
    if page.row:
        yield from (Lens(0, command) for command in _about(page, page.row))
        yield from _on_places(page, page.row)
    elif not page.memory:
        for citing in cited.citing(page):
            title = f"{'Stale memory' if citing.warning else 'Memory'}: {_short(citing.row.title)}"
            yield Lens(citing.head[0], Command(title, "open", page.store.file(citing.row.path)))


def hints(page: Page, within: Span) -> Iterator[Hint]:
    """The title after each wikilink that does not already show it, or a label."""
    for link in page.links:
        if not (link.target and link.written.wiki and overlap(link.extent, within)):
            continue
        shows_enough = fold(link.written.name) in ("", fold(link.target.title))
        if not shows_enough and "|" not in page.text[slice(*link.extent)]:
            yield Hint(link.extent[1], _short(link.target.title))


def _about(page: Page, row: Row) -> Iterator[Command]:
    view = page.store.view
    yield Command(counted(queries.backlink_count(view, row), "backlink"), "backlinks", page.file)
    if state := pending_state(page.store, row):
        yield Command(state.capitalize(), "diff", page.file)
    if event := last_event(page.store, row):
        changes = counted(len(view.history.steps(row.id)), "change")
        yield Command(f"History: {changes}", "history", page.file)
        title = f"{event.actor}, {when(event)}: {_short(event.reason or event.subject)}"
        yield Command(one_line(title), "history" if state else "diff", page.file)


def _on_places(page: Page, row: Row) -> Iterator[Lens]:
    memory = page.store.load(row.path)
    edges = page.store.view.catalogue.edges_to(row.number) if memory.markup.places else []
    named = Counter(place_named(memory, edge.anchor) for edge in edges if edge.anchor)
    for place, count in named.items():
        if place:
            command = Command(counted(count, "link"), "backlinks", page.file, {"anchor": place.key})
            yield Lens(place.start, command)


def _short(text: str) -> str:
    return one_line(text if len(text) <= _LONGEST_HINT else text[: _LONGEST_HINT - 1] + "…")
