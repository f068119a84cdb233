"""A score, part by part."""

from dataclasses import dataclass
from math import prod

_DIGITS = 4


class Score:
    """The sum of the `relevance`, times each of the `lifts`."""

    def __init__(self, relevance: dict[str, float], lifts: dict[str, float]) -> None:
        self.relevance = relevance
        self.lifts = lifts

    @property
    def total(self) -> float:
        return round(sum(self.relevance.values()) * prod(self.lifts.values()), _DIGITS)

    @property
    def is_borrowed(self) -> bool:
        """Whether only the memories around it match."""
        return not (self.relevance.get("words") or self.relevance.get("meaning"))

    def keep_below(self, ceiling: float) -> None:
        if self.total >= ceiling > 0:
            self.lifts["cap"] = 0.99 * ceiling / self.total


@dataclass(frozen=True)
class Explanation:
    """The score is the sum of `relevance` times the product of `lifts`. Idle parts are left out."""

    relevance: dict[str, float]
    lifts: dict[str, float]


def explanation_of(score: Score) -> Explanation:
    return Explanation(
        {name: round(value, _DIGITS) for name, value in score.relevance.items() if value},
        {name: round(value, _DIGITS) for name, value in score.lifts.items() if value != 1},
    )
