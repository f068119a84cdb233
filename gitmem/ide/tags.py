"""Where the tags of a memory are written."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gitmem.ide import queries
from gitmem.ide.page import Page
from gitmem.ide.results import Location, Span, holds
from gitmem.ide.snapshot import Snapshot
from gitmem.model.ids import fold
from gitmem.model.parsing import Parsed


class Tag(NamedTuple):
    name: str
    span: Span


def tags_in(memory: Parsed) -> Iterator[Tag]:
    document = memory.document
    entry = document.entry("tags")
    for node in (entry.node.children or [entry.node]) if entry else ():
        start, end = document.header_start + node.start, document.header_start + node.end
        for name in memory.fields.tags:
            whole = rf"""(?<![^\s,;，、#"'\[]){re.escape(name)}(?=\s*(?:[,;，、#"']|$))"""
            if name in str(node.value):
                found = re.compile(whole).finditer(document.text, start, end)
                yield from (Tag(name, one.span()) for one in found)


def tag_at(page: Page, offset: int) -> Tag | None:
    tags = tags_in(page.memory) if page.memory else ()
    return next((tag for tag in tags if holds(tag.span, offset)), None)


def uses_of(store: Snapshot, name: str) -> Iterator[Location]:
    for row in queries.tagged(store.view, name):
        same = (tag for tag in tags_in(store.load(row.path)) if fold(tag.name) == fold(name))
        yield from (Location(store.file(row.path), tag.span) for tag in same)
