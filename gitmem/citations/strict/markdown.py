"""Markdown: only the wrapping of a paragraph is layout. Code, HTML and headers are text."""

import re

from gitmem.citations.strict.marks import Marks

_LEAD = r"[ \t>]*+(?:(?:[-+*]|\d+[.)])[ \t]++[ >]*+)*+"
_FOREIGN = re.compile(
    rf"""\A(?P<header>---|\+\+\+)\n.*?^(?P=header)$
    |^(?P<lead>{_LEAD})(?P<fence>(?P<sign>[`~])(?P=sign){{2,}}+)[^\n]*
      (?:.*?^(?=[ \t>]{{0,3}}+[`~]|(?P=lead)[`~])[ \t>]*+(?P=fence)(?P=sign)*[ \t]*$|.*)
    |<(?P<tag>pre|script|style|textarea|code)\b(?:.*?</(?P=tag)>|[^\n]*)
    |\$\$.*?\$\$|<!--.*?-->|\{{%-?\s*(?P<block>\w+).*?\{{%-?\s*end(?P=block)
    |^(?:[ ]{{4}}|[ ]*\t|{_LEAD}(?:[<|\#{{:]|(?<=[ ]{{5}})))[^\n]*""",
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)
_STRUCTURE = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        r"^[ \t]*(?:(?:[-+*>]|\d+[.)])(?:[ \t]+|$))+\S*",  # An item or a quotation.
        r"^[ \t]*(?:-{2,}|=|>|\#|\[.*\]:).*|^.*\|.*",  # What only its own line makes it.
        r"(?<!\S)\S++(?:(?:[ \t]{2,}|[^\S \n])\n?|(?<=\\)\n)",  # A wide space, or a hard break.
    )
]
_PARAGRAPH = re.compile(r"\S[ \t]*+\n[ \t]*+\n(?:[ \t]*+\n)*+(?=([ \t]*+\S+))")


def read(marks: Marks) -> None:
    text, done = marks.text, 0
    for found in _PARAGRAPH.finditer(text):
        marks.add(found.end(), "\n" + found[1])
    for foreign in (*_FOREIGN.finditer(text), None):
        start, end = foreign.span() if foreign else (len(text), len(text))
        for pattern in _STRUCTURE:
            for found in pattern.finditer(text, done, start):
                marks.add(found.start(), found[0])
        if foreign:
            marks.as_text(start, end)
        done = end
