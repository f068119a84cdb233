"""YAML: each line's true depth and exact value. A value that runs on is text."""

import re

from gitmem.citations.strict.marks import Marks

_QUOTED = r""""(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+'"""
_LINE = re.compile(
    rf"""(?P<lead>\ *+(?:-(?:\ ++|$))*+)
    (?:(?P<key>{_QUOTED}|[\w./$<][^:\#]*+):(?:\ ++|$))?
    (?P<value>{_QUOTED}|[^'"]*?|.*?)\ *+(?P<comment>(?<![^\ ])\#[^'"]*|^\ *\#.*)?""",
    re.VERBOSE,
)
_OPENS_QUOTE = re.compile(r"""(?:[!&]\S*\s+)*(?=["'])""")
_BLOCK_HEADER = re.compile(r"(?<!\S)[|>][-+\d]*$")
_WHOLE_QUOTED = re.compile(_QUOTED, re.DOTALL)
_PLAIN_QUOTES = re.compile(r"""'([^'"\\]*)'""")


def read(marks: Marks) -> None:
    lines, number, offset = marks.lines, 0, 0
    columns: list[int] = []
    while number < len(lines):
        line, rest = lines[number], []
        if line.lstrip().startswith("#"):
            marks.comment(offset + line.index("#"), offset + len(line))
        elif line.strip() and (found := _LINE.fullmatch(line)):
            starts = [dash.start() for dash in re.finditer("-", found["lead"])]
            for column in (*starts, found.end("lead")):
                columns = [*(one for one in columns if one < column), column]
            key, value = (_requoted(found[name] or "") for name in ("key", "value"))
            marks.add(offset, f"{len(columns)} {len(starts)} {key}:{value}")
            if found["comment"]:
                marks.comment(offset + found.start("comment"), offset + len(line))
            if value and value != "---":
                owner = found.end("lead") if key else [found.end("lead") - 1, *starts][-1]
                rest = _continuation(lines, number + 1, owner, value)
                marks.add_lines(offset + len(line) + 1, rest)
                header = _BLOCK_HEADER.search(value)
                if header and not any(lines[number + 1 + len(rest) :]):
                    _note_ending(marks, header[0])
            if quote := _OPENS_QUOTE.match(marks.text, offset + found.start("value")):
                _add_quoted(marks, quote.end())
        offset += sum(len(one) + 1 for one in lines[number : number + 1 + len(rest)])
        number += 1 + len(rest)


def _continuation(lines: list[str], start: int, owner: int, value: str) -> list[str]:
    """The lines that carry a value on, without their margin. `owner` is its key's column."""
    is_plain = not re.search(r"""["'\[{|>&!?]|: """, value)
    end = start
    for number in range(start, len(lines)):
        content = lines[number].lstrip(" ")
        is_comment = is_plain and content.startswith("#")
        if content and not is_comment and len(lines[number]) - len(content) <= owner:
            break
        if (content and not is_comment) or (value[0] in "|>" and "+" in value):
            end = number + 1
    rest = lines[start:end]
    margin = next((line[: -len(line.lstrip(" "))] for line in rest if line.strip()), "")
    if re.search(r"[|>][-+]?\d", value):  # The header says how wide the margin is.
        margin = " " * owner
    return [line.strip(" ") if is_plain else line.removeprefix(margin) for line in rest]


def _note_ending(marks: Marks, header: str) -> None:
    """A block that ends the file holds its last line end: with `+` all of them, with `-` none."""
    count = len(marks.text) - len(marks.text.rstrip("\n"))
    if "-" not in header and (count == 0 or (count > 1 and "+" in header)):
        marks.ending = str(count)


def _add_quoted(marks: Marks, start: int) -> None:
    """Quoted text may run on at any indentation."""
    quoted = _WHOLE_QUOTED.match(marks.text, start)
    if quoted is None:
        marks.give_up(start)
    elif "\n" in quoted[0]:
        marks.as_text(*quoted.span())


def _requoted(text: str) -> str:
    return f'"{text[1:-1]}"' if _PLAIN_QUOTES.fullmatch(text) else text
