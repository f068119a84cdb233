"""The types that several features answer with, and helpers for spans of text."""

from collections.abc import Mapping
from itertools import islice
from typing import NamedTuple, TypeAlias

from gitmem.model.document import LINE_END, Document
from gitmem.model.header import Node
from gitmem.model.relinking import Splice

Span: TypeAlias = tuple[int, int]


class Location(NamedTuple):
    file: str
    span: Span = (0, 0)


class Jump(NamedTuple):
    origin: Span
    target: Location


class EditorCommand(NamedTuple):
    """A call of the `Commands` method `name`, for the editor to offer."""

    title: str
    name: str
    file: str
    arguments: Mapping[str, object] = {}


class TextChange(NamedTuple):
    """An edit for the editor to make: first the splices, by file, and then the moves."""

    splices: Mapping[str, list[Splice]]
    moves: Mapping[str, str] = {}


def span_of_lines(text: str, first: int, last: int) -> Span:
    """The span from the first word of one line to the last of another. Lines count from 1."""
    ends = [0, *(found.end() for found in islice(LINE_END.finditer(text), last)), len(text)]
    start, end = (ends[min(line, len(ends) - 1)] for line in (first - 1, last))
    lines = text[start:end].rstrip()
    return start + len(lines) - len(lines.lstrip()), start + len(lines)


def span_of_node(document: Document, node: Node) -> Span:
    return document.header_start + node.start, document.header_start + node.end


def contains(span: Span, offset: int) -> bool:
    """Whether the cursor is in the span, or just past its end."""
    return span[0] <= offset <= span[1]


def overlap(one: Span, other: Span) -> bool:
    return one[0] <= other[1] and other[0] <= one[1]
