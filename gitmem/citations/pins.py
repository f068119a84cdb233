"""A pin: what a `sources` entry records of the code that it cites. It holds none of that code.

This is stored format. A field may be added, and readers pass over those that they do not know.
"""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from gitmem.code.digests import MARK_DIGITS, as_bytes, word_marks
from gitmem.code.lexing.languages import LANGUAGES, VERSION

KEYS = ("project", "commit", "symbol", "pin", "clues")
LINES, DEFINITION, SYMBOL, FILE = "lines", "definition", "symbol", "file"
"""What a pin is of. A `definition` is lines that were a whole symbol, decorators aside."""

_FEWEST_TELLING_TOKENS = 20
_IN_PIN = (
    "code",
    "tokens",
    "lines",
    "of",
    "pad",
    "depth",
    "copies",
    "twin",
    "seat",
    "apart",
    "abroad",
    "alike",
)
_IN_CLUES = ("blob", "text", "nth", "anchor", "at", "before", "after", "under", "words")


class UnreadablePin(Exception):
    pass


class Pin(NamedTuple):
    language: str
    project: str = ""
    commit: str = ""
    symbol: str = ""
    """The innermost definition that holds the code, with the names of those around it."""
    code: str = ""
    """The digest of the tokens."""
    tokens: int = 0
    lines: tuple[int, int] = (0, 0)
    of: str = LINES
    pad: tuple[int, int] = (0, 0)
    """How many cited lines lie above the first token, and below the last."""
    depth: int = 0
    copies: int = 0
    """How many other places in the project had the same tokens."""
    twin: tuple[int, int] = (1, 1)
    """Which it was of how many copies in the same file and symbol."""
    seat: tuple[int, int] = (0, 0)
    """If it had such copies, on which of the symbol's lines of code it began, and of how many."""
    apart: int = 0
    """1 if the file had as many symbols of that name as copies, with one in each."""
    abroad: int = 0
    """How many copies other files had, in a symbol of the same name."""
    alike: str = ""
    """With `b`, one of those had the same tokens before it; with `a`, after it. With `k`, a copy
    had both, in a symbol of another name, such as that method of another class."""
    blob: str = ""
    """The start of git's id for the whole file, with plain line ends."""
    text: str = ""
    """The digest of the cited lines as typed."""
    nth: tuple[int, int] = (1, 1)
    """Which they were of how many such runs of lines in the file."""
    anchor: str = ""
    """The mark of its rarest token, which is `at` tokens from its start."""
    at: int = 0
    before: str = ""
    after: str = ""
    under: str = ""
    """For short code, the mark of the head of the block that holds it."""
    words: str = ""
    """The marks of its rarest words, one after another."""

    @property
    def length(self) -> int:
        return self.lines[1] - self.lines[0] + 1

    @property
    def is_short(self) -> bool:
        return self.tokens < _FEWEST_TELLING_TOKENS

    @property
    def is_whole(self) -> bool:
        return self.of in (DEFINITION, SYMBOL)

    @property
    def is_bound(self) -> bool:
        """Whether the same tokens in another symbol would prove nothing."""
        return self.copies > 0 or (self.is_short and self.of == LINES)

    @property
    def rare_words(self) -> set[int]:
        return {int(one, 16) for one in re.findall(f"[0-9a-f]{{{MARK_DIGITS}}}", self.words)}

    @property
    def name_words(self) -> set[int]:
        """Words that any file that defines its symbol must hold."""
        return word_marks(as_bytes(leaf_of(self.symbol)))


def leaf_of(symbol: str) -> str:
    return symbol.rpartition(".")[2]


def keys_of(pin: Pin) -> dict[str, str]:
    """The keys of its entry. An empty one is not written."""

    def spelled(names: tuple[str, ...]) -> str:
        values = {name: getattr(pin, name) for name in names}
        return " ".join(
            f"{name}={'{},{}'.format(*value) if isinstance(value, tuple) else value}"
            for name, value in values.items()
            if value != Pin._field_defaults[name]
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
    for name, _, text in (field.partition("=") for field in fields):
        if name in _IN_PIN or name in _IN_CLUES:
            values[name] = _value(text, Pin._field_defaults[name])
    read = Pin(language, project, commit, symbol, **values)
    is_whole = version.isdecimal() and None not in read and read.code and read.blob
    is_hex = not (read.anchor or "").strip("0123456789abcdef")
    if not (is_whole and is_hex and 0 < read.lines[0] <= read.lines[1]):
        raise UnreadablePin("its pin is damaged")
    return read


def _value(text: str, default: object) -> object:
    if isinstance(default, tuple):
        pair = re.fullmatch(r"(-?\d{1,9}),(-?\d{1,9})", text)
        return pair and (int(pair[1]), int(pair[2]))
    if isinstance(default, int):
        return int(text) if re.fullmatch(r"-?\d{1,9}", text) else None
    return text if re.fullmatch(r"[0-9a-f]+|[bak]+|definition|symbol|file|lines", text) else None
