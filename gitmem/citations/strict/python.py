"""Python: directives, code in docstrings, strings that are taken for docstrings, odd f-strings."""

import re
from inspect import cleandoc

from gitmem.citations.lexing.python import STRING
from gitmem.citations.strict.marks import Marks

_PIECE = re.compile(rf"\#\ ///\ \w+(?:\n\#[^\n]*)*|\#[^\n]*+|{STRING}", re.DOTALL)
_PREFIX = re.compile(r"(?<!\w)[rbuft]{1,2}\Z", re.IGNORECASE)
# Fields with no braces of their own, and whose quotes close within the string.
_PLAIN_FIELDS = re.compile(
    r"""(?:[^{}]++|\{\{|\}\}
    |\{(?:[^{}'":\#]++|'[^'{}]*+'|"[^"{}]*+")*+(?::(?:[^{}]++|\{[^{}]*+\})*+)?\})*+""",
    re.VERBOSE,
)
_ENDS_STATEMENT = re.compile(r"[ \t]*+(?:[#;\n]|\Z)")
_OPEN_ESCAPE = re.compile(r"\\[0-7]{1,2}\Z")
_GOES_ON = re.compile(r"""[\s\\]*+[a-zA-Z]{0,2}["'][0-7]""")
HOLDS_CODE = re.compile(r">>>|```|::[ \t]*\n|\.\. code")
_NO_FIELD = re.compile(r"^[ \t]*\( *\w+ *\) *:", re.MULTILINE)  # `(a): int` records no annotation.
_PARSES_DOCSTRINGS = re.compile(r"__doc__|import (?:ply|sly)\b|from (?:ply|sly)\b")


def read(marks: Marks) -> None:
    text, depth, done = marks.text, 0, 0
    all_matter = _PARSES_DOCSTRINGS.search(text) is not None
    for found in _NO_FIELD.finditer(text):
        marks.add(found.start(), "():")
    for found in _PIECE.finditer(text):
        piece, (start, end) = found[0], found.span()
        code, done = text[done:start], end
        depth = max(depth + sum(map(code.count, "([{")) - sum(map(code.count, ")]}")), 0)
        if piece.startswith("# /// "):  # A script's own dependencies.
            marks.as_text(start, end)
        elif piece[0] == "#":
            marks.comment(start, end)
        else:
            prefixed = _PREFIX.search(code, max(len(code) - 2, 0))
            prefix = prefixed[0].lower() if prefixed else ""
            kind = prefix.strip("ru")
            content = piece[3:-3] if piece[:3] in ('"""', "'''") else piece[1:-1]
            if kind in ("f", "t") and not _PLAIN_FIELDS.fullmatch(content):
                marks.doubt(start)
            if "r" not in prefix and _OPEN_ESCAPE.search(content) and _GOES_ON.match(text, end):
                marks.add(start, content[-3:])  # `"\1" "1"` is not `"\11"`.
            if depth or not _may_start_statement(code[: len(code) - len(prefix)], start):
                continue
            if kind or not _ENDS_STATEMENT.match(text, end):  # As in `"a  b".split()`.
                marks.add_lines(start, f"{kind}:{content}".split("\n"))
            elif all_matter or HOLDS_CODE.search(content):
                _add_docstring(marks, start, content)


def _may_start_statement(code_before: str, offset: int) -> bool:
    code = code_before.rstrip(" \t\f")
    is_first = not code and offset <= len(code_before) + 2
    return is_first or (code.endswith(("\n", ";", ":")) and not code.endswith("\\\n"))


def _add_docstring(marks: Marks, start: int, content: str) -> None:
    """Mark its lines as `help` shows them: formatters alter only its margin and its ends."""
    lines = [line.rstrip() for line in cleandoc(content).strip().split("\n")]
    marks.add_lines(start + len(content) - len(content.lstrip()) + 3, lines)
