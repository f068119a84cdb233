"""Where tags are written: in the header, and as `#tag` in the body. `a/b` lies under `a`."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from gitmem.frontends.editor.blocks import outside_code
from gitmem.frontends.editor.edited_store import EditedStore
from gitmem.frontends.editor.open_file import OpenFile
from gitmem.frontends.editor.results import Location, Span, contains, span_of_node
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
        start, end = span_of_node(document, node)
        for name in memory.fields.tags:
            whole = rf"""(?<![^\s,;，、#"'\[]){re.escape(name)}(?=\s*(?:[,;，、#"']|$))"""
            if name in str(node.value):
                found = re.compile(whole).finditer(document.text, start, end)
                yield from (Tag(name, one.span()) for one in found)
    if _IN_BODY.search(document.text, document.body_start):
        yield from (Tag(one[1], one.span(1)) for one in _IN_BODY.finditer(outside_code(memory)))


def can_follow_hash(name: str) -> bool:
    return bool(_IN_BODY.fullmatch(f"#{name}"))


def tag_at(doc: OpenFile, offset: int) -> Tag | None:
    tags = tags_in(doc.memory) if doc.memory else ()
    return next((tag for tag in tags if contains(tag.span, offset)), None)


def uses_of(store: EditedStore, name: str) -> Iterator[Location]:
    """Where a tag is written. In a nested tag such as `name/b`, the span covers only `name`."""
    depth = name.count("/") + 1
    for row in store.view.maybe_tagged(name):
        for tag in tags_in(store.load(row.path)):
            if fold(head := "/".join(tag.name.split("/")[:depth])) == fold(name):
                yield Location(store.file(row.path), (tag.span[0], tag.span[0] + len(head)))


def tags_in_use(store: EditedStore) -> dict[str, int]:
    """Every tag with how many memories have it, the commonest first."""
    counts = Counter(store.view.values_in_use("tags"))
    for listed, body in store.view.bodies_with_hashes():
        # Parsing each body is too slow for a keystroke, so only text between backticks is code.
        counts.update(set(_IN_BODY.findall("`".join(body.split("`")[::2]))).difference(listed))
    return dict(sorted(counts.items(), key=lambda pair: (-pair[1], pair[0])))
