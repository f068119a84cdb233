"""Splits a query into tokens, and quotes values and names so the engine cannot misread them."""

import math
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from gitmem.errors import InvalidInput

_TOKEN = re.compile(
    r"""(?P<space>(?:[\s\ufeff]|//[^\r\n]*|/\*.*?\*/)+)
    |(?P<string>'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")
    |(?P<quoted>`[^`]+`)
    |(?P<number>[0-9]+(?:\.[0-9]+)?(?:[eE]-?[0-9]+)?)
    |(?P<word>[^\W\d]\w*)
    |(?P<parameter>\$\w+)
    |(?P<sign>!=|(?!/\*)[-+*/%^=<>~|&!:;,.()\[\]{}])""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "\\": "\\", "'": "'", '"': '"'}
_UNCLOSED = {"'": "string", '"': "string", "`": "name in backticks", "/": "comment"}
_LARGEST_INTEGER = 2**63 - 1


class BadQuery(InvalidInput):
    code = "query-invalid"


class Token(NamedTuple):
    kind: str
    text: str
    offset: int
    is_spaced: bool

    @property
    def key(self) -> str:
        """The text in upper case if this is punctuation or a bare ASCII word, or else empty."""
        return self.text.upper() if self.kind in ("word", "sign") and self.text.isascii() else ""


def tokens_of(query: str) -> Iterator[Token]:
    offset, is_spaced = 0, False
    while offset < len(query):
        found = _TOKEN.match(query, offset)
        if found is None:
            character, place = query[offset], place_of(query, offset)
            if character in _UNCLOSED:
                raise BadQuery(f"the {_UNCLOSED[character]} at {place} is empty or never closed")
            hint = "Put text in straight quotes, and an unusual name in `backticks`."
            raise BadQuery(f"{character!r} at {place} has no meaning in Cypher", hint)
        if found.lastgroup != "space":
            yield Token(found.lastgroup or "", found[0], offset, is_spaced)
        offset, is_spaced = found.end(), found.lastgroup == "space"


def place_of(query: str, offset: int) -> str:
    line, column = query.count("\n", 0, offset) + 1, offset - query.rfind("\n", 0, offset)
    return f"line {line}, column {column}" if "\n" in query.strip() else f"column {column}"


def string_value(token: str) -> str:
    r"""The text of a string token. An unknown escape, such as `\d`, keeps its backslash."""

    def unescaped(found: re.Match[str]) -> str:
        return chr(int(found[1], 16)) if found[1] else _ESCAPES.get(found[2], found[0])

    return re.sub(r"(?s)\\(?:u([0-9a-fA-F]{4})|(.))", unescaped, token[1:-1])


def literal(value: object, depth: int = 0) -> str:
    match value:
        case str():
            return "'" + _encodable(value).replace("\\", "\\\\").replace("'", "\\'") + "'"
        case None | bool():
            return "NULL" if value is None else str(value).upper()
        case int() | float() if abs(value) <= _LARGEST_INTEGER and math.isfinite(value):
            number = repr(value).replace("e+", "e")
            return f"({number})" if value < 0 else number
        case list() | tuple() if depth < 8:
            return f"[{', '.join(literal(item, depth + 1) for item in value)}]"
        case Mapping() if value and depth < 8:
            pairs = (f"{name(str(key))}: {literal(one, depth + 1)}" for key, one in value.items())
            return f"{{{', '.join(pairs)}}}"
    hint = "A parameter is text, a 64-bit number, a truth value, null, or a list or map of those."
    raise BadQuery(f"a {type(value).__name__} like this cannot be a parameter", hint)


def name(text: str) -> str:
    """Put a name in backticks, where no word is a keyword."""
    if not text or "`" in text:
        raise BadQuery(f"{text!r} cannot be a name")
    return f"`{_encodable(text)}`"


def _encodable(text: str) -> str:
    if re.search(r"[\x00\ud800-\udfff]", text):
        raise BadQuery("the query holds a NUL, or bytes that are not UTF-8")
    return text
