"""Masks a memory's code, and finds the paragraphs and list items that a `^block` id can name."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from gitmem.frontends.editor.results import Span
from gitmem.model.parsing import Parsed

_CODE_SPAN = re.compile(r"(?<!`)(`++)[^\r\n]{1,500}?(?<!`)\1(?!`)")
_REST = r"[ \t]*+[^\s|][^\r\n]*+"
_BLOCK = re.compile(rf"(?<![^\r\n]){_REST}(?:(?:\r\n?|\n)(?![ \t]*+(?:[-*+]|\d+[.)]) ){_REST})*+")
_MARK = re.compile(r"\s(\^[\w-]+)$")


class Block(NamedTuple):
    text: str
    end: int
    name: str
    """Its `^id`, or if it has none yet, one made from a hash of its text."""
    is_marked: bool


def outside_code(memory: Parsed) -> str:
    """The text at the same offsets, with the header and all code masked."""
    document = memory.document
    return _masked(document.text, ((0, document.body_start), *memory.markup.code_blocks))


def blocks_of(memory: Parsed) -> Iterator[Block]:
    headings = ((one.start, one.end) for one in memory.markup.headings)
    for found in _BLOCK.finditer(_blanked(outside_code(memory), headings)):
        end = found.start() + len(found[0].rstrip())
        text = " ".join(memory.document.text[found.start() : end].split())
        mark = _MARK.search(text)
        name = mark[1] if mark else f"^{crc32(text.encode()) >> 8:06x}"
        yield Block(text, end, name, bool(mark))


@lru_cache(maxsize=2)
def _masked(text: str, spans: tuple[Span, ...]) -> str:
    return _CODE_SPAN.sub(lambda code: "`" * len(code[0]), _blanked(text, spans))


def _blanked(text: str, spans: Iterable[Span]) -> str:
    pieces, done = [], 0
    for start, end in spans:
        pieces += [text[done:start], "\n" * (end - start)]
        done = end
    return "".join([*pieces, text[done:]])
