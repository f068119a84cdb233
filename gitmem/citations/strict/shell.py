"""sh and bash: spacing and comments are layout on a plain line. Any other line is text."""

import re

from gitmem.citations.strict.marks import Marks

_SAFE = r"""[^\s'"`\\$<\#]|<(?!<)|(?<=[\w/.])\#|\$(?:\{[\w\#@:/%.*-]*+\}|(?![{'"\[]))"""
_PLAIN_LINE = re.compile(
    rf"""(?:[ \t]|{_SAFE}|'[^']*+'|"(?:[^"`\\$]|\$\{{\w+\}}|\$(?![({{\[]))*+")*+
    (?P<comment>(?<!\S)\#.*)?""",
    re.VERBOSE | re.ASCII,
)
# A line whose quotes all close, even those within `"$(...)"`.
_CLOSED_LINE = re.compile(
    r"""(?:[^'"`\\\#$]|\\.?|(?<=[^\s;&|()])\#|\$(?!')|'[^']*+'|`[^`]*+`
    |"(?:[^"`\\$]|\\.|\$\((?:[^()"']|"[^"]*+"|'[^']*+')*+\)|\$\{[^}"]*+\}|\$(?![({]))*+")*+
    (?:\#.*)?""",
    re.VERBOSE,
)
# Within a pattern or a subscript, spaces part no words.
_KEEPS_SPACES = re.compile(r"[?*+@!]\(|=~|[\w(]\[|\]\+?=")
_HERE_DOCUMENT = re.compile(r"""(?<!<)<<(?!<)(-?)\s*(?:\\|(['"]))?(\w*)(?(2)\2)(?![^\s;|&)>])""")


def read(marks: Marks) -> None:
    offset, ending, is_continued = 0, None, False
    for line in marks.lines:
        plain = None if ending or is_continued else _PLAIN_LINE.fullmatch(line)
        if plain is None or line.count("(") != line.count(")") or _KEEPS_SPACES.search(line):
            marks.as_text(offset, offset)
        elif plain["comment"]:
            marks.comment(offset + plain.start("comment"), offset + len(line))
        if ending:
            ending = None if ending.fullmatch(line) else ending
        elif plain is None:
            opened = _HERE_DOCUMENT.findall(line)
            is_known = len(opened) == len(re.findall(r"(?<!<)<<(?!<)", line)) <= 1
            if not (is_known and _CLOSED_LINE.fullmatch(line)) or _opens_expansion(line):
                marks.give_up(offset)
                return
            for dash, _, word in opened:
                ending = re.compile((r"\t*" if dash else "") + word)
        is_continued = line.endswith("\\")
        offset += len(line) + 1


def _opens_expansion(line: str) -> bool:
    return re.search(r"\$\{[^}]*$", line) is not None
