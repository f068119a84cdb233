"""Finds the links among a header's values. A value that is only links has its key as relation."""

import re
from collections.abc import Iterator
from typing import TypeAlias

from gitmem.model.destinations import INLINE, URL, markdown_link
from gitmem.model.document import Document
from gitmem.model.header import Node
from gitmem.model.links import WrittenLink
from gitmem.model.vocabulary import FIELD_KEYS, PLAIN_RELATION
from gitmem.model.wikilinks import WIKILINK, WIKILINK_IN_TEXT, wikilink

_ONLY_WIKILINKS = re.compile(rf"\s*(?:{WIKILINK.pattern}[\s,]*)+")
_MARKDOWN_LINK = rf"`[^`]*`|\[[^\[\]]*(?>{INLINE.pattern})[^()]*+\)"
# These keys record commands, patterns and earlier texts, which must stay as they were.
_RECORDS = ("imported_from", "merge_conflicts", "evidence", "verified", "generated")

_Spanned: TypeAlias = tuple[WrittenLink, tuple[int, int]]


def header_links(document: Document) -> Iterator[_Spanned]:
    for name, _, node in document.entries if "[" in document.header else ():
        for item, is_direct in () if name in _RECORDS else _texts(node):
            rel = name if is_direct else PLAIN_RELATION
            if _ONLY_WIKILINKS.fullmatch(str(item.value)):
                yield from _wikilinks(document, rel, item, WIKILINK)
            elif name != "applies_to":
                yield from _wikilinks(document, PLAIN_RELATION, item, WIKILINK_IN_TEXT)
                yield from _markdown_links(document, rel, item)


def is_in_copied_title(document: Document, link: WrittenLink) -> bool:
    """Whether a header's link is in a title that repeats the text, as those from `add` do."""
    if (title := document.entry("title")) is None:
        return False
    is_inside = title.node.start <= link.start - document.header_start < title.node.end
    return is_inside and str(title.node.value).rstrip("…") in document.body


def is_relation(document: Document, link: WrittenLink) -> bool:
    """Whether a link is an item of the header key that names its relation, as `link` writes it."""
    in_header = link.wiki and link.start < document.body_start
    return in_header and link.rel not in FIELD_KEYS and document.entry(link.rel) is not None


def text_at(document: Document, offset: int) -> Node | None:
    """The text value that is written at this offset of the file."""
    offset -= document.header_start
    node = document.root
    while node and node.children:
        node = next((one for one in node.children if one.start <= offset < one.end), None)
    return node


def _texts(node: Node, depth: int = 0) -> Iterator[tuple[Node, bool]]:
    """Each text with a bracket, and whether it is the key's value or an item of its list."""
    if isinstance(node.value, str):
        if "[" in node.value:
            yield node, depth <= 1
    elif isinstance(node.value, list):
        for child in node.children:
            yield from _texts(child, depth + 1)
    else:
        for _, value in node.pairs:
            yield from _texts(value, depth + 2)


def _wikilinks(
    document: Document, rel: str, item: Node, pattern: re.Pattern[str]
) -> Iterator[_Spanned]:
    start, end = document.header_start + item.start, document.header_start + item.end
    # YAML's escapes and folded lines make the text as written differ from the value.
    over_lines = re.compile(pattern.pattern.replace(r"\r\n", ""))
    written = (found for found in over_lines.finditer(document.text, start, end) if found[1])
    for found in (found for found in pattern.finditer(str(item.value)) if found[1]):
        place = next(written, None)
        link = wikilink(document, rel, found[1], place.start(1) if place else start)
        if link and place:
            spelt = wikilink(document, rel, place[1], place.start(1))
            yield link._replace(end=spelt.end) if spelt else link, place.span()
        elif link:
            yield link._replace(end=link.start), (start, end)


def _markdown_links(document: Document, rel: str, item: Node) -> Iterator[_Spanned]:
    if "](" not in (value := str(item.value)):
        return
    pattern = re.compile(_MARKDOWN_LINK)
    rel = rel if pattern.fullmatch(value) else PLAIN_RELATION
    start, end = document.header_start + item.start, document.header_start + item.end
    for found in pattern.finditer(document.text, start, end):
        text = found["bare"] or found["angled"]
        if text and not URL.match(text) and text[0] not in "([":
            text = text.replace("''", "'") if document.text[start] == "'" else text
            yield markdown_link(document, rel, text, found, 0, found.start()), found.span()
