"""How retrievable a memory is: 1 when it was just changed or used, and halving as time passes."""

from typing import NamedTuple

DAY = 86_400
FADED_BELOW = 0.25

_HALF_LIFE_DAYS = {"episodic": 30, "semantic": 180, "procedural": 365}
_LONGER_PER_USE = 0.5
_KEPT_PER_IRRELEVANT = 0.7


class Use(NamedTuple):
    """What one clone knows of a memory's use."""

    deliveries: int = 0
    confirmed: int = 0
    irrelevant: int = 0
    """How often it was called irrelevant since it was last confirmed."""
    last: int = 0


def retrievability(tier: str, class_: str, touched: int, use: Use, now: int) -> float:
    """A memory's score from 0 to 1.

    `touched` is when it last changed or, if that is later, when it reached this clone.
    """
    if tier == "core":
        return 1.0
    days = max(now - max(touched, use.last), 0) // DAY
    half_life = _HALF_LIFE_DAYS[class_] * (1 + _LONGER_PER_USE * use.confirmed)
    return float(0.5 ** (days / half_life) * _KEPT_PER_IRRELEVANT**use.irrelevant)


def is_faded(tier: str, class_: str, touched: int, use: Use, now: int) -> bool:
    return tier == "working" and retrievability(tier, class_, touched, use, now) < FADED_BELOW
