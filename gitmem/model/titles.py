"""Tells the `#` heading that is a note's title from one that only begins a section."""

import re

from gitmem.model.document import Document
from gitmem.model.markup import Markup

_LONGEST_LEAD = 8000
_MOST_LETTERS = 12
_MOST_LINES = 10
"""More lines of quotations or wikilinks than this are the note itself."""
# What people put above a title: comments, badges, banners, breadcrumbs, tags and properties.
_HIDDEN = r"(?s)<!--.*?-->|%%.*?%%|\{\{.*?\}\}|\{%.*?%\}|<(p|div|a|picture|style)\b.*?</\1>"
_DECORATION = (
    r"(?m)^[ \t]*(?:>|import |export |(?:- )?[\w-]+::|\**[\w-]+\**:[* ]|\[[^\[\]\n]+\]: |:::).*"
    r"|<[^<>]*>|\[\[[^\[\]]*\]\]|#[\w/-]+"
    r"|\[(?:[^\[\]]|\[[^\[\]]*\])*\](?:\([^()]*\)|\[[^\[\]]*\])"
)
_CONTENT = r"(?m)^[ \t]*(?:[-*+] |\d+\. |```|~~~|\||\$\$)|\w[.!?。！？]"
_ONLY_WORDS = r"^[^\W_][\w ,'’，、]*$"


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
    # A mark stays for each decoration: a few words beside one are its label, and alone are text.
    rest = re.sub(_DECORATION, "\0", re.sub(_HIDDEN, "\0", lead))
    is_content = (
        re.search(f"{_CONTENT}|{_ONLY_WORDS}", rest)
        or sum(map(str.isalpha, rest)) > _MOST_LETTERS
        or len(re.findall(r"(?m)^[ \t]*(?:>|!?\[\[)", lead)) > _MOST_LINES
    )
    return "" if is_content else first.text
