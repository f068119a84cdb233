"""Cuts a document at its headings, and a long section between paragraphs."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gitmem.model.ids import last_segment
from gitmem.source_index.syntax.grammars import suffix_of

_KINDS = {
    **dict.fromkeys(("md", "markdown", "mdx"), "markdown"),
    **dict.fromkeys(("adoc", "asciidoc"), "asciidoc"),
    "rst": "restructuredtext",
    "txt": "text",
}
_PLAIN_NAMES = ("readme", "changelog", "changes", "news", "contributing", "install")
_NOT_PROSE = r"(?i)(^|/)(CMakeLists|[\w.-]*(requirements|constraints)[\w.-]*)\.txt$"
_ADORNMENT = re.compile(r"""([=~^"'`#*+-])\1{2,}\s*""")
_USUAL_CHARACTERS, _MOST_CHARACTERS = 1500, 4000


class Chunk(NamedTuple):
    """A span of lines, counted from 1, and the headings above it, the outermost first."""

    start: int
    end: int
    headings: tuple[str, ...]


class _HeadingSpan(NamedTuple):
    line: int
    lines: int
    level: int
    text: str


def document_kind(path: str) -> str | None:
    if last_segment(path).lower() in _PLAIN_NAMES:
        return "text"
    return None if re.search(_NOT_PROSE, path) else _KINDS.get(suffix_of(path))


def chunks_of(kind: str, lines: list[str]) -> list[Chunk]:
    """Cut a document so that every line that is not blank is in exactly one chunk."""
    found = {"markdown": _in_markdown, "asciidoc": _in_asciidoc}.get(kind, _underlined)(lines)
    chunks: list[Chunk] = []
    trail: list[_HeadingSpan] = []
    start = text_start = 0
    for heading in [*found, _HeadingSpan(len(lines), 0, 0, "")]:
        # A heading with nothing under it goes with the section that follows.
        if any(map(str.strip, lines[text_start : heading.line])) or not heading.level:
            titles = tuple(one.text for one in trail)
            chunks += [Chunk(*span, titles) for span in _pieces(lines, start, heading.line)]
            start = heading.line
        text_start = heading.line + heading.lines
        trail = [*(one for one in trail if one.level < heading.level), heading]
    return chunks


def _pieces(lines: list[str], start: int, end: int) -> Iterator[tuple[int, int]]:
    first, last, size, in_fence = 0, 0, 0, False
    for number, line in enumerate(lines[start:end], start + 1):
        in_fence ^= line.lstrip().startswith(("```", "~~~"))
        if line.strip():
            first, last, size = first or number, number, size + len(line)
        if first and size > (_MOST_CHARACTERS if line.strip() or in_fence else _USUAL_CHARACTERS):
            yield first, last
            first = size = 0
    if first:
        yield first, last


def _in_markdown(lines: list[str]) -> Iterator[_HeadingSpan]:
    from gitmem.model.document import Document
    from gitmem.model.markup import read_markup

    document = Document("\n".join(lines))
    for heading in read_markup(document).headings:
        first, last = document.line_at(heading.start), document.line_at(heading.end - 1)
        yield _HeadingSpan(first - 1, last - first + 1, heading.level, heading.text)


def _in_asciidoc(lines: list[str]) -> Iterator[_HeadingSpan]:
    for number, line in enumerate(lines):
        if found := re.match(r"(={1,6}) +(\S.*)", line):
            yield _HeadingSpan(number, 1, len(found[1]), found[2].strip())


def _underlined(lines: list[str]) -> Iterator[_HeadingSpan]:
    """The headings of reStructuredText, whose styles rank in the order in which they appear."""
    styles: dict[tuple[str, bool], int] = {}
    with_neighbours = zip(["", *lines], lines, lines[1:], strict=False)
    for number, (above, text, below) in enumerate(with_neighbours):
        is_title = text.strip() and not _ADORNMENT.fullmatch(text)
        if is_title and _ADORNMENT.fullmatch(below) and len(below) >= len(text.strip()):
            is_overlined = above == below
            if is_overlined or not above.strip():
                level = styles.setdefault((below[0], is_overlined), len(styles) + 1)
                first, length = (number - 1, 3) if is_overlined else (number, 2)
                yield _HeadingSpan(first, length, level, text.strip())
