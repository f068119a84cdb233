"""Definitions, references, and the links that can be clicked."""

import os
from collections.abc import Iterator

from gitmem.ide import cited
from gitmem.ide.anchors import heading_at, place_named
from gitmem.ide.labels import label_at, mentions_of
from gitmem.ide.page import Page
from gitmem.ide.results import Jump, Location, holds
from gitmem.ide.snapshot import Link, Snapshot
from gitmem.ide.tags import tag_at, uses_of
from gitmem.index.catalogue import Row
from gitmem.model.ids import id_of, name_key
from gitmem.model.links import anchor_key, leaf_of, relative_path
from gitmem.model.markup import Place


def definition(page: Page, offset: int, *, from_code: bool = True) -> Iterator[Jump]:
    if link := page.link_at(offset):
        yield from (Jump(link.span, target) for target in _targets(page, link))
    elif page.memory:
        sources = cited.sources_at(page, offset)
        yield from (Jump(one.span, code) for one in sources if (code := one.location(page.store)))
        if found := label_at(page, offset):
            yield Jump(found[0], Location(page.file, found[1].span))
    elif from_code:
        for citing in cited.citing_at(page, offset):
            yield Jump((offset, offset), citing.entry(page.store))


def document_links(page: Page) -> Iterator[Jump]:
    for link in page.links:
        if len(targets := _targets(page, link)) == 1:
            yield Jump(link.span, targets[0])


def references(page: Page, offset: int, with_declaration: bool) -> Iterator[Location]:
    """To the tag, label, heading or block at the cursor; else to the linked memory, or this one."""
    store, link = page.store, page.link_at(offset)
    if link:
        yield from _same_links(store, link, offset, with_declaration)
    elif tag := tag_at(page, offset):
        yield from uses_of(store, tag.name)
    elif not page.memory:
        yield from (citing.entry(store) for citing in cited.citing_at(page, offset))
    elif found := label_at(page, offset):
        spans = mentions_of(page.memory, label := found[1])
        yield from (Location(page.file, s) for s in spans if with_declaration or s != label.span)
    elif page.row:
        yield from _references_to(store, page.row, place_at(page, offset), with_declaration)


def backlinks(store: Snapshot, row: Row, place: Place | None = None) -> Iterator[Location]:
    """The links to a place in a memory, or those from other memories to any part of it."""
    target = store.load(row.path)
    for memory, link in store.links_to(row, anchored=place is not None):
        if place_named(target, link.anchor) == place if place else memory.path != row.path:
            yield Location(store.file(memory.path), link.span)


def _same_links(
    store: Snapshot, link: Link, offset: int, with_declaration: bool
) -> Iterator[Location]:
    """What a link names need not exist yet."""
    if link.target is None:
        name = name_key(link.written.name)
        edges = store.view.catalogue.edges_with_leaf(leaf_of(name))
        for path in dict.fromkeys(edge.source_path for edge in edges if not edge.target):
            for other in store.links_in(store.load(path)):
                if not other.target and name_key(other.written.name) == name:
                    yield Location(store.file(path), other.span)
    elif not (link.anchor and holds(link.anchor_span, offset)):
        yield from _references_to(store, link.target, None, with_declaration)
    elif place := place_named(store.load(link.target.path), link.anchor):
        yield from _references_to(store, link.target, place, with_declaration)
    else:
        for memory, other in store.links_to(link.target, anchored=True):
            if anchor_key(other.anchor) == anchor_key(link.anchor):
                yield Location(store.file(memory.path), other.span)


def _references_to(
    store: Snapshot, row: Row, place: Place | None, with_declaration: bool
) -> Iterator[Location]:
    if with_declaration:
        yield Location(store.file(row.path), (place.start, place.end) if place else (0, 0))
    yield from backlinks(store, row, place)


def place_at(page: Page, offset: int) -> Place | None:
    """A heading that is the title stands for the whole memory."""
    if not page.memory:
        return None
    if heading := heading_at(page.memory, offset):
        is_title = heading.level == 1 and heading == page.memory.markup.headings[0]
        return None if is_title else heading.place
    return next((one for one in page.memory.markup.places if one.start <= offset <= one.end), None)


def _targets(page: Page, link: Link) -> list[Location]:
    rows = [link.target] if link.target else filter(None, map(page.store.row, link.candidates))
    if found := [page.store.location(row, link.anchor) for row in rows]:
        return found
    source = id_of(page.memory.path) if page.memory else ""
    name = link.written.name
    paths = (relative_path(name, source), relative_path(name.lstrip("/"), ""))
    attachments = (os.path.normpath(page.store.file(path)) for path in paths)
    return [Location(file) for file in attachments if os.path.isfile(file)][:1]
