"""Cuts text into words, the same way for memories, queries and snippets.

In scripts without spaces, like Chinese, each character is a word; queries match adjacent pairs.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from gitmem.model.ids import normalized

_LONGEST_WORD = 64
_LONGEST_REMEMBERED_CHUNK = 60
_MOST_PARTS_WITH_DIGITS = 4
_UNSPACED = (
    *((0x0E00, 0x0EFF), (0x1000, 0x109F), (0x1100, 0x11FF), (0x1780, 0x17FF), (0x3005, 0x3007)),
    *((0x3040, 0x31FF), (0x3400, 0x9FFF), (0xAC00, 0xD7FF), (0xF900, 0xFAFF), (0xFF66, 0xFF9F)),
    (0x20000, 0x323AF),
)
# Latin, Greek and Cyrillic accents, Hebrew and Arabic vowel points, and invisible joiners.
_OPTIONAL_MARKS = (
    r"[\u00ad\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f\u0670\u200c\u200d\ufe00-\ufe0f]"
)
# These patterns match a text's shape: `A` capital, `a` other letter, `0` digit, `m` mark,
# `c` character of an unspaced script, `e` pictograph.
_WORD = re.compile(r"[ce]m*|[Aa](?:\+\+|#)(?![Aa0])|[Aa0][Aa0m]*(?:'[Aa][Aam]*)*")
_PART = r"(?:Am*)+(?:a(?![am])|(?![am]))|A?[am]+|0+"


class Word(NamedTuple):
    start: int
    end: int
    text: str
    parts: tuple[str, ...]
    """The words within an identifier, or either side of an apostrophe."""
    unspaced: bool


class _Shapes(dict[int, str]):
    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)
        if category[0] == "M" or character in "\u00ad\u200c\u200d\uff9e\uff9f":
            shape = "m"
        elif category[0] == "L" and any(low <= code <= high for low, high in _UNSPACED):
            shape = "c"
        elif category[0] in "LN":
            shape = "0" if category[0] == "N" else "A" if category == "Lu" else "a"
        elif category == "So" and code >= 0x2600:
            shape = "e"
        else:
            shape = {"'": "'", "’": "'", "+": "+", "#": "#"}.get(character, " ")
        self[code] = shape
        return shape


_SHAPES = _Shapes()


def words_in(text: str) -> Iterator[Word]:
    shape = text.translate(_SHAPES)
    for found in _WORD.finditer(shape):
        start, end = found.span()
        written = text[start:end]
        if written.isascii() and written.isalpha() and written[1:].islower():
            yield Word(start, end, written[:_LONGEST_WORD].lower(), (), False)
        elif word := _folded(written):
            yield Word(start, end, word, _parts(written, found[0]), found[0][0] == "c")


def is_unspaced(word: str) -> bool:
    """Whether a word is a character of a script without spaces."""
    return word[:1].translate(_SHAPES) == "c"


def index_texts(text: str) -> list[str]:
    """A text's words in order, then the parts of each identifier, as texts to index."""
    composed = text if text.isascii() else normalized("NFC", text)
    chunks = [
        _remembered_chunk(chunk) if len(chunk) <= _LONGEST_REMEMBERED_CHUNK else _chunk(chunk)
        for chunk in composed.split()
    ]
    in_order = " ".join([words for words, _ in chunks if words])
    return [in_order, *(identifier for _, parts in chunks for identifier in parts)]


def _chunk(chunk: str) -> tuple[str, tuple[str, ...]]:
    words = list(words_in(chunk))
    parts = tuple(" ".join(word.parts) for word in words if word.parts)
    return " ".join(word.text for word in words), parts


_remembered_chunk = lru_cache(maxsize=1 << 17)(_chunk)


def _folded(word: str) -> str:
    if not word.isascii():
        apart = unicodedata.normalize(
            "NFKD", word[: 4 * _LONGEST_WORD].replace("’", "'")
        ).casefold()
        word = unicodedata.normalize("NFC", re.sub(_OPTIONAL_MARKS, "", apart)).replace(" ", "")
    return word.lower()[:_LONGEST_WORD]


def _parts(word: str, shape: str) -> tuple[str, ...]:
    if (not shape[1:].strip("am") and shape[0] != "0") or len(word) > _LONGEST_WORD:
        return ()
    parts = [_folded(word[found.start() : found.end()]) for found in re.finditer(_PART, shape)]
    if "'" in shape:
        # Index `application` from `l'application`, but not the `t` of `don't`.
        return (parts[-1],) if len(parts[-1]) > 2 else ()
    is_hash = "0" in shape and len(parts) > _MOST_PARTS_WITH_DIGITS and "Aa" not in shape
    return tuple(filter(None, parts)) if len(parts) > 1 and not is_hash else ()
