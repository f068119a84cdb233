"""What is shown between and within the lines: code lenses and inlay hints."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from gitmem.frontends.editor import cited
from gitmem.frontends.editor.anchors import place_named
from gitmem.frontends.editor.cards import one_line, pending_state, time_of
from gitmem.frontends.editor.open_file import OpenFile
from gitmem.frontends.editor.results import EditorCommand, Span, overlap
from gitmem.model.ids import fold
from gitmem.model.printable import counted
from gitmem.store.editor.view import Row

_LONGEST_HINT = 60


class Lens(NamedTuple):
    offset: int
    command: EditorCommand


class Hint(NamedTuple):
    offset: int
    text: str


def lenses(doc: OpenFile) -> Iterator[Lens]:
    if doc.row:
        yield from (Lens(0, command) for command in _on_memory(doc, doc.row))
        yield from _on_places(doc, doc.row)
    elif not doc.memory:
        for citing in cited.citing(doc):
            title = f"{'Stale memory' if citing.warning else 'Memory'}: {_short(citing.row.title)}"
            file = doc.store.file(citing.row.path)
            yield Lens(citing.first_line[0], EditorCommand(title, "open", file))


def hints(doc: OpenFile, within: Span) -> Iterator[Hint]:
    """The target's title after each wikilink that shows neither that title nor a label."""
    for link in doc.links:
        if not (link.target and link.written.wiki and overlap(link.extent, within)):
            continue
        shows_enough = fold(link.written.name) in ("", fold(link.target.title))
        if not shows_enough and "|" not in doc.text[slice(*link.extent)]:
            yield Hint(link.extent[1], _short(link.target.title))


def _on_memory(doc: OpenFile, row: Row) -> Iterator[EditorCommand]:
    yield EditorCommand(counted(doc.view.backlink_count(row), "backlink"), "backlinks", doc.file)
    if state := pending_state(doc.store, row):
        yield EditorCommand(state.capitalize(), "diff", doc.file)
    if event := doc.view.last_change(row):
        changes = counted(doc.view.change_count(row), "change")
        yield EditorCommand(f"History: {changes}", "history", doc.file)
        title = f"{event.actor}, {time_of(event)}: {_short(event.reason or event.subject)}"
        yield EditorCommand(one_line(title), "history" if state else "diff", doc.file)


def _on_places(doc: OpenFile, row: Row) -> Iterator[Lens]:
    memory = doc.store.load(row.path)
    edges = doc.view.edges_to(row) if memory.markup.places else []
    named = Counter(place_named(memory, edge.anchor) for edge in edges if edge.anchor)
    for place, count in named.items():
        if place:
            title, arguments = counted(count, "link"), {"anchor": place.key}
            yield Lens(place.start, EditorCommand(title, "backlinks", doc.file, arguments))


def _short(text: str) -> str:
    return one_line(text if len(text) <= _LONGEST_HINT else text[: _LONGEST_HINT - 1] + "…")
