"""Completions. They match the line's text, as a half-typed link or header does not parse."""

import re
from collections.abc import Iterator

from gitmem.frontends.editor.completion.body import in_body
from gitmem.frontends.editor.completion.header import in_header, is_in_header
from gitmem.frontends.editor.completion.items import Suggestion
from gitmem.frontends.editor.completion.links import links
from gitmem.frontends.editor.open_file import OpenFile
from gitmem.frontends.editor.prose import follows_code, is_prose

_LONGEST_CONTEXT = 500

_WIKILINK = re.compile(r"\[\[([^\[\]|#]*)(?:#([^\[\]|]*))?$")
_DESTINATION = re.compile(r"\]\(([^\s()<>#:]*)(?:#([^\s()<>]*))?$")


def completions(doc: OpenFile, offset: int) -> Iterator[Suggestion]:
    start = max(doc.document.start_of_line(offset), offset - _LONGEST_CONTEXT)
    line = doc.text[start:offset]
    link = _WIKILINK.search(line)
    if not doc.memory:
        if link and _may_become_a_mention(doc, start + link.start(), offset):
            yield from links(doc, link, offset, wiki=True)
        return
    is_header, blocks = is_in_header(doc.text, offset), doc.memory.markup.code_blocks
    if not is_header and (line.count("`") % 2 or any(a < offset <= b for a, b in blocks)):
        return
    if link:
        yield from links(doc, link, offset, wiki=True)
    elif is_header:
        yield from in_header(doc, line, offset)
    elif destination := _DESTINATION.search(line):
        yield from links(doc, destination, offset, wiki=False)
    else:
        yield from in_body(doc, doc.memory, line, offset)


def _may_become_a_mention(doc: OpenFile, opening: int, offset: int) -> bool:
    if doc.text.startswith("[[ ", opening) or follows_code(doc.text, opening):
        return False
    return is_prose(doc.file, f"{doc.text[:offset]}x]]{doc.text[offset:]}", opening)
