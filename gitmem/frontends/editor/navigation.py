"""Definitions, references, and the links that can be clicked."""

import os
from collections.abc import Iterator

from gitmem.frontends.editor import cited
from gitmem.frontends.editor.anchors import heading_at, place_named
from gitmem.frontends.editor.edited_store import EditedStore, ResolvedLink
from gitmem.frontends.editor.labels import label_at, mentions_of
from gitmem.frontends.editor.open_file import OpenFile
from gitmem.frontends.editor.results import Jump, Location, contains
from gitmem.frontends.editor.tags import tag_at, uses_of
from gitmem.model.ids import name_key
from gitmem.model.links import anchor_key, leaf_of, relative_path
from gitmem.model.markup import Place
from gitmem.store.editor.view import Row


def definition(doc: OpenFile, offset: int, *, from_code: bool) -> Iterator[Jump]:
    if link := doc.link_at(offset):
        yield from (Jump(link.span, target) for target in _targets(doc, link))
    elif doc.memory:
        sources = cited.sources_at(doc, offset)
        yield from (Jump(one.span, code) for one in sources if (code := one.location(doc.store)))
        if found := label_at(doc, offset):
            yield Jump(found[0], Location(doc.file, found[1].span))
    elif from_code:
        for citing in cited.citing_at(doc, offset):
            yield Jump((offset, offset), citing.entry(doc.store))


def document_links(doc: OpenFile) -> Iterator[Jump]:
    for link in doc.links:
        if len(targets := _targets(doc, link)) == 1:
            yield Jump(link.span, targets[0])


def references(doc: OpenFile, offset: int, with_declaration: bool) -> Iterator[Location]:
    """The uses of the link, tag, label, heading or block at the cursor, else of this memory."""
    store, link = doc.store, doc.link_at(offset)
    if link:
        yield from _same_links(store, link, offset, with_declaration)
    elif tag := tag_at(doc, offset):
        yield from uses_of(store, tag.name)
    elif not doc.memory:
        yield from (citing.entry(store) for citing in cited.citing_at(doc, offset))
    elif found := label_at(doc, offset):
        spans = mentions_of(doc.memory, label := found[1])
        yield from (Location(doc.file, s) for s in spans if with_declaration or s != label.span)
    elif doc.row:
        yield from _references_to(store, doc.row, place_at(doc, offset), with_declaration)


def backlinks(store: EditedStore, row: Row, place: Place | None = None) -> Iterator[Location]:
    """The links to a place in a memory, or those from other memories to any part of it."""
    target = store.load(row.path)
    for memory, link in store.links_to(row, anchored=place is not None):
        is_wanted = place_named(target, link.anchor) == place if place else memory.path != row.path
        if is_wanted:
            yield Location(store.file(memory.path), link.span)


def _same_links(
    store: EditedStore, link: ResolvedLink, offset: int, with_declaration: bool
) -> Iterator[Location]:
    """The links to whatever this link names, which need not exist yet."""
    if link.target is None:
        name = name_key(link.written.name)
        edges = store.view.edges_with_leaf(leaf_of(name))
        for path in dict.fromkeys(edge.source_path for edge in edges if not edge.target):
            for other in store.links_in(store.load(path)):
                if not other.target and name_key(other.written.name) == name:
                    yield Location(store.file(path), other.span)
    elif not (link.anchor and contains(link.anchor_span, offset)):
        yield from _references_to(store, link.target, None, with_declaration)
    elif place := store.place(link.target, link.anchor):
        yield from _references_to(store, link.target, place, with_declaration)
    else:
        for memory, other in store.links_to(link.target, anchored=True):
            if anchor_key(other.anchor) == anchor_key(link.anchor):
                yield Location(store.file(memory.path), other.span)


def _references_to(
    store: EditedStore, row: Row, place: Place | None, with_declaration: bool
) -> Iterator[Location]:
    if with_declaration:
        yield store.location(row, place)
    yield from backlinks(store, row, place)


def place_at(doc: OpenFile, offset: int) -> Place | None:
    """The heading or block at the cursor. None for the title, which means the whole memory."""
    if not doc.memory:
        return None
    if heading := heading_at(doc.memory, offset):
        is_title = heading.level == 1 and heading == doc.memory.markup.headings[0]
        return None if is_title else heading.place
    return next((one for one in doc.memory.markup.places if one.start <= offset <= one.end), None)


def _targets(doc: OpenFile, link: ResolvedLink) -> list[Location]:
    """Where a link leads: to each memory that it may mean, or else to an attached file."""
    store, name = doc.store, link.written.name
    rows = [link.target] if link.target else filter(None, map(store.row, link.candidates))
    if found := [store.location(row, store.place(row, link.anchor)) for row in rows]:
        return found
    paths = (relative_path(name, doc.id), relative_path(name.lstrip("/"), ""))
    attachments = (os.path.normpath(store.file(path)) for path in paths)
    return [Location(file) for file in attachments if os.path.isfile(file)][:1]
