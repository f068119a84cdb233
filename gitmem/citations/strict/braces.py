"""C, C++, Go, Java and Rust: directives, odd literals, and spacing that parts two tokens."""

import re
from functools import cache

from gitmem.citations.lexing.braces import DIALECTS
from gitmem.citations.strict.macros import Macros
from gitmem.citations.strict.marks import Marks

# Long operators, a string's prefix or suffix, a fraction, and the comma of `(a,)` or `a, {`.
_JOINED = (
    r"""<<=?|>>>?=?|\#\#|->\*|<=>|&\^=?|\.\.=|\w++(?=["'])|(?<=")\w++"""
    r"|(?:\d\w*+)?\.\d\w*+(?:(?<=[eEpP])[-+]\w++)?|\d\w*+(?:\.\w*+|(?<=[eEpP])[-+]\w++)|,\ *\)"
)
_MARKED = {
    "c": r"""\\\n|\#\s*include\s*<[^>\n]*>""",
    "go": r"(?<=[\w)\]])[ \t]*\n\s*\{",  # A block, where the same line would make a literal.
    "java": "(?!)",
    "rust": r",\ *\{|'\w+",
}
# What makes the rest of a file unsure, and then what makes the text before it foreign.
_UNREADABLE = {
    "c": r"""R"\w*[^\w\s()\\"][^\s()\\"]*\(|//[^\n]*\\[ \t]*\n""",
    "java": r"\\u+00(?i:0[ad]|2[27af]|5c)",
}
_AS_TEXT = {
    "go": r"""(?s:\A.*\bimport\s*\(?\s*"C")|//\s*(?i:(?:unordered\ )?output):(?:.*\n\s*//)*""",
}
_SHOWS_DOCS = re.compile(
    r"\b(?:clap|structopt|argh|displaydoc|schemars|utoipa|pyo3)\b"
    r"|derive\([^)]*\b(?:Parser|Args|Subcommand|ValueEnum|JsonSchema|ToSchema)\b"
)
_OPEN_ESCAPE = re.compile(r"""\\(?:x\w+|\d{1,2})"\Z""")


def read(marks: Marks, language: str) -> None:
    text, in_fence = marks.text, False
    if language in _UNREADABLE and (odd := re.search(_UNREADABLE[language], text)):
        marks.give_up(odd.start())
    for foreign in re.finditer(_AS_TEXT[language], text) if language in _AS_TEXT else ():
        marks.as_text(*foreign.span())
    shows_docs = language == "rust" and _SHOWS_DOCS.search(text)
    macros, quoted_until = Macros(text, language), 0
    for found in _pattern(language).finditer(text):
        piece, start = found[0], found.start()
        if found["comment"]:
            marks.comment(*found.span())
            if language == "rust" and piece.startswith(("///", "//!")):
                in_fence ^= "```" in piece
                if in_fence or shows_docs:  # A test, or the program's help.
                    marks.add(start, piece.rstrip())
            elif language == "rust" and piece.startswith("/*") and "/*" in piece[2:]:
                marks.give_up(start)
        elif found["string"]:
            if piece.startswith('"""') and '\\"' in piece:
                marks.give_up(start)
            elif language == "c" and _OPEN_ESCAPE.search(piece):  # `"\x1" "a"` is not `"\x1a"`.
                marks.add(start, piece)
        elif piece in ("'", '"'):
            marks.doubt(start)
        elif start < quoted_until:
            continue
        elif found["marked"]:
            marks.add(start, piece)
        else:
            for offset, run in macros.arguments_after(found):
                marks.add_lines(offset, run.split("\n"))
                quoted_until = offset + len(run)


@cache
def _pattern(language: str) -> re.Pattern[str]:
    dialect = DIALECTS[language]
    return re.compile(
        rf"(?P<comment>{dialect.comments})|(?P<string>{dialect.strings})"
        rf"""|(?P<marked>{_MARKED[language]}|{_JOINED})|\w++|['"]""",
        re.DOTALL | re.ASCII,
    )
