"""Finds the links, headings and anchors of a document. Nothing in code is one of them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import unquote

import pyromark

from gitmem.model.document import Document
from gitmem.model.header import Node
from gitmem.model.links import WrittenLink, anchor_key
from gitmem.model.vocabulary import FIELD_KEYS, PLAIN_RELATION, SUGGESTED_RELATIONS, canonical_key

_OPTIONS = (
    pyromark.Options.ENABLE_WIKILINKS
    | pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_TASKLISTS
)
_WIKI = r"\[\[([^\[\]\r\n]+)\]\]"
WIKILINK = re.compile(_WIKI)
_ONLY_WIKILINKS = re.compile(rf"\s*(?:{_WIKI}[\s,]*)+")
_TYPED_LINE = re.compile(
    rf"^[ \t]*(?:(?:[-*+][ \t]+)?(?P<field>\w[\w-]*)::[ \t]*|[-*+][ \t]+(?P<word>\w+)[ \t]+)"
    rf"(?P<links>(?:{_WIKI}[ \t,]*)+)",
    re.MULTILINE,
)
_URL = re.compile(r"[a-z][a-z0-9+.-]*:|//|www\.|\{[{%]", re.IGNORECASE)
_DESTINATION = r"\s*(?:<(?P<angled>[^<>\n]*)>|(?P<bare>(?:\\.|[^\s()\\]|\([^\s()]*\))+))"
_INLINE = re.compile(r"\]\(" + _DESTINATION)
_DEFINITION = re.compile(r"^[ \t>*+-]*\[(?P<label>[^\[\]]+)\]:" + _DESTINATION, re.MULTILINE)
_BLOCK_ID = re.compile(r"(?:^|[ \t])(\^[\w-]+)[ \t]*\r?$", re.MULTILINE)
_HTML_ID = re.compile(r"""\b(?:id|name)=["']([^"']+)""")
_HEADING_ID = re.compile(r"\{#([^\s{}]+)\}\s*$")


class Twin(NamedTuple):
    """The `[name]: path.md` that Foam writes for a wikilink, so that GitHub can follow it."""

    wikilink: WrittenLink
    label_start: int
    definition: WrittenLink


@dataclass(slots=True)
class Markup:
    links: list[WrittenLink] = field(default_factory=list)
    twins: list[Twin] = field(default_factory=list)
    anchors: list[str] = field(default_factory=list)
    code_blocks: list[tuple[int, int]] = field(default_factory=list)
    first_heading: str = ""


def read_markup(document: Document) -> Markup:
    reader = _BodyReader(document)
    reader.markup.links.extend(_header_links(document))
    reader.read()
    return reader.markup


def _header_links(document: Document) -> Iterator[WrittenLink]:
    for name, _, node in document.entries:
        if name in FIELD_KEYS:
            continue
        for item in node.children if isinstance(node.value, list) else [node]:
            if isinstance(item.value, str) and _ONLY_WIKILINKS.fullmatch(item.value):
                yield from _links_in_value(document, name, item)


def _links_in_value(document: Document, rel: str, item: Node) -> Iterator[WrittenLink]:
    start, end = document.header_start + item.start, document.header_start + item.end
    # YAML's escapes and folded lines make the text as written differ from the value.
    written = re.compile(r"\[\[([^\[\]]+)\]\]").finditer(document.text, start, end)
    for found in WIKILINK.finditer(str(item.value)):
        place = next(written, None)
        link = _wikilink(document, rel, found[1], place.start(1) if place else start)
        if link and place:
            spelt = _wikilink(document, rel, place[1], place.start(1))
            yield link._replace(end=spelt.end) if spelt else link
        elif link:
            yield link._replace(end=link.start)


def _wikilink(document: Document, rel: str, inner: str, start: int) -> WrittenLink | None:
    padded = inner.partition("|")[0].removesuffix("\\")
    text = padded.strip()
    if not text or "://" in text:
        return None
    name, _, anchor = (part.strip() for part in text.partition("#"))
    start += len(padded) - len(padded.lstrip())
    line = document.line_at(start)
    return WrittenLink(rel, text, name, anchor, True, line, start, start + len(name))


class _BodyReader:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.markup = Markup()
        self.base = document.body_start
        self.body = re.sub(r"\r(?!\n)", "\n", document.text[self.base :])
        self.encoded = b"" if self.body.isascii() else self.body.encode()
        self.last_byte = self.last_character = 0
        self.relations = self._typed_links()
        self.definitions: dict[str, re.Match[str]] | None = None
        self.repeats: Counter[str] = Counter()

    def read(self) -> None:
        heading: list[str] | None = None
        events: Any = pyromark.events_with_range(self.body, options=_OPTIONS)
        for event, span in events:
            if isinstance(event, str):
                if heading is not None:
                    heading.append(" ")
                continue
            ((kind, detail),) = event.items()
            tag = next(iter(detail)) if isinstance(detail, dict) else None
            if kind in ("Text", "Code") and heading is not None:
                heading.append(detail)
            elif kind in ("Html", "InlineHtml"):
                self.markup.anchors.extend(map(anchor_key, _HTML_ID.findall(detail)))
            elif kind == "Start" and tag in ("Link", "Image"):
                self._link(detail[tag], self._offset(span["start"]), self._offset(span["end"]))
            elif kind == "Start" and tag == "CodeBlock":
                start, end = self._offset(span["start"]), self._offset(span["end"])
                self.markup.code_blocks.append((self.base + start, self.base + end))
            elif kind == "Start" and tag == "Heading":
                heading = []
            elif kind == "End" and tag == "Heading":
                self._heading("".join(heading or []), detail[tag])
                heading = None
        if "^" in self.body:
            self.markup.anchors.extend(map(anchor_key, _BLOCK_ID.findall(self.body)))

    def _offset(self, byte: int) -> int:
        """The parser counts bytes. Its spans come nearly in order, so count from the last."""
        if not self.encoded:
            return byte
        low, high = sorted((byte, self.last_byte))
        distance = len(self.encoded[low:high].decode())
        self.last_character += distance if byte > self.last_byte else -distance
        self.last_byte = byte
        return self.last_character

    def _typed_links(self) -> dict[int, str]:
        relations = {}
        for line in _TYPED_LINE.finditer(self.body) if "[[" in self.body else ():
            rel = canonical_key(line["field"] or line["word"])
            if line["field"] or rel in SUGGESTED_RELATIONS or "_" in rel.strip("_"):
                for link in WIKILINK.finditer(self.body, *line.span("links")):
                    relations[link.start()] = rel
        return relations

    def _heading(self, text: str, level: str) -> None:
        if explicit := _HEADING_ID.search(text):
            self.markup.anchors.append(anchor_key(explicit[1]))
            text = text[: explicit.start()]
        key = anchor_key(text.replace("#", ""))
        self.markup.anchors.append(f"{key}{self.repeats[key] or ''}")
        self.repeats[key] += 1
        if level == "H1" and not self.markup.first_heading:
            self.markup.first_heading = text.strip()

    def _link(self, tag: dict[str, Any], start: int, end: int) -> None:
        if isinstance(tag["link_type"], dict):
            found = WIKILINK.fullmatch(self.body, start + (self.body[start] == "!"), end)
            if found:
                rel = self.relations.get(found.start(), PLAIN_RELATION)
                if link := _wikilink(self.document, rel, found[1], self.base + found.start(1)):
                    self.markup.links.append(link)
                    self._twin(link, found[1])
        elif tag["link_type"] not in ("Autolink", "Email") and not _URL.match(tag["dest_url"]):
            if tag["link_type"] == "Inline":
                # The last one: an image in the link's text has a destination too.
                written = [None, *_INLINE.finditer(self.body, start, end)][-1]
            else:
                written = self._definition(tag["id"])
            link = self._markdown_link(tag["dest_url"], written, start)
            if link.name or link.anchor:
                self.markup.links.append(link)

    def _twin(self, wikilink: WrittenLink, label: str) -> None:
        written = self._definition(label)
        if written and not _URL.match(text := written["bare"] or written["angled"]):
            definition = self._markdown_link(text, written, written.start())
            self.markup.twins.append(Twin(wikilink, self.base + written.start("label"), definition))

    def _markdown_link(self, text: str, written: re.Match[str] | None, start: int) -> WrittenLink:
        path, _, anchor = text.partition("#")
        name = unquote(path.partition("?")[0]).strip()
        first = last = start
        if written:
            group = "bare" if written["bare"] else "angled"
            first = written.start(group)
            last = first + len(re.split("[#?]", written[group])[0])
        line = self.document.line_at(self.base + start)
        span = self.base + first, self.base + last
        return WrittenLink(PLAIN_RELATION, text, name, unquote(anchor), False, line, *span)

    def _definition(self, label: str) -> re.Match[str] | None:
        if self.definitions is None:
            found = reversed(list(_DEFINITION.finditer(self.body)) if "]:" in self.body else [])
            self.definitions = {" ".join(one["label"].casefold().split()): one for one in found}
        return self.definitions.get(" ".join(label.casefold().split()))
