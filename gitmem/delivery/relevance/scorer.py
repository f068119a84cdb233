"""Weighs each candidate's signals, and chooses which to name and which to tell in full.

It is a logistic regression. `weights.json` has one for words alone and one for use with a model.
"""

import json
import os
from collections.abc import Sequence
from functools import cache
from math import exp, log
from typing import NamedTuple

from gitmem.delivery.relevance.signals import MEANING, Signals

WEIGHTS_FILE = os.path.join(os.path.dirname(__file__), "weights.json")

# The best few may be told at either depth. A few more are named, if they are as likely as that.
_BEST, MOST = 3, 5
_AHEAD_OF_OTHERS = 2.0
_A_RARE_NAME, _HALF = 0.95, 0.5

FOR_A_LINE = log(0.5)
"""Added to the log-odds from one line of a long prompt, which may be pasted and not typed."""


class Scorer(NamedTuple):
    """The weights, and the log-odds from which a memory is named and is told in full."""

    weights: dict[str, float]
    bias: float
    named_from: float
    full_from: float

    def log_odds(self, signals: Signals) -> float:
        return self.bias + sum([weight * signals[name] for name, weight in self.weights.items()])


class Verdict(NamedTuple):
    log_odds: float
    is_plausible: bool
    is_likely: bool

    @property
    def chance(self) -> float:
        return 1 / (1 + exp(-self.log_odds))


@cache
def scorers() -> dict[str, Scorer]:
    with open(WEIGHTS_FILE, encoding="utf-8") as file:
        return {name: Scorer(**values) for name, values in json.load(file).items()}


def scorer_for(signals: Signals) -> Scorer:
    return scorers()["meaning" if MEANING in signals else "words"]


def verdict_on(
    scorer: Scorer, log_odds: float, signals: Signals, quotes_error: bool, names_error: bool
) -> Verdict:
    """A memory that quotes a pasted error is told. One that has the error's name is at least named,
    as is one with a rare name that is most of the prompt.

    These are rules, since labelled sessions have too few such prompts to fit weights to.
    """
    is_looked_up = signals["best_word"] >= _A_RARE_NAME and signals["share_of_prompt"] >= _HALF
    if quotes_error:
        log_odds = max(log_odds, scorer.full_from) + _AHEAD_OF_OTHERS
    elif names_error or is_looked_up:
        log_odds = max(log_odds, scorer.named_from)
    return Verdict(log_odds, log_odds >= scorer.named_from, log_odds >= scorer.full_from)


def chosen(verdicts: Sequence[Verdict]) -> dict[int, bool]:
    """The places of the verdicts to tell, the best first, each with whether it is told in full."""
    plausible = [place for place, verdict in enumerate(verdicts) if verdict.is_plausible]
    plausible.sort(key=lambda place: -verdicts[place].log_odds)
    best = {place: verdicts[place].is_likely for place in plausible[:_BEST]}
    return best | {place: False for place in plausible[_BEST:MOST] if verdicts[place].is_likely}
