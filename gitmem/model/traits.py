"""What ranking guesses from a memory's text. None of it is written, or shown as a field."""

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
    cues = sum(points for points, cue in _CUE_WORDS.items() if not cue.isdisjoint(words))
    tells_when = not _TIME_WORDS.isdisjoint(words) or re.search(r"\b(19|20)\d\d\b", start)
    return Traits(
        int(DEFAULTS["importance"]) + cues + (fold(kind) in _LASTING_TYPES),
        ASKS * ("?" in body) + ENDS_ASKING * body.endswith("?") + TELLS_WHEN * bool(tells_when),
    )
