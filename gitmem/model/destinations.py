"""The destination of a markdown or HTML link: where it is written, and the link that it makes."""

import re
from urllib.parse import unquote

from gitmem.model.document import Document
from gitmem.model.links import WrittenLink

URL = re.compile(r"[a-z][a-z0-9+.-]*:|//|www\.|\{[{%]", re.IGNORECASE)
_DESTINATION = r"\s*(?:<(?P<angled>[^<>\n]*)>|(?P<bare>(?:\\.|[^\s()\\]|\([^\s()]*\))+))"
INLINE = re.compile(r"\]\(" + _DESTINATION)
DEFINITION = re.compile(r"^[ \t>*+-]*\[(?P<label>[^\[\]]+)\]:" + _DESTINATION, re.MULTILINE)
# Only one that names a file: a site's own addresses mean nothing here.
IN_HTML = re.compile(
    r"""\b(?:href|src)=["'](?P<bare>[^"'#?<>\n]{1,500}\.\w{1,5}(?:[#?][^"'<>\n]*)?)["']"""
)


def markdown_link(
    document: Document, rel: str, text: str, written: re.Match[str] | None, base: int, start: int
) -> WrittenLink:
    """The link to `text` that begins at `start`. That, and `written`, count from `base`."""
    path, _, anchor = text.partition("#")
    name = unquote(path.partition("?")[0]).strip()
    first = last = start
    if written:
        group = "bare" if written["bare"] else "angled"
        first = written.start(group)
        last = first + len(re.split("[#?]", written[group])[0])
    line = document.line_at(base + start)
    return WrittenLink(rel, text, name, unquote(anchor), False, line, base + first, base + last)
