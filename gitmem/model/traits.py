"""Guesses for ranking: a text's importance, and whether it asks a question or mentions a time.

None of this is written to the file, or shown as a field.
"""

import re
from typing import NamedTuple

from gitmem.model.ids import fold
from gitmem.model.vocabulary import DEFAULTS

ASKS, ENDS_ASKING, TELLS_WHEN = 1, 2, 4

_CHARACTERS_READ = 1000
_TIME_WORDS = frozenset(
    """yesterday today tomorrow tonight ago last next recently since week weeks weekend month months
    year years monday tuesday wednesday thursday friday saturday sunday january february march
    april june july august september october november december""".split()  # noqa: SIM905
)
_LASTING_TYPES = ("decision", "preference", "procedure", "goal")
_CUES = {
    2: "critical security vulnerability outage incident corrupts corruption irreversible danger",
    1: "must never always required important warning decided rule breaks breaking gotcha",
    -1: "maybe perhaps temporary scratch fyi trivial wip minor",
}
_CUE_WORDS = {points: frozenset(words.split()) for points, words in _CUES.items()}


class Traits(NamedTuple):
    importance: int
    flags: int


def traits_of(kind: str, title: str, body: str) -> Traits:
    start = f"{title} {body[:_CHARACTERS_READ]}".lower()
    words = set(re.findall("[a-z]+", start))
    bonus = sum(points for points, cue in _CUE_WORDS.items() if not cue.isdisjoint(words))
    if fold(kind) in _LASTING_TYPES:
        bonus += 1
    flags = ASKS if "?" in body else 0
    if body.endswith("?"):
        flags |= ENDS_ASKING
    if not _TIME_WORDS.isdisjoint(words) or re.search(r"\b(19|20)\d\d\b", start):
        flags |= TELLS_WHEN
    return Traits(int(DEFAULTS["importance"]) + bonus, flags)
