"""Rewrites a query from an allow-list, so that the engine never sees the text that was typed.

Each word becomes a read-only keyword, an allowed function, or a name in backticks. Strings are
escaped afresh, and comments are dropped. So no query can reach the engine's other features.
"""

from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from itertools import pairwise
from typing import NamedTuple

from gitmem.errors import InvalidInput
from gitmem.graph.cypher.tokens import (
    BadQuery,
    Token,
    literal,
    name,
    place_of,
    string_value,
    tokens_of,
)
from gitmem.graph.cypher.vocabulary import FUNCTIONS, KEYWORDS, OPENINGS, REFUSED, SYNONYMS

_LONGEST_QUERY = 100_000
_DEEPEST = 40
_EXAMPLE = "Try: MATCH (m:Memory) RETURN m.id, m.title"
_PATH_KINDS = ("ALL", "SHORTEST", "TRAIL", "ACYCLIC")
_NO_TOKEN = Token("", "", 0, False)


class Refused(InvalidInput):
    code = "query-refused"

    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause}, and a query may only read the graph")
        self.hint = (
            "Use MATCH, WHERE, WITH, UNWIND, RETURN and UNION. `gitmem edit` changes memories."
        )


class Statement(NamedTuple):
    """A rewritten query. `columns` has the column names as typed, or is None for `RETURN *`."""

    text: str
    columns: list[str] | None
    places: list[tuple[int, int]]
    """For each token, its offset in `text` and in the query."""


def statement_of(query: str, parameters: Mapping[str, object], most_rows: int = 0) -> Statement:
    """Rewrite a query, adding `most_rows` as its limit where that keeps its meaning."""
    tokens = _one_statement(query)
    pieces, places, length = [], [], 0
    around = zip([_NO_TOKEN, *tokens], tokens, [*tokens[1:], _NO_TOKEN], strict=False)
    lengths = set(_path_lengths(tokens))
    for before, token, after in around:
        # A space keeps a parameter's literal from fusing with its neighbours.
        space = " " if token.is_spaced or "parameter" in (before.kind, token.kind) else ""
        pieces.append(space + _spelt(before, token, after, parameters))
        if token in lengths and after.key not in _PATH_KINDS:
            pieces[-1] += " TRAIL "  # In Cypher a path uses no edge twice; the engine must be told.
        places.append((length + len(space), token.offset))
        length += len(pieces[-1])
    outer = list(_outermost(query, tokens))
    keys = [key for _, key in outer]
    if most_rows and "RETURN" in keys and "UNION" not in keys:
        if "LIMIT" not in keys[keys.index("RETURN") :]:
            pieces.append(f" LIMIT {most_rows}")
        elif keys[-2] == "LIMIT" and pieces[-1].strip().isdigit():
            pieces[-1] = f" {min(float(pieces[-1]), most_rows):.0f}"
    return Statement("".join(pieces), _columns(query, tokens, outer), places)


def _one_statement(query: str) -> list[Token]:
    if len(query) > _LONGEST_QUERY:
        raise BadQuery(f"the query is over {_LONGEST_QUERY:,} characters")
    tokens = list(tokens_of(query))
    while tokens and tokens[-1].key == ";":
        tokens.pop()
    if not tokens:
        raise BadQuery("the query is empty", _EXAMPLE)
    if any(token.key == ";" for token in tokens):
        raise Refused("there are several statements")
    first = tokens[0]
    if first.key in REFUSED:
        raise Refused(f"{first.key} would {REFUSED[first.key]}")
    if first.key not in OPENINGS:
        raise Refused(f"'{first.text[:40]}' does not start a read")
    return tokens


def _spelt(before: Token, token: Token, after: Token, parameters: Mapping[str, object]) -> str:
    match token.kind:
        case "string":
            return literal(string_value(token.text))
        case "parameter" if token.text[1:] in parameters:
            return literal(parameters[token.text[1:]])
        case "parameter":
            raise BadQuery(f"{token.text} has no value", f"Give it: --param {token.text[1:]}=VALUE")
        case "word" | "quoted":
            return _word(before, token, after)
    return "<>" if token.text == "!=" else token.text


def _word(before: Token, token: Token, after: Token) -> str:
    text, key = token.text.strip("`"), token.key
    is_name = before.key == "." or after.key == ":"
    if key in KEYWORDS and not is_name:
        return token.text
    is_name |= before.key in (":", "|", "(", "[", ",", "AS") or after.key in (".", ",", ")")
    if key in REFUSED and not is_name and (after is not _NO_TOKEN):
        raise Refused(f"{key} would {REFUSED[key]}")
    if after.key != "(":
        return name(text)
    if (function := SYNONYMS.get(key, key)) not in FUNCTIONS:
        close = get_close_matches(text.upper(), sorted(FUNCTIONS | KEYWORDS), 1, 0.75)
        listed = "`gitmem query --schema` lists the functions."
        hint = f"Did you mean {close[0]}?" if close else listed
        raise BadQuery(f"'{text}' is not a keyword or function that a query may use", hint)
    return function


def _path_lengths(tokens: Sequence[Token]) -> Iterator[Token]:
    """The `*` token of each variable-length edge, as in `-[name:label*1..3]`."""
    is_in_head = False
    for before, token in pairwise(tokens):
        if is_in_head and token.key == "*":
            yield token
        is_label = token.kind in ("word", "quoted") or token.key in (":", "|")
        is_in_head = (before.key, token.key) == ("-", "[") or (is_in_head and is_label)


def _outermost(query: str, tokens: Sequence[Token]) -> Iterator[tuple[int, str]]:
    """The position and key of each token outside brackets."""
    depth = 0
    for position, token in enumerate(tokens):
        if token.key in (")", "]", "}"):
            depth -= 1
        if not depth:
            yield position, "" if tokens[position - 1].key == "." and position else token.key
        if token.key in ("(", "[", "{"):
            depth += 1
        if depth > _DEEPEST:
            raise BadQuery(f"the brackets at {place_of(query, token.offset)} nest too deeply")


def _columns(query: str, tokens: Sequence[Token], outer: list[tuple[int, str]]) -> list[str] | None:
    """The names of the columns of the first RETURN, or None if they cannot be told."""
    columns, start = [], None
    for position, key in [*outer, (len(tokens), "UNION")]:
        if start is None:
            start = position + 1 if key == "RETURN" else None
        elif key == "DISTINCT" and position == start:
            start += 1
        elif key in (",", "ORDER", "SKIP", "LIMIT", "UNION"):
            item = tokens[start:position]
            if not item or item[-1].key == "*":
                return None
            is_renamed = len(item) > 2 and item[-2].key == "AS"
            written = query[item[0].offset : item[-1].offset + len(item[-1].text)]
            columns.append(item[-1].text.strip("`") if is_renamed else " ".join(written.split()))
            if key != ",":
                return columns
            start = position + 1
    return None
