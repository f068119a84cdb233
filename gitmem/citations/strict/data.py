"""JSON, TOML and CSS."""

import re

from gitmem.citations.strict.marks import Marks

_DOUBLE, _SINGLE = (rf"{q}(?:[^{q}\\\n]++|\\.)*+{q}" for q in "\"'")
_IN_JSON = re.compile(
    rf"""(?P<comment>//[^\n]*+|/\*.*?\*/)|{_DOUBLE}|(?:true|false|null|-?\d++)(?![\w.])
    |(?P<marked>{_SINGLE}|,(?=\s*[\]}}])|[^\s\[\]{{}}:,"/]++|[/"])""",
    re.DOTALL | re.VERBOSE | re.ASCII,
)
_IN_TOML = re.compile(
    rf"""(?P<comment>\#[^\n]*+)|"{{3}}(?:[^\\]|\\.)*?"{{3,5}}|'{{3}}.*?'{{3,5}}|{_DOUBLE}|'[^'\n]*+'
    |[^\s"'\#=,\[\]{{}}]++|[\[\]]|,(?=\s*\}})""",
    re.DOTALL | re.VERBOSE,
)
_HEADER = re.compile(rf"\[(?:{_DOUBLE}|'[^'\n]*+'|[^#\n])*+")
_IN_CSS = re.compile(
    rf"""(?P<comment>/\*.*?\*/)
    |(?P<verbatim>(?:--[^\s:;{{}}(),]*+\s*:|@charset)(?:{_DOUBLE}|{_SINGLE}|/\*.*?\*/
      |\{{[^{{}}]*+\}}|[^;}}])*+)
    |(?P<property>[\w-]++)(?=\s*:[^{{}};"']*+(?:[;}}]|{_DOUBLE}\s*[;}}]))\s*:
    |>=|[{{}};,>]
    |(?:(?i:url)\([^'"()]*+\)|{_DOUBLE}|{_SINGLE}|\\(?:[\da-fA-F]{{1,6}}\s?|.)
      |/\*.*?\*/(?=[^\s{{}};,>])|/(?!\*)|[^\s{{}};,>/])++|\S""",
    re.DOTALL | re.VERBOSE | re.ASCII,
)
_PLAIN_QUOTES = re.compile(r"""^([^'"]*)'([^'"\\]*)'""")


def read_json(marks: Marks) -> None:
    """Mark what is the same only to JavaScript: `1.0`, bare keys, single quotes, a last comma."""
    for found in _IN_JSON.finditer(marks.text):
        if found["comment"]:
            marks.comment(*found.span())
        elif found["marked"]:
            marks.add(found.start(), found[0])


def read_toml(marks: Marks) -> None:
    """Mark table headers, and line ends outside arrays, as well as all but plain values."""
    text, depth, done = marks.text, 0, 0
    for found in _IN_TOML.finditer(text):
        piece, start = found[0], found.start()
        if not (depth or found["comment"]) and (not done or "\n" in text[done:start]):
            marks.add(start, header[0].rstrip() if (header := _HEADER.match(text, start)) else "\n")
        depth, done = max(depth + (piece == "[") - (piece == "]"), 0), found.end()
        if found["comment"]:
            marks.comment(*found.span())
        elif piece[:3] in ('"""', "'''"):
            marks.as_text(*found.span())
            if '\\"' in piece:
                marks.give_up(start)
        elif "\\" in piece or (piece[0] not in "\"'[]" and not piece.isalnum()):
            marks.add(start, piece)


def read_css(marks: Marks) -> None:
    """Mark each word, as a space in a selector or a value has a meaning.

    Scripts read a custom property as it was typed, and browsers `@charset`.
    """
    text = marks.text
    for found in _IN_CSS.finditer(text):
        if found["comment"]:
            marks.comment(*found.span())
        elif found["verbatim"]:
            marks.add_lines(found.start(), found[0].split("\n"))
        elif found["property"]:
            marks.add(found.start(), found["property"] + ":")
        else:
            marks.add_lines(found.start(), _PLAIN_QUOTES.sub(r'\1"\2"', found[0]).split("\n"))
