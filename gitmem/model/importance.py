"""How much a memory matters, guessed from its text where its header does not say.

The guess only lifts or lowers a rank. It is never written, nor shown as the memory's importance.
"""

import re

from gitmem.model.ids import fold
from gitmem.model.vocabulary import DEFAULTS

_CHARACTERS_READ = 1000
_LASTING_TYPES = ("decision", "preference", "procedure", "goal")
_CUES = {
    2: "critical security vulnerability outage incident corrupts corruption irreversible danger",
    1: "must never always required important warning decided rule breaks breaking gotcha",
    -1: "maybe perhaps temporary scratch fyi trivial wip minor",
}
_CUE_WORDS = {points: frozenset(words.split()) for points, words in _CUES.items()}


def estimated_importance(kind: str, title: str, body: str) -> int:
    words = set(re.findall("[a-z]+", f"{title} {body[:_CHARACTERS_READ]}".lower()))
    cues = sum(points for points, cue in _CUE_WORDS.items() if not cue.isdisjoint(words))
    return int(DEFAULTS["importance"]) + cues + (fold(kind) in _LASTING_TYPES)
