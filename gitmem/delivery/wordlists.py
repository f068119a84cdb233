"""How much a word tells about what a prompt is about.

`chatter.txt` has the words of any talk about code, and `common.txt` those of everyday English.
Both are model-written. Every other word is specific.
"""

import os
from functools import cache

from gitmem.index.query import STOP_WORDS
from gitmem.index.text import stems

CHATTER, COMMON, SPECIFIC = 0.15, 0.45, 1.0


def worth_of(word: str) -> float:
    if word in STOP_WORDS:
        return 0
    if word.isdigit():
        return COMMON if len(word) > 2 else CHATTER
    (stem,) = stems(word)
    if stem in _stems_in("chatter.txt") or (len(word) == 1 and _says_little(word)):
        return CHATTER
    return COMMON if stem in _stems_in("common.txt") else SPECIFIC


def _says_little(character: str) -> bool:
    """A letter or a pictograph, unlike a character of a script without spaces."""
    return character.isascii() or not character.isalpha()


@cache
def _stems_in(name: str) -> frozenset[str]:
    with open(os.path.join(os.path.dirname(__file__), name), encoding="utf-8") as file:
        return frozenset(stems(file.read()))
