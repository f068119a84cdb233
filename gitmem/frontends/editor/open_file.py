"""One file as the features see it."""

import os
from collections.abc import Iterator
from functools import cached_property

from gitmem.ide.buffers import Buffers
from gitmem.ide.overlay import is_memory
from gitmem.ide.prose import is_prose, mentions
from gitmem.ide.results import Span, span_of_lines
from gitmem.ide.snapshot import Link, Snapshot, parsed
from gitmem.index.catalogue import Row
from gitmem.model.document import Document, Entry
from gitmem.model.header import Node
from gitmem.model.ids import id_of, is_memory_path
from gitmem.model.parsing import Parsed
from gitmem.reads.problems import last_known_id


class Page:
    """`taken` has the offsets of the mentions that an earlier store has answered for."""

    def __init__(self, store: Snapshot, file: str, path: str | None, taken: frozenset[int]) -> None:
        self.store = store
        self.file = file
        self.text = store.buffers.text_of(file)
        self.memory: Parsed | None = None
        if path and is_memory(store.view, path):
            self.memory = store.load(path)
        self._taken = taken

    @cached_property
    def row(self) -> Row | None:
        return self.store.row(id_of(self.memory.path)) if self.memory else None

    @cached_property
    def document(self) -> Document:
        """For its lines."""
        return self.memory.document if self.memory and self.memory.has_text else Document(self.text)

    @cached_property
    def links(self) -> list[Link]:
        """A memory's links. In any other file, each `[[name]]` in prose that names a memory."""
        return self.store.links_in(self.memory) if self.memory else list(self._mentions())

    def link_at(self, offset: int) -> Link | None:
        if not self.memory:
            return next(
                (one for one in self.links if one.extent[0] <= offset < one.extent[1]), None
            )
        markup = self.memory.markup
        # The last first: an image inside a link comes after it.
        for written, extent in reversed(list(zip(markup.links, markup.extents, strict=True))):
            if extent[0] <= offset < extent[1] or written.start <= offset < written.end:
                return self.store.resolve(written, extent, self.text, id_of(self.memory.path))
        return None

    def entry_at(self, offset: int) -> Entry | None:
        """The header key whose key or value the cursor is on."""
        entries = self.memory.document.entries if self.memory else []
        spans = ((one, self.span_of(one.key)[0], self.span_of(one.node)[1]) for one in entries)
        return next((entry for entry, start, end in spans if start <= offset <= end), None)

    def span_of(self, node: Node) -> Span:
        return self.document.header_start + node.start, self.document.header_start + node.end

    def lines(self, first: int, last: int) -> Span:
        return span_of_lines(self.text, first, last)

    def _mentions(self) -> Iterator[Link]:
        for written, extent in mentions(self.text):
            link = self.store.resolve(written, extent, self.text, "")
            # A move mends the links in memories, but not those in code.
            if not link.candidates and (moved := last_known_id(self.store.view, written.name)):
                link = link._replace(target=self.store.row(moved))
            is_free = extent[0] not in self._taken
            if link.target and is_free and is_prose(self.file, self.text, extent[0]):
                yield link


def names_in_file(buffers: Buffers, file: str, path: str | None) -> list[str]:
    """The names of whatever a file can have to do with: its own, and those that it links to."""
    links = [written for written, _ in mentions(buffers.text_of(file))]
    if path and is_memory_path(path):
        links += parsed(path, buffers.data_of(file)).markup.links
    return [os.path.basename(file), *(link.name for link in links)]
