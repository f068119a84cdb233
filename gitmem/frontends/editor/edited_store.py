"""One store at one moment, with the text that the editor has for each of its files."""

from functools import lru_cache
from typing import NamedTuple

from gitmem.frontends.editor.anchors import anchor_span, place_named
from gitmem.frontends.editor.buffers import Buffers, on_disk
from gitmem.frontends.editor.results import Location, Span
from gitmem.model.ids import id_of
from gitmem.model.links import Resolver, WrittenLink, points_elsewhere, resolve_link
from gitmem.model.markup import Place
from gitmem.model.parsing import Parsed, parse
from gitmem.store.editor.view import Edge, EditorView, Row

parsed = lru_cache(maxsize=64)(parse)


class ResolvedLink(NamedTuple):
    """A link in a text, and what it finds: one `target`, or else none or several `candidates`."""

    written: WrittenLink
    extent: Span
    """The whole link, with brackets and label."""
    name_span: Span
    anchor_span: Span
    candidates: list[str]
    target: Row | None
    anchor: str

    @property
    def span(self) -> Span:
        """What to highlight: the name and anchor, or all of `[text][label]`, which has neither."""
        start, end = self.name_span[0], self.anchor_span[1]
        return (start, end) if self.extent[0] <= start < end <= self.extent[1] else self.extent

    def as_edge(self, path: str) -> Edge:
        target, number = (self.target.id, self.target.number) if self.target else (None, None)
        optional = points_elsewhere(self.written, id_of(path))
        return Edge(self.written, id_of(path), path, target, number, self.anchor, optional)


class EditedStore:
    def __init__(self, view: EditorView, buffers: Buffers) -> None:
        self.view = view
        self.buffers = buffers
        self.file, self.names, self.row = view.file, Resolver(view.names), view.row

    def load(self, path: str) -> Parsed:
        """A memory as the editor shows it, so that its offsets fit the editor's text."""
        return parsed(path, self.buffers.data_of(self.file(path)))

    def latest(self, path: str) -> Parsed:
        """A memory's unsaved text, else its file, which may be newer than an unedited buffer."""
        file = self.file(path)
        return self.load(path) if self.buffers.is_unsaved(file) else parsed(path, on_disk(file))

    def resolve(self, written: WrittenLink, extent: Span, text: str, source: str) -> ResolvedLink:
        found, anchor = resolve_link(written, source, self.names)
        target = self.row(found[0]) if len(found) == 1 else None
        name, place = (written.start, written.end), anchor_span(written, text)
        if not anchor:  # Any `#` is part of the name, as in `[[C# tips]]`.
            name = (written.start, place[1] if written.wiki else written.end)
            place = (name[1], name[1])
        return ResolvedLink(written, extent, name, place, found, target, anchor)

    def links_in(self, memory: Parsed) -> list[ResolvedLink]:
        text, source, markup = memory.document.text, id_of(memory.path), memory.markup
        pairs = zip(markup.links, markup.extents, strict=True)
        return [self.resolve(written, extent, text, source) for written, extent in pairs]

    def links_to(self, row: Row, *, anchored: bool = False) -> list[tuple[Parsed, ResolvedLink]]:
        """The links to a memory, each with its source. `anchored` keeps those with an anchor."""
        edges = self.view.edges_to(row)
        paths = dict.fromkeys(edge.source_path for edge in edges if edge.anchor or not anchored)
        return [
            (memory, link)
            for memory in map(self.load, paths)
            for link in self.links_in(memory)
            if link.target == row and (link.anchor or not anchored)
        ]

    def location(self, row: Row, place: Place | None = None) -> Location:
        return Location(self.file(row.path), (place.start, place.end) if place else (0, 0))

    def place(self, row: Row, anchor: str) -> Place | None:
        return place_named(self.load(row.path), anchor) if anchor else None
