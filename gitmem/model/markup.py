"""Finds the links, headings and anchors of a document. Nothing in code is one of them."""

import re
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pyromark

from gitmem.model.destinations import DEFINITION, IN_HTML, INLINE, URL, markdown_link
from gitmem.model.document import Document
from gitmem.model.header_links import header_links, is_in_copied_title
from gitmem.model.links import WrittenLink, anchor_key
from gitmem.model.logseq import with_outlines_as_lists, with_queries_masked
from gitmem.model.tables import with_bars_masked
from gitmem.model.vocabulary import PLAIN_RELATION, SUGGESTED_RELATIONS, canonical_key
from gitmem.model.wikilinks import WIKILINK, WIKILINK_IN_TEXT, wikilink

_OPTIONS = (
    pyromark.Options.ENABLE_WIKILINKS
    | pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_TASKLISTS
)
_TYPED_LINE = re.compile(
    rf"^[ \t]*(?:(?:[-*+][ \t]+)?(?P<field>\w[\w-]*)::[ \t]*|[-*+][ \t]+(?P<word>\w+)[ \t]+)"
    rf"(?P<links>(?:{WIKILINK.pattern}[ \t,]*)+)",
    re.MULTILINE,
)
_HTML_VERBATIM = re.compile(r"(?is)<!--.*?(?:-->|\Z)|<(pre|code|script|style)\b.*?(?:</\1>|\Z)")
_BLOCK_ID = re.compile(r"(?:^|[ \t])(\^[\w-]+)[ \t]*\r?$", re.MULTILINE)
_HTML_ID = re.compile(r"""\b(?:id|name)=["']([^"']+)""")
_HEADING_ID = re.compile(r"\{#([^\s{}]+)\}\s*$")


class FoamDefinition(NamedTuple):
    """The `[name]: path.md` that Foam writes for a wikilink, so that GitHub can follow it."""

    wikilink: WrittenLink
    label_start: int
    definition: WrittenLink


class Place(NamedTuple):
    """What an anchor can name: a heading's text, a `^block` id, or an id in HTML."""

    key: str
    start: int
    end: int


class Heading(NamedTuple):
    """A heading. `start` and `end` span it with its `#` marks, and `place` its text alone."""

    level: int
    text: str
    start: int
    end: int
    place: Place


@dataclass(slots=True)
class Markup:
    links: list[WrittenLink] = field(default_factory=list)
    extents: list[tuple[int, int]] = field(default_factory=list)
    """For each link, its span with brackets and label."""
    copies: list[WrittenLink] = field(default_factory=list)
    """Links that the title copies from the text. They follow a move, and count only once."""
    foam_definitions: list[FoamDefinition] = field(default_factory=list)
    headings: list[Heading] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)
    code_blocks: list[tuple[int, int]] = field(default_factory=list)

    @property
    def anchors(self) -> list[str]:
        return [place.key for place in self.places]

    @property
    def first_heading(self) -> str:
        return next((one.text for one in self.headings if one.level == 1 and one.text), "")

    def is_code(self, offset: int) -> bool:
        block = bisect_right(self.code_blocks, offset, key=lambda span: span[0]) - 1
        return block >= 0 and offset < self.code_blocks[block][1]

    def add(self, link: WrittenLink, start: int, end: int) -> None:
        self.links.append(link)
        self.extents.append((start, end))


def read_markup(document: Document) -> Markup:
    reader = _BodyReader(document)
    for link, extent in header_links(document):
        if is_in_copied_title(document, link):
            reader.markup.copies.append(link)
        else:
            reader.markup.add(link, *extent)
    reader.read()
    return reader.markup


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
        heading: list[tuple[Any, Any]] | None = None
        for event, span in self._events():
            if heading is not None:
                heading.append((event, span))
            if isinstance(event, str):
                continue
            ((kind, detail),) = event.items()
            tag = next(iter(detail)) if isinstance(detail, dict) else None
            if kind == "InlineHtml" or (kind == "Start" and detail == "HtmlBlock"):
                self._html(self._offset(span["start"]), self._offset(span["end"]))
            elif kind == "Start" and tag in ("Link", "Image"):
                self._link(detail[tag], self._offset(span["start"]), self._offset(span["end"]))
            elif kind == "Start" and tag == "CodeBlock":
                start, end = self._offset(span["start"]), self._offset(span["end"])
                self.markup.code_blocks.append((self.base + start, self.base + end))
            elif kind == "Start" and tag == "Heading":
                heading = []
            elif kind == "End" and tag == "Heading":
                self._heading(int(detail[tag][1]), heading or [])
                heading = None
        if "^" in self.body:
            self._add_places(_BLOCK_ID, 0, len(self.body))

    def _events(self) -> Any:
        """The parser's events, for a text that has the body's offsets and means what it meant."""
        text = with_bars_masked(with_queries_masked(with_outlines_as_lists(self.body)))
        return pyromark.events_with_range(text, options=_OPTIONS)

    def _add_places(self, pattern: re.Pattern[str], start: int, end: int) -> None:
        self.markup.places += (
            Place(anchor_key(found[1]), self.base + found.start(1), self.base + found.end(1))
            for found in pattern.finditer(self.body, start, end)
        )

    def _offset(self, byte: int) -> int:
        """Convert the parser's byte offset to a character offset.

        It counts from the offset that was last converted, which is usually near.
        """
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

    def _heading(self, level: int, events: list[tuple[Any, Any]]) -> None:
        """Add a heading, given the events inside it and then that of its end."""
        *inside, (_, whole) = events
        start = self._offset(whole["start"])
        end = start + len(self.body[start : self._offset(whole["end"])].rstrip())
        first = self._offset(inside[0][1]["start"]) if inside else end
        last = self._offset(inside[-1][1]["end"]) if inside else end
        text = "".join(
            " " if isinstance(event, str) else event.get("Text") or event.get("Code", "")
            for event, _ in inside
        )
        if explicit := _HEADING_ID.search(text):
            self._add_places(_HEADING_ID, first, last)
            text = text[: explicit.start()]
            last = first + len(_HEADING_ID.sub("", self.body[first:last]).rstrip())
        key, base = anchor_key(text.replace("#", "")), self.base
        place = Place(f"{key}{self.repeats[key] or ''}", base + first, base + last)
        self.repeats[key] += 1
        self.markup.places.append(place)
        self.markup.headings.append(Heading(level, text.strip(), base + start, base + end, place))

    def _link(self, tag: dict[str, Any], start: int, end: int) -> None:
        if isinstance(tag["link_type"], dict):
            self._wikilink(start + 1 if self.body[start] == "!" else start, end)
            return
        destination = tag["dest_url"]
        if tag["link_type"] in ("Autolink", "Email") or URL.match(destination):
            return
        if tag["link_type"] == "Inline":
            # The last one: an image in the link's text has a destination too.
            written = [None, *INLINE.finditer(self.body, start, end)][-1]
        else:
            written = self._definition(tag["id"])
        # Logseq writes `[label]([[page]])`, and `[label](((id)))` for a block.
        if written and written["bare"] and WIKILINK.fullmatch(written["bare"]):
            self._wikilink(*written.span("bare"))
        elif not destination.startswith("(("):
            link = self._markdown_link(destination, written, start)
            if link.name or link.anchor:
                self.markup.add(link, self.base + start, self.base + end)

    def _wikilink(self, start: int, end: int) -> None:
        inner = self.body[start + 2 : end - 2]
        if WIKILINK.fullmatch(f"[[{inner.partition('|')[0]}]]"):
            rel = self.relations.get(start, PLAIN_RELATION)
            if link := wikilink(self.document, rel, inner, self.base + start + 2):
                self.markup.add(link, self.base + start, self.base + end)
                self._add_foam_definition(link, inner)

    def _html(self, start: int, end: int) -> None:
        self._add_places(_HTML_ID, start, end)
        html = _HTML_VERBATIM.sub(lambda found: " " * len(found[0]), self.body[start:end])
        for found in WIKILINK_IN_TEXT.finditer(html):
            if found[1]:
                self._wikilink(start + found.start(), start + found.end())
        for found in IN_HTML.finditer(html):
            if not URL.match(found["bare"]):
                base = self.base + start
                link = markdown_link(
                    self.document, PLAIN_RELATION, found["bare"], found, base, found.start()
                )
                self.markup.add(link, base + found.start(), base + found.end())

    def _add_foam_definition(self, link: WrittenLink, label: str) -> None:
        written = self._definition(label)
        if written and not URL.match(text := written["bare"] or written["angled"]):
            definition = self._markdown_link(text, written, written.start())
            label_start = self.base + written.start("label")
            self.markup.foam_definitions.append(FoamDefinition(link, label_start, definition))

    def _markdown_link(self, text: str, written: re.Match[str] | None, start: int) -> WrittenLink:
        return markdown_link(self.document, PLAIN_RELATION, text, written, self.base, start)

    def _definition(self, label: str) -> re.Match[str] | None:
        if self.definitions is None:
            found = reversed(self._real_definitions() if "]:" in self.body else [])
            self.definitions = {" ".join(one["label"].casefold().split()): one for one in found}
        return self.definitions.get(" ".join(label.casefold().split()))

    def _real_definitions(self) -> list[re.Match[str]]:
        """The link definitions, without look-alikes in a paragraph or a code block."""
        events = self._events()
        texts = (span for event, span in events if isinstance(event, dict) and "Text" in event)
        edges = sorted(self._offset(span[edge]) for span in texts for edge in ("start", "end"))
        found = DEFINITION.finditer(self.body)
        return [one for one in found if bisect_right(edges, one.start("label")) % 2 == 0]
