"""Rates how much a word says, by how rare it is in its language. The counts are wordfreq's.

Importing wordfreq takes longer than a whole hook, so the little that is needed of it is kept
in the store's cache, in a small file for each language that has been met.
"""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache, lru_cache, partial

from gitmem.files import read_bytes, replace_file
from gitmem.index.cache import View
from gitmem.index.words import index_texts

ENGLISH = "en"

# On the Zipf scale, where 6 is once in a thousand words and each step down is ten times rarer.
_SAYS_NOTHING, _SAYS_MOST, _MARKS_A_LANGUAGE = 6.0, 4.0, 5.2
_FOREIGN_SHARE, _FEWEST_JUDGED, _WORDS_JUDGED = 0.4, 3, 200
_A_SIGN, _A_NUMBER, _TWO_CHARACTERS = 0.05, 0.5, 0.7


class Rarity(dict[str, float]):
    """For any word, a value from 0 (`the`) to 1 (`idempotent`).

    English always counts, as programmers mix it into any language.
    """

    __hash__, __eq__ = object.__hash__, object.__eq__  # type: ignore[assignment]

    def __init__(self, folder: str, language: str) -> None:
        self._english = _Table(folder, ENGLISH)
        self._own = self._english if language == ENGLISH else _Table(folder, language)

    def __missing__(self, word: str) -> float:
        if word.isdigit():
            rarity = _A_NUMBER if len(word) > 2 else _A_SIGN
        elif len(word) == 1 and (word.isascii() or not word.isalpha()):
            rarity = _A_SIGN
        elif " " in word:  # Two characters of a script without spaces, which may be one word.
            apart = sum(self[character] for character in word.split()) / 2
            rarity = _TWO_CHARACTERS * self._own.common.get(word, apart)
        else:
            rarity = min(self._english.common.get(word, 1), self._own.common.get(word, 1))
        self[word] = rarity
        return rarity

    def is_a_word(self, word: str) -> bool:
        """Whether people write this, as opposed to a typo, a name or jargon."""
        return self._english.has(word) or self._own.has(word)


def rarity_for(view: View, words: Sequence[str]) -> Rarity:
    """The rarities for a text with these words, in the language that it seems to be in."""
    folder = view.cache.folder + ".words"
    english = _rarity(folder, ENGLISH)
    judged = [word for word in words[:_WORDS_JUDGED] if word.isalpha()]
    unknown = sum(english[word] == 1 for word in judged)
    if len(judged) < _FEWEST_JUDGED or unknown <= _FOREIGN_SHARE * len(judged):
        return english
    distinct = set(judged)
    marks = {name: len(distinct.intersection(some)) for name, some in _markers(folder).items()}
    language = max(marks, key=lambda name: (marks[name], name == ENGLISH))
    return _rarity(folder, language)


_rarity = lru_cache(maxsize=8)(Rarity)


class _Table:
    def __init__(self, folder: str, language: str) -> None:
        *bands, (_, self._rare) = _kept(folder, language, partial(_bands_of, language))
        self.common: dict[str, float] = {}
        for rarity, band in bands:
            self.common |= dict.fromkeys(band.split(","), float(rarity))

    def has(self, word: str) -> bool:
        return word in self.common or f",{word}," in self._rare


@lru_cache(maxsize=2)
def _markers(folder: str) -> dict[str, list[str]]:
    return {name: words.split(",") for name, words in _kept(folder, "markers", _markers_of_all)}


def _kept(folder: str, name: str, make: Callable[[], list[str]]) -> list[list[str]]:
    """The two columns of a cached file, which is made again unless it ends with its own name."""
    path = os.path.join(folder, name)
    lines = []
    with suppress(OSError, UnicodeDecodeError):
        lines = (read_bytes(path) or b"").decode().split("\n")
    if lines[-1:] != [name]:
        lines = [*make(), name]
        with suppress(OSError):
            replace_file(path, "\n".join(lines).encode(), flush=False)
    return [line.split("\t") for line in lines[:-1]]


@cache
def _bands_of(language: str) -> list[str]:
    """A line for the words of each rarity, and last, one for all the rarer words."""
    bands: dict[float, list[str]] = {}
    for zipf, words in _by_frequency(language):
        rarity = (_SAYS_NOTHING - zipf) / (_SAYS_NOTHING - _SAYS_MOST)
        bands.setdefault(round(min(max(rarity, 0), 1), 2), []).extend(_as_indexed(words))
    # Two words may be indexed alike, such as `à` and `a`. The commoner comes later, and wins.
    rare, *common = (f"{one}\t,{','.join(bands[one])}," for one in sorted(bands, reverse=True))
    return [*common, rare]


@cache
def _markers_of_all() -> list[str]:
    """A line for each language, with its commonest words."""
    import wordfreq

    lines = []
    for language in sorted(wordfreq.available_languages("small")):
        common = (words for zipf, words in _by_frequency(language) if zipf >= _MARKS_A_LANGUAGE)
        lines.append(f"{language}\t{','.join(w for words in common for w in _as_indexed(words))}")
    return lines


def _by_frequency(language: str) -> Iterable[tuple[float, list[str]]]:
    import wordfreq

    # Unlike `get_frequency_list`, this keeps no list in memory.
    bands = wordfreq.read_cBpack(wordfreq.available_languages("small")[language])
    return ((wordfreq.cB_to_zipf(-place), words) for place, words in enumerate(bands) if words)


def _as_indexed(words: list[str]) -> list[str]:
    plain = (word if word.isascii() else index_texts(word)[0] for word in words)
    return [word for word in plain if word and "," not in word]
