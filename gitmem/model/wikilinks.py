"""Parses a wikilink, and finds the wikilinks among a header's values."""

import re
from collections.abc import Iterator
from typing import TypeAlias

from gitmem.model.document import Document
from gitmem.model.header import Node
from gitmem.model.links import WrittenLink
from gitmem.model.vocabulary import FIELD_KEYS

WIKILINK = re.compile(r"\[\[([^\[\]\r\n]+)\]\]")
_ONLY_WIKILINKS = re.compile(rf"\s*(?:{WIKILINK.pattern}[\s,]*)+")

_Spanned: TypeAlias = tuple[WrittenLink, tuple[int, int]]


def header_links(document: Document) -> Iterator[_Spanned]:
    for name, _, node in document.entries:
        if name in FIELD_KEYS:
            continue
        for item in node.children if isinstance(node.value, list) else [node]:
            if isinstance(item.value, str) and _ONLY_WIKILINKS.fullmatch(item.value):
                yield from _links_in_value(document, name, item)


def _links_in_value(document: Document, rel: str, item: Node) -> Iterator[_Spanned]:
    start, end = document.header_start + item.start, document.header_start + item.end
    # YAML's escapes and folded lines make the text as written differ from the value.
    written = re.compile(r"\[\[([^\[\]]+)\]\]").finditer(document.text, start, end)
    for found in WIKILINK.finditer(str(item.value)):
        place = next(written, None)
        link = wikilink(document, rel, found[1], place.start(1) if place else start)
        if link and place:
            spelt = wikilink(document, rel, place[1], place.start(1))
            yield link._replace(end=spelt.end) if spelt else link, place.span()
        elif link:
            yield link._replace(end=link.start), (start, end)


def wikilink(document: Document, rel: str, inner: str, start: int) -> WrittenLink | None:
    """The link that this text between `[[` and `]]` makes, if any."""
    padded = inner.partition("|")[0].removesuffix("\\")
    text = padded.strip()
    if not text or "://" in text:
        return None
    name, _, anchor = (part.strip() for part in text.partition("#"))
    start += len(padded) - len(padded.lstrip())
    line = document.line_at(start)
    return WrittenLink(rel, text, name, anchor, True, line, start, start + len(name))
