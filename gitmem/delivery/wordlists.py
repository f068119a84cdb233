"""Rates how much a word says about a prompt's subject.

`chatter.txt` lists generic programming words, and `common.txt` everyday English words.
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
    # A lone letter or pictograph says little, unlike a character of a script without spaces.
    is_lone_sign = len(word) == 1 and (word.isascii() or not word.isalpha())
    if is_lone_sign or stem in _stems_in("chatter.txt"):
        return CHATTER
    return COMMON if stem in _stems_in("common.txt") else SPECIFIC


@cache
def _stems_in(name: str) -> frozenset[str]:
    with open(os.path.join(os.path.dirname(__file__), name), encoding="utf-8") as file:
        return frozenset(stems(file.read()))
