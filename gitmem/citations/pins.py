"""A pin: what a `sources` entry records of the code that it cites. It holds none of that code.

This is stored format. A field may be added, and readers pass over those that they do not know.
"""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from gitmem.citations.digests import CHECKSUM_DIGITS, as_bytes, word_checksums
from gitmem.citations.lexing.languages import LANGUAGES, VERSION

KEYS = ("project", "commit", "symbol", "pin", "clues")
LINES, DEFINITION, SYMBOL, FILE = "lines", "definition", "symbol", "file"
"""The kinds of pin. A `definition` cites by line numbers a whole symbol, decorators aside."""

_FEWEST_TELLING_TOKENS = 20
_ABOUT_COPIES = ("copies", "twin", "seat", "apart", "abroad", "alike")
_IN_PIN = (
    "code",
    "strict",
    "fringe",
    "tokens",
    "lines",
    "of",
    "parts",
    "pad",
    "depth",
    *_ABOUT_COPIES,
)
_IN_CLUES = ("blob", "text", "nth", "anchor", "at", "before", "after", "under", "words")
# The field of `Pin` for each stored key that has another name there.
_FIELDS = {
    "code": "digest",
    "tokens": "token_count",
    "of": "kind",
    "twin": "nth_copy",
    "seat": "line_in_scope",
    "apart": "one_per_symbol",
    "abroad": "copies_elsewhere",
    "alike": "shared_sides",
    "text": "text_digest",
    "nth": "nth_as_typed",
    "at": "anchor_offset",
    "under": "block_head",
}


class UnreadablePin(Exception):
    pass


class Pin(NamedTuple):
    language: str
    project: str = ""
    commit: str = ""
    symbol: str = ""
    """The innermost definition that holds the code, with the names of those around it."""
    digest: str = ""
    token_count: int = 0
    lines: tuple[int, int] = (0, 0)
    kind: str = LINES
    pad: tuple[int, int] = (0, 0)
    """How many cited lines lie above the first token, and below the last."""
    depth: int = 0
    copies: int = 0
    """How many other places in the project had the same tokens."""
    nth_copy: tuple[int, int] = (1, 1)
    """Which copy it was, and of how many, in the same file and symbol."""
    line_in_scope: tuple[int, int] = (0, 0)
    """If it had such copies: its line, counting only its scope's code lines, and their total."""
    one_per_symbol: int = 0
    """1 if the file had as many symbols of that name as copies, with one in each."""
    copies_elsewhere: int = 0
    """How many copies other files had, in a symbol of the same name."""
    shared_sides: str = ""
    """Has `b` if a copy in a symbol of that name had the same tokens before it, `a` if after,
    and `k` if a copy had both in a symbol of another name, such as another class's method."""
    blob: str = ""
    """The start of git's id for the whole file, with plain line ends."""
    text_digest: str = ""
    """The digest of the cited lines as typed, where `digest` is of their tokens."""
    nth_as_typed: tuple[int, int] = (1, 1)
    """Which occurrence of exactly those lines it was, and of how many, in the file."""
    anchor: str = ""
    """The checksum of its rarest token, which is `anchor_offset` tokens from its start."""
    anchor_offset: int = 0
    before: str = ""
    after: str = ""
    block_head: str = ""
    """If `is_tied_to_symbol`, the checksum of the enclosing block's head, such as `if ready:`."""
    words: str = ""
    """The checksums of its rarest words, one after another."""
    strict: str = ""
    """The digest of what `digest` leaves out and is not surely layout. Old pins have none."""
    fringe: str = ""
    """For a symbol, the digest of the directives above it, and of lines that it runs on to."""
    parts: int = 1
    """How many definitions the symbol has, as a property with a setter has two."""

    @property
    def length(self) -> int:
        return self.lines[1] - self.lines[0] + 1

    @property
    def is_short(self) -> bool:
        return self.token_count < _FEWEST_TELLING_TOKENS

    @property
    def is_whole_symbol(self) -> bool:
        return self.kind in (DEFINITION, SYMBOL)

    @property
    def is_tied_to_symbol(self) -> bool:
        """Whether only a match in the pinned symbol counts, as the code is short or has copies."""
        return self.copies > 0 or (self.is_short and self.kind == LINES)

    @property
    def rare_words(self) -> set[int]:
        return {int(one, 16) for one in re.findall(f"[0-9a-f]{{{CHECKSUM_DIGITS}}}", self.words)}

    @property
    def name_words(self) -> set[int]:
        """Words that any file that defines its symbol must hold."""
        return word_checksums(as_bytes(leaf_of(self.symbol)))


def leaf_of(symbol: str) -> str:
    return symbol.rpartition(".")[2]


def is_same_code(one: Pin, other: Pin) -> bool:
    """Whether two pins are of the same code, wherever it stood."""
    if one.strict and other.strict:
        is_exact = (one.strict, one.fringe) == (other.strict, other.fringe)
    else:
        is_exact = (one.text_digest or one.blob) == (other.text_digest or other.blob)
    return is_exact and (one.language, one.digest) == (other.language, other.digest)


def keys_of(pin: Pin) -> dict[str, str]:
    """A pin as the keys of a `sources` entry. Fields that have their default are left out."""

    def spelled(keys: tuple[str, ...]) -> str:
        names = {key: _FIELDS.get(key, key) for key in keys}
        return " ".join(
            f"{key}={'{},{}'.format(*value) if isinstance(value, tuple) else value}"
            for key, name in names.items()
            if (value := getattr(pin, name)) != Pin._field_defaults[name]
        )

    tokeniser = f"{pin.language}/{VERSION}"
    values = pin.project, pin.commit, pin.symbol, f"{tokeniser} {spelled(_IN_PIN)}"
    return dict(zip(KEYS, (*values, spelled(_IN_CLUES)), strict=True))


def pin_of(entry: Mapping[str, Any]) -> Pin:
    project, commit, symbol, pin, clues = (str(entry.get(key, "")).strip() for key in KEYS)
    tokeniser, *fields = f"{pin} {clues}".split() or [""]
    language, _, version = tokeniser.partition("/")
    if version.isdecimal() and (language not in LANGUAGES or version != str(VERSION)):
        raise UnreadablePin("it was pinned by a newer gitmem")
    values: dict[str, Any] = {}
    for key, _, text in (field.partition("=") for field in fields):
        if key in _IN_PIN or key in _IN_CLUES:
            name = _FIELDS.get(key, key)
            values[name] = _value(text, Pin._field_defaults[name])
    read = Pin(language, project, commit, symbol, **values)
    is_complete = version.isdecimal() and None not in read and read.digest and read.blob
    is_hex = not (read.anchor or "").strip("0123456789abcdef")
    if not (is_complete and is_hex and 0 < read.lines[0] <= read.lines[1]):
        raise UnreadablePin("its pin is damaged")
    return read


def _value(text: str, default: object) -> object:
    if isinstance(default, tuple):
        pair = re.fullmatch(r"(-?\d{1,9}),(-?\d{1,9})", text)
        return pair and (int(pair[1]), int(pair[2]))
    if isinstance(default, int):
        return int(text) if re.fullmatch(r"-?\d{1,9}", text) else None
    return text if re.fullmatch(r"[0-9a-f]+|[bak]+|definition|symbol|file|lines", text) else None
