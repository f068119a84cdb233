"""The part of a rules file that `export` writes, and `import` leaves out."""

import re

from gitmem.model.document import Document
from gitmem.model.markup import read_markup

BEGIN = "<!-- gitmem:begin -->"
END = "<!-- gitmem:end -->"
_MARKER = re.compile(rf"(?<![^\r\n\ufeff])({BEGIN}|{END})[ \t]*(?![^\r\n])")


class BrokenBlock(Exception):
    def __init__(self, line: int) -> None:
        super().__init__(f"gitmem's block needs one `{BEGIN}` line, and one `{END}` line after it")
        self.line = line


def find_block(document: Document) -> tuple[int, int] | None:
    """From the start of the first marker to the end of the second. Code only shows markers."""
    code = read_markup(document).code_blocks
    markers = [
        found
        for found in _MARKER.finditer(document.text)
        if not any(start <= found.start() < end for start, end in code)
    ]
    if not markers:
        return None
    if [found[1] for found in markers] != [BEGIN, END]:
        raise BrokenBlock(document.line_at(markers[-1].start()))
    return markers[0].start(), markers[1].end()
