"""Where tags are written: in the header, and as `#tag` in the body. `a/b` lies under `a`."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from gitmem.ide import queries
from gitmem.ide.blocks import outside_code
from gitmem.ide.page import Page
from gitmem.ide.results import Location, Span, holds
from gitmem.ide.snapshot import Snapshot
from gitmem.model.ids import fold
from gitmem.model.parsing import Parsed

_IN_BODY = re.compile(r"#(?<!\S#)(?![\d/-]*+(?!\w))([\w/-]*\w)")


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
    if _IN_BODY.search(document.text, document.body_start):
        yield from (Tag(one[1], one.span(1)) for one in _IN_BODY.finditer(outside_code(memory)))


def can_follow_hash(name: str) -> bool:
    return bool(_IN_BODY.fullmatch(f"#{name}"))


def tag_at(page: Page, offset: int) -> Tag | None:
    tags = tags_in(page.memory) if page.memory else ()
    return next((tag for tag in tags if holds(tag.span, offset)), None)


def uses_of(store: Snapshot, name: str) -> Iterator[Location]:
    """Of a tag under it, just the part that is this one."""
    depth = name.count("/") + 1
    for row in queries.maybe_tagged(store.view, name):
        for tag in tags_in(store.load(row.path)):
            if fold(head := "/".join(tag.name.split("/")[:depth])) == fold(name):
                yield Location(store.file(row.path), (tag.span[0], tag.span[0] + len(head)))


def tags_in_use(store: Snapshot) -> dict[str, int]:
    """Each with how many memories have it, the commonest first."""
    counts = Counter(queries.values_in_use(store.view, "tags"))
    for listed, body in queries.bodies_with_hashes(store.view):
        # Parsing each body would be too slow for a keystroke, so code is told by its marks alone.
        counts.update(set(_IN_BODY.findall("`".join(body.split("`")[::2]))).difference(listed))
    return dict(sorted(counts.items(), key=lambda pair: (-pair[1], pair[0])))
