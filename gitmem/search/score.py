"""A memory's score for a query, kept part by part so that it can be explained."""

from dataclasses import dataclass
from math import prod

_DIGITS = 4


class Score:
    """The sum of the parts in `relevance`, times each multiplier in `lifts`."""

    def __init__(self, relevance: dict[str, float], lifts: dict[str, float]) -> None:
        self.relevance = relevance
        self.lifts = lifts

    @property
    def total(self) -> float:
        return round(sum(self.relevance.values()) * prod(self.lifts.values()), _DIGITS)

    @property
    def is_borrowed(self) -> bool:
        """Whether the memory matches only through its neighbours, by neither words nor meaning."""
        return not (self.relevance.get("words") or self.relevance.get("meaning"))


@dataclass(frozen=True)
class Explanation:
    """Score = sum of `relevance` × product of `lifts`. Parts with no effect are left out."""

    relevance: dict[str, float]
    lifts: dict[str, float]


def explanation_of(score: Score) -> Explanation:
    return Explanation(
        {name: round(value, _DIGITS) for name, value in score.relevance.items() if value},
        {name: round(value, _DIGITS) for name, value in score.lifts.items() if value != 1},
    )
