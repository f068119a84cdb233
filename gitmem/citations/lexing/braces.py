"""Splits into tokens the languages in which line ends and indentation rarely change the meaning."""

import re
from functools import cache
from typing import NamedTuple

from gitmem.citations.lexing.brackets import Brackets
from gitmem.citations.lexing.tokens import END, LETTER, LONE_COMMA, Tokens, unquoted

_SLASHES = r"//[^\n]*+|/\*.*?\*/"
_DOUBLE, _SINGLE = (rf"{q}(?:[^{q}\\\n]++|\\.)*+{q}" for q in "\"'")
_LONG_DOUBLE, _LONG_SINGLE = (rf"{q}(?:[^{q}\\]++|\\.)*+{q}" for q in "\"'")
_TRIPLE = r'""".*?"""+|' + r"'''.*?'''+"
_CHARACTER = r"'(?:[^'\\\n]|\\.[^'\n]{0,8})'"
_OPERATOR = r"::|->|=>|\+\+|--|&&|\|\||\.\.\.?|<-|[-+*/%&|^=!<:]="
_KEYWORDS = ("return", "let", "in", "match", "for", "mut", "break")
_CARRY_ON = re.compile(r"\s*(?:[.?:)\]{]|&&|\|\||else\b|catch\b|finally\b)")


class _Dialect(NamedTuple):
    strings: str
    comments: str = _SLASHES
    word: str = f"{LETTER}++"
    quotes_alike: bool = False
    lines_end_statements: bool = False
    has_directives: bool = False
    has_tuples: bool = False
    has_arms: bool = False


DIALECTS = {
    "c": _Dialect(
        rf'(?:u8|[uUL])?R"(?P<tag>\w*)\(.*?\)(?P=tag)"|{_DOUBLE}|{_CHARACTER}', has_directives=True
    ),
    "java": _Dialect(rf'""".*?"""|@"(?:[^"]|"")*+"|{_DOUBLE}|{_CHARACTER}'),
    "go": _Dialect(rf"`[^`]*+`|{_DOUBLE}|{_CHARACTER}", lines_end_statements=True),
    "kotlin": _Dialect(f"{_TRIPLE}|{_DOUBLE}|{_SINGLE}", lines_end_statements=True),
    "dart": _Dialect(f"{_TRIPLE}|{_DOUBLE}|{_SINGLE}", quotes_alike=True, has_tuples=True),
    "rust": _Dialect(
        rf'[bc]?r(?P<tag>\#*)".*?"(?P=tag)|{_LONG_DOUBLE}|{_CHARACTER}',
        has_tuples=True,
        has_arms=True,
    ),
    "php": _Dialect(
        rf"""<<<['"]?(?P<tag>\w+).*?\n\s*(?P=tag)|{_LONG_DOUBLE}|{_LONG_SINGLE}""",
        rf"{_SLASHES}|\#(?!\[)[^\n]*+",
        quotes_alike=True,
    ),
    # `a.b` is one word and `a .b` two, as they select different things.
    "css": _Dialect(
        rf"url\([^'\"()]*+\)|{_DOUBLE}|{_SINGLE}",
        r"/\*.*?\*/|(?<!\S)//[^\n]*+",
        rf"(?:{LETTER}|[-.\#%&$@])++",
        quotes_alike=True,
    ),
    "sql": _Dialect(r"""(?:'[^']*+')++|"[^"]*+\"""", r"--[^\n]*+|/\*.*?\*/"),
    "lua": _Dialect(
        rf"\[(?P<tag>=*)\[.*?\](?P=tag)\]|{_DOUBLE}|{_SINGLE}",
        r"--\[=*\[.*?\]=*\]|--[^\n]*+",
        quotes_alike=True,
    ),
    "toml": _Dialect(rf"{_TRIPLE}|{_DOUBLE}|'[^'\n]*+'", r"\#[^\n]*+", quotes_alike=True),
}


def tokens_of(text: str, language: str) -> Tokens:
    dialect, tokens = DIALECTS[language], Tokens()
    texts, line, in_directive = tokens.texts, 1, False
    for found in _pattern(language).finditer(text + "\n"):
        gap, string, plain = found.group("gap", "string", "plain")
        if "\n" in gap:
            if in_directive and re.search(r"(?<!\\)\n", gap):
                in_directive = False
                tokens.add(END, line)
            elif dialect.lines_end_statements and _ends_statement(tokens, text, found.end("gap")):
                tokens.add(END, line)
            line += gap.count("\n")
        if string:
            joins = dialect.has_directives and string[0] == '"' == tokens.at(len(texts) - 1)[0]
            tokens.add_string(_content(string, dialect), line, joins=joins)
            line += string.count("\n")
        elif plain:
            if dialect.has_directives:
                in_directive |= plain == "#"
                if plain == "(" and gap and texts[-3:-1] == ["#", "define"]:
                    tokens.add(" ", line)  # `#define A (x)` takes no argument.
            tokens.broken |= plain in ('"', "/*")
            tokens.add(END if plain == ";" and dialect.lines_end_statements else plain, line)
    _tidy(tokens, dialect)
    return tokens.compact()


@cache
def _pattern(language: str) -> re.Pattern[str]:
    dialect = DIALECTS[language]
    return re.compile(
        rf"(?P<gap>(?:\s++|\\\n|{dialect.comments})*+)"
        rf"(?:(?P<string>{dialect.strings})|(?P<plain>{dialect.word}|/\*|{_OPERATOR}|.)|\Z)",
        re.DOTALL | re.ASCII,
    )


def _content(string: str, dialect: _Dialect) -> str:
    """A string's token text: without double quotes, or single ones that mean the same."""
    if string[0] not in "\"'" or string[:3] in ('"""', "'''"):
        return string
    if dialect.quotes_alike and not re.search(r"[\\$]", content := unquoted(string[1:-1])):
        return content
    return string[1:-1] if string[0] == '"' else f"\\{string}"


def _ends_statement(tokens: Tokens, text: str, following: int) -> bool:
    last = tokens.at(len(tokens.texts) - 1)
    is_complete = last in (")", "]", "}", "++", "--") or last[0] in '"_' or last[0].isalnum()
    return is_complete and not _CARRY_ON.match(text, following)


def _tidy(tokens: Tokens, dialect: _Dialect) -> None:
    """Drop commas and braces that are layout. Macros and `#if` may leave brackets unpaired."""
    texts, brackets = tokens.texts, Brackets(tokens)
    for opener, closer in brackets.closers.items():
        if texts[closer - 1] == END and dialect.lines_end_statements:
            texts[closer - 1] = ""
        elif texts[closer - 1] == ",":
            callee = tokens.at(opener - 1)
            is_name = callee.isidentifier() and callee not in _KEYWORDS
            is_call = is_name or callee in ("!", ">", ")")
            is_tuple = dialect.has_tuples and texts[opener] == "(" and not is_call
            is_lone = is_tuple and "," not in brackets.outermost(opener, closer - 1)
            texts[closer - 1] = LONE_COMMA if is_lone else ""
        if dialect.has_arms and texts[opener] == "{":
            _drop_body_braces(brackets, opener, closer)
    if dialect.has_arms:  # Formatters add and remove these around match arms and `where`.
        for position, text in enumerate(texts):
            if text == "," and (tokens.at(position - 1) == "}" or tokens.at(position + 1) in "{>"):
                texts[position] = ""


def _drop_body_braces(brackets: Brackets, opener: int, closer: int) -> None:
    """Drop the braces that rustfmt puts around the one long expression of an arm or closure."""
    tokens = brackets.tokens
    left, right = tokens.at(opener - 1), tokens.at(closer + 1)
    is_body = left == "=>" or (left in ("|", "||") and right in (")", ",", ";"))
    if is_body and closer > opener + 1 and ";" not in brackets.outermost(opener, closer):
        brackets.drop_pair(opener, closer)
        if left == "=>" and right != ",":
            tokens.texts[closer] = ","
