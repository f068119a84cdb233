"""Tells the `#` heading that is a note's title from one that only begins a section."""

import re

from gitmem.model.document import Document
from gitmem.model.markup import Markup

_LONGEST_LEAD = 8000
_MOST_LETTERS = 12
# What people put above a title: comments, badges, banners, breadcrumbs, tags and properties.
_HIDDEN = r"(?s)<!--.*?-->|%%.*?%%|\{\{.*?\}\}|\{%.*?%\}|<(p|div|a|picture|style)\b.*?</\1>"
_DECORATION = (
    r"(?m)^[ \t]*(?:>|import |export |(?:- )?[\w-]+::|\**[\w-]+\**:[* ]|\[[^\[\]\n]+\]: |:::).*"
    r"|<[^<>]*>|\[\[[^\[\]]*\]\]|#[\w/-]+"
    r"|\[(?:[^\[\]]|\[[^\[\]]*\])*\](?:\([^()]*\)|\[[^\[\]]*\])"
)
_CONTENT = r"(?m)^[ \t]*(?:[-*+] |\d+\. |```|~~~)|\w[.!?。！？]"


def opening_heading(document: Document, markup: Markup) -> str:
    """The first heading, if it is of level one and no content comes before it."""
    first = next((one for one in markup.headings if one.text), None)
    if first is None or first.level != 1:
        return ""
    start = document.start_of_line(first.start)
    lead = document.text[document.body_start : start].replace("\r", "\n").strip()
    if not lead:
        return first.text
    if len(lead) > _LONGEST_LEAD:
        return ""
    rest = re.sub(_DECORATION, "", re.sub(_HIDDEN, "", lead))
    is_content = re.search(_CONTENT, rest) or sum(map(str.isalpha, rest)) > _MOST_LETTERS
    return "" if is_content else first.text
