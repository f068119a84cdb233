"""The part of a rules file that `export` writes, and `import` leaves out."""

import re

from gitmem.exchange.records import Damage
from gitmem.model.document import Document
from gitmem.model.markup import read_markup

BEGIN = "<!-- gitmem:begin -->"
END = "<!-- gitmem:end -->"
_MARKER = re.compile(rf"(?<![^\r\n\ufeff])({BEGIN}|{END})[ \t]*(?![^\r\n])")


def find_block(document: Document) -> tuple[int, int] | None:
    """The block's start and end, markers included. Markers in code blocks do not count."""
    code = read_markup(document).code_blocks
    markers = [
        found
        for found in _MARKER.finditer(document.text)
        if not any(start <= found.start() < end for start, end in code)
    ]
    if not markers:
        return None
    if [found[1] for found in markers] != [BEGIN, END]:
        message = f"gitmem's block needs one `{BEGIN}` line, and one `{END}` line after it"
        raise Damage(message, document.line_at(markers[-1].start()))
    return markers[0].start(), markers[1].end()
