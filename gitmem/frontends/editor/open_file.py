"""One file as the features see it: a memory, or any other file that may mention memories."""

import os
from collections.abc import Iterator, Set
from functools import cached_property

from gitmem.frontends.editor.buffers import Buffers
from gitmem.frontends.editor.edited_store import EditedStore, ResolvedLink, parsed
from gitmem.frontends.editor.prose import is_prose, mentions
from gitmem.frontends.editor.results import Span, span_of_lines
from gitmem.model.document import Document, HeaderEntry
from gitmem.model.ids import id_of, is_memory_path
from gitmem.store.editor.view import Row


class OpenFile:
    """A file whose links are resolved in one store.

    `taken` has the offsets of the `[[name]]`s that an earlier store resolved, which are skipped.
    """

    def __init__(self, store: EditedStore, file: str, path: str | None, taken: Set[int]) -> None:
        self.store, self.view = store, store.view
        self.file = file
        self.text = store.buffers.text_of(file)
        self.memory = store.load(path) if path and store.view.is_memory(path) else None
        self.id = id_of(self.memory.path) if self.memory else ""
        self._taken = taken

    @cached_property
    def row(self) -> Row | None:
        return self.store.row(self.id) if self.memory else None

    @cached_property
    def document(self) -> Document:
        """The text as a `Document`, to find its lines, even if the file is not a memory."""
        return self.memory.document if self.memory and self.memory.has_text else Document(self.text)

    @cached_property
    def links(self) -> list[ResolvedLink]:
        """A memory's links. In any other file, each `[[name]]` in prose that names a memory."""
        return self.store.links_in(self.memory) if self.memory else list(self._mentions())

    def link_at(self, offset: int) -> ResolvedLink | None:
        if not self.memory:
            under = (link for link in self.links if link.extent[0] <= offset < link.extent[1])
            return next(under, None)
        markup = self.memory.markup
        # In reverse, so that an image inside a link, which is listed after it, wins.
        for written, extent in reversed(list(zip(markup.links, markup.extents, strict=True))):
            if extent[0] <= offset < extent[1] or written.start <= offset < written.end:
                return self.store.resolve(written, extent, self.text, self.id)
        return None

    def entry_at(self, offset: int) -> HeaderEntry | None:
        """The header entry whose key or value the cursor is on."""
        for entry in self.memory.document.entries if self.memory else ():
            if entry.key.start <= offset - self.document.header_start <= entry.node.end:
                return entry
        return None

    def lines(self, first: int, last: int) -> Span:
        return span_of_lines(self.text, first, last)

    def _mentions(self) -> Iterator[ResolvedLink]:
        for written, extent in mentions(self.text):
            link = self.store.resolve(written, extent, self.text, "")
            # A move mends the links in memories, but not those in code.
            if not link.candidates and (moved := self.view.last_known_id(written.name)):
                link = link._replace(target=self.store.row(moved))
            is_free = extent[0] not in self._taken
            if link.target and is_free and is_prose(self.file, self.text, extent[0]):
                yield link


def names_in_file(buffers: Buffers, file: str, path: str | None) -> list[str]:
    """The file's own name, and the names that it links to or mentions."""
    links = [written for written, _ in mentions(buffers.text_of(file))]
    if path and is_memory_path(path):
        links += parsed(path, buffers.data_of(file)).markup.links
    return [os.path.basename(file), *(link.name for link in links)]
