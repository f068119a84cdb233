"""Finds the `@path` by which a rules file has its host read another file too."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_INCLUDE = (
    r"(?ms)^[ \t]*+(`{3,}|~{3,}).*?(?:^[ \t]*+\1|\Z)|<!--.*?(?:-->|\Z)|`[^`\n]*`"
    r"|(?<![^\s*(])@(?P<path>(?:\\ |[^\s`])+)"
)
_LONGEST_LINE = 1000


class Include(NamedTuple):
    path: str
    start: int
    end: int
    stands_alone: bool
    """Whether its line says nothing else. If so, `start` and `end` span the line."""


def includes_in(text: str) -> Iterator[Include]:
    """Each `@word` outside code and comments. Only the disk can tell if it is a file's name."""
    for found in re.finditer(_INCLUDE, text) if "@" in text else ():
        if path := (found["path"] or "").partition("#")[0].rstrip(".,;:!?)*"):
            start, end = found.span()
            before = text[max(start - _LONGEST_LINE, 0) : start].rpartition("\n")[2]
            after = text[end : end + _LONGEST_LINE].partition("\n")[0]
            if stands_alone := before.strip() in ("", "-", "*", "+") and not after.strip():
                start, end = start - len(before), end + len(after)
            yield Include(path.replace("\\ ", " "), start, end, stands_alone)
