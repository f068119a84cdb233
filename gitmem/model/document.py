"""A file's text cut into header and body, with every offset counted in that text."""

import re
from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple

from gitmem.model.header import HeaderError, HeaderHandler, Node, Value
from gitmem.model.vocabulary import canonical_key

LINE_END = re.compile(r"\r\n|\r|\n")
_LEAD = re.compile(r"\ufeff*(?:[ \t]*[\r\n])*")
_KEY_LINE = re.compile(r"\s*[\w-]+:(?:\s|$)")
_HANDLER = HeaderHandler()


class HeaderEntry(NamedTuple):
    """A top-level `key: value`. The nodes' offsets count from the header's start."""

    name: str
    key: Node
    node: Node


class Document:
    def __init__(self, text: str) -> None:
        self.text = text
        past_bom = len(text) - len(text.lstrip("\ufeff"))
        self.header_start = self.header_end = self.body_start = past_bom
        self.has_header = False
        self.root: Node | None = None
        self.error: HeaderError | None = None
        try:
            self._read_header()
        except HeaderError as error:
            self.error = error

    def _read_header(self) -> None:
        rest = self.text[_end_of(_LEAD, self.text, 0) :]
        if not (rest.startswith("---") and _HANDLER.detect(rest)):
            return
        start = len(self.text) - len(rest) + _end_of(_HANDLER.FM_BOUNDARY, rest, 0)
        try:
            header, body = _HANDLER.split(rest)
        except ValueError:
            if _KEY_LINE.match(self.text, start):
                raise HeaderError("the header is never closed by a `---` line", 0) from None
            return
        self.has_header = True
        self.header_start, self.header_end = start, start + len(header)
        self.body_start = len(self.text) - len(body)
        root = _HANDLER.load(header)
        if root is not None and not isinstance(root.value, dict):
            message = "the header is not `key: value` lines, with a space after each colon"
            raise HeaderError(message, root.start)
        self.root = root

    @property
    def header(self) -> str:
        return self.text[self.header_start : self.header_end]

    @property
    def fields(self) -> dict[str, Value]:
        return self.root.value if self.root and isinstance(self.root.value, dict) else {}

    @cached_property
    def entries(self) -> list[HeaderEntry]:
        pairs = self.root.pairs if self.root else []
        return [HeaderEntry(canonical_key(str(key.value)), key, node) for key, node in pairs]

    def entry(self, key: str) -> HeaderEntry | None:
        """The entry for a key. If the key repeats, the last counts, as in other YAML readers."""
        name = canonical_key(key)
        return next((entry for entry in reversed(self.entries) if entry.name == name), None)

    @cached_property
    def body_span(self) -> tuple[int, int]:
        """The body without the blank lines around it."""
        start = _end_of(_LEAD, self.text, self.body_start)
        return start, max(start, len(self.text.rstrip()))

    @property
    def body(self) -> str:
        return tidy_body(self.text[self.body_start :])

    @cached_property
    def newline(self) -> str:
        found = LINE_END.search(self.text)
        return found[0] if found else "\n"

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in LINE_END.finditer(self.text))]

    def line_at(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def line_of(self, node: Node) -> int:
        return self.line_at(self.header_start + node.start)

    def start_of_line(self, offset: int) -> int:
        return self._line_starts[self.line_at(offset) - 1]

    def end_of_line(self, offset: int) -> int:
        """The offset just past this line's end."""
        line = self.line_at(offset)
        return self._line_starts[line] if line < len(self._line_starts) else len(self.text)


def tidy_body(text: str) -> str:
    """A body as it is shown and compared: no blank lines around it, and `\\n` line ends."""
    return with_line_ends(text[_end_of(_LEAD, text, 0) :].rstrip(), "\n")


def with_line_ends(text: str, newline: str) -> str:
    return LINE_END.sub(newline, text) if "\r" in text or newline != "\n" else text


def _end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    found = pattern.match(text, start)
    return found.end() if found else start
