"""The delivery fee of a slot."""

from enum import Enum


class PriceBand(Enum):
    QUIET = 199
    STANDARD = 399
    PEAK = 599

    @classmethod
    def for_fill(cls, mean_fill):
        return cls.QUIET if mean_fill < 0.5 else cls.PEAK if mean_fill > 0.85 else cls.STANDARD
