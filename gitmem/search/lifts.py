"""Multipliers for importance, recency, use and tier. Together they only settle close calls."""

from math import log2

from gitmem.index.catalogue import Row
from gitmem.index.fading import Fading
from gitmem.model.fading import DAY
from gitmem.model.vocabulary import DEFAULTS

_PER_IMPORTANCE = 0.025
_WHEN_NEW, _RECENCY_HALF_LIFE_DAYS = 0.08, 180
_PER_DOUBLING_OF_USE, _MOST_FOR_USE = 0.05, 1.15
_PER_IRRELEVANT, _LEAST_FOR_USE = 0.85, 0.5
_TIERS = {"core": 1.1, "working": 1.0, "archival": 0.95}


def lifts_of(row: Row, fading: Fading, now: int) -> dict[str, float]:
    use = fading.use(row)
    for_use = min(1 + _PER_DOUBLING_OF_USE * log2(1 + use.confirmed), _MOST_FOR_USE)
    # An adopted folder's notes all changed on one day, and differ only in when they were made.
    newness = (_newness(now - row.updated) + _newness(now - row.created)) / 2
    return {
        "importance": 1 + _PER_IMPORTANCE * (row.salience - int(DEFAULTS["importance"])),
        "recency": 1 + _WHEN_NEW * newness,
        "use": max(for_use * _PER_IRRELEVANT**use.irrelevant, _LEAST_FOR_USE),
        "tier": _TIERS["archival" if fading.is_faded(row) else row.tier],
    }


def _newness(seconds: int) -> float:
    return float(0.5 ** (max(seconds, 0) // DAY / _RECENCY_HALF_LIFE_DAYS))
