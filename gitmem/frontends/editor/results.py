"""What several features answer with."""

from collections.abc import Mapping
from itertools import islice
from typing import NamedTuple, TypeAlias

from gitmem.model.document import LINE_END
from gitmem.model.relinking import Splice

Span: TypeAlias = tuple[int, int]


class Location(NamedTuple):
    file: str
    span: Span = (0, 0)


class Jump(NamedTuple):
    origin: Span
    target: Location


class Command(NamedTuple):
    """One of `commands`, for the editor to offer."""

    title: str
    name: str
    file: str
    arguments: Mapping[str, object] = {}


class Change(NamedTuple):
    """For the editor to make: first the splices, by file, and then the moves."""

    splices: Mapping[str, list[Splice]]
    moves: Mapping[str, str] = {}


def span_of_lines(text: str, first: int, last: int) -> Span:
    """From the first word of one line to the last of another, counting from 1."""
    ends = [0, *(found.end() for found in islice(LINE_END.finditer(text), last)), len(text)]
    start, end = (ends[min(line, len(ends) - 1)] for line in (first - 1, last))
    lines = text[start:end].rstrip()
    return start + len(lines) - len(lines.lstrip()), start + len(lines)


def holds(span: Span, offset: int) -> bool:
    """A cursor just past the end counts."""
    return span[0] <= offset <= span[1]


def overlap(one: Span, other: Span) -> bool:
    return one[0] <= other[1] and other[0] <= one[1]
