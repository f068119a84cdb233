"""What could be typed next. It reads the line, as a half-typed link or header does not parse."""

import re
from collections.abc import Iterator

from gitmem.ide.completion.body import in_body
from gitmem.ide.completion.header import in_header, is_in_header
from gitmem.ide.completion.items import Item
from gitmem.ide.completion.links import links
from gitmem.ide.page import Page
from gitmem.ide.prose import follows_code, is_prose

_LONGEST_CONTEXT = 500

_WIKILINK = re.compile(r"\[\[([^\[\]|#]*)(?:#([^\[\]|]*))?$")
_DESTINATION = re.compile(r"\]\(([^\s()<>#:]*)(?:#([^\s()<>]*))?$")


def completions(page: Page, offset: int) -> Iterator[Item]:
    start = max(page.document.start_of_line(offset), offset - _LONGEST_CONTEXT)
    line = page.text[start:offset]
    link = _WIKILINK.search(line)
    if not page.memory:
        if link and _may_become_a_mention(page, start + link.start(), offset):
            yield from links(page, link, offset, wiki=True)
        return
    is_header, blocks = is_in_header(page.text, offset), page.memory.markup.code_blocks
    if not is_header and (line.count("`") % 2 or any(a < offset <= b for a, b in blocks)):
        return
    if link:
        yield from links(page, link, offset, wiki=True)
    elif is_header:
        yield from in_header(page, line, offset)
    elif destination := _DESTINATION.search(line):
        yield from links(page, destination, offset, wiki=False)
    else:
        yield from in_body(page, page.memory, line, offset)


def _may_become_a_mention(page: Page, opening: int, offset: int) -> bool:
    if page.text.startswith("[[ ", opening) or follows_code(page.text, opening):
        return False
    return is_prose(page.file, f"{page.text[:offset]}x]]{page.text[offset:]}", opening)
