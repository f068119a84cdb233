"""C, C++, Go, Java and Rust: directives, odd literals, and spacing that parts two tokens."""

import re
from functools import cache

from gitmem.citations.lexing.braces import DIALECTS
from gitmem.citations.strict.macros import Macros
from gitmem.citations.strict.marks import Marks

# Signs that touch, a string's prefix or suffix, a fraction, and a last comma that ends no line.
_JOINED = (
    r"""(?:(?!/[/*]|\.\d)[-+*/%&|^<>=!?:.\#]){2,}|\w++(?=["'])|(?<=")\w++"""
    r"|(?:\d\w*+)?\.\d\w*+(?:(?<=[eEpP])[-+]\w++)?|\d\w*+(?:\.\w*+|(?<=[eEpP])[-+]\w++)"
    r"|,\ *[)\]}]"
)
_MARKED = {
    "c": r"\\\n",
    "go": r"(?<=[\w)\]])[ \t]*\n\s*\{",  # A block, where the same line would make a literal.
    "java": "(?!)",
    # The commas that keep a block from its neighbours or make a tuple of one; lifetimes;
    # and a block that may be an operand, not a closure's body.
    "rust": r",\s*\{|\},(?=\s*[-(\[*&|<])|(?<!\w)(?<!\w[!>])\((?=(?:[^(),]|\([^()]*\))*+,\s*\))"
    r"|'\w+|(?<=\s)\|\|?\s*\{",
}
# What makes the rest of a file unsure, and then what is not in the language itself.
_UNREADABLE = {
    "c": r"""R"\w*[^\w\s()\\"][^\s()\\"]*\(|//[^\n]*\\[ \t]*\n"""
    r"|\?\?[=/'()!<>-]|\S\\\n\S",  # Trigraphs and joined lines are replaced before all else.
    "java": r"\\u+00(?i:0[ad]|2[27af]|5c)",
}
_AS_TEXT = {
    "c": r"(?m)^(?:[ \t]|/\*.*?\*/)*+(?:\#|%:|(?:export\s+)?import\b)(?:.*\\\n)*.*",
    "go": r"""(?s:\A.*\bimport\s*\(?\s*"C")|//\s*(?i:(?:unordered\ )?output):(?:.*\n\s*//)*"""
    r"|//\s*\+build.*\n",  # It acts only before a blank line.
}
_SHOWS_DOCS = re.compile(
    r"\b(?:clap|structopt|argh|displaydoc|schemars|utoipa|pyo3)\b"
    r"|derive\([^)]*\b(?:Parser|Args|Subcommand|ValueEnum|JsonSchema|ToSchema)\b"
)
_FENCE = re.compile(r"```|~~~")
_INDENTED_CODE = re.compile(r"(?m)^\s*(?://[/!]|\*)(?: {5}|\s?\t)")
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
            if language == "rust" and piece.startswith(("///", "//!", "/**", "/*!")):
                fences = len(_FENCE.findall(piece))
                in_fence ^= fences % 2 == 1
                if in_fence or fences or shows_docs or _INDENTED_CODE.search(piece):
                    marks.add_lines(start, piece.rstrip().split("\n"))  # A test, or help.
            if language == "rust" and piece.startswith("/*") and "/*" in piece[2:]:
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
