"""Finds the amounts in a clause, however they are spelled."""

import re
from collections.abc import Sequence
from typing import TypeAlias

Amounts: TypeAlias = dict[str, set[float]]
"""By the kind of their unit, which is "" for a count."""

_ONES = "zero one two three four five six seven eight nine ten eleven twelve"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SPELLED = {
    **{word: number for number, word in enumerate(_ONES.split())},
    **{word: 10 * number for number, word in enumerate(_TENS.split(), start=2)},
    "fifteen": 15,
    "once": 1,
    "twice": 2,
}
_DAY = 86_400_000
# Each unit's spellings, then its kind and its size.
_UNITS = {
    spelling: (kind, size)
    for spellings, kind, size in (
        ("ms millisecond milliseconds", "time", 1),
        ("s sec secs second seconds", "time", 1000),
        ("min mins minute minutes", "time", 60_000),
        ("h hr hrs hour hours", "time", 3_600_000),
        ("day days", "time", _DAY),
        ("week weeks", "time", 7 * _DAY),
        ("month months", "time", 30 * _DAY),
        ("year years", "time", 360 * _DAY),  # So that twelve months make one.
        ("byte bytes", "size", 1),
        ("kb kib", "size", 1 << 10),
        ("mb mib", "size", 1 << 20),
        ("gb gib", "size", 1 << 30),
        ("% percent", "share", 1),
        ("k thousand", "", 1000),
        ("million", "", 1_000_000),
    )
    for spelling in spellings.split()
}
_PERIODS = {"hourly": "hour", "daily": "day", "weekly": "week", "monthly": "month"}
_IN_PARTS = re.compile(r"[0-9]+(?::[0-9]+|(?:\.[0-9]+){2,})")  # A time of day, or a version.
_ONE_OF = ("a", "an", "one", "every", "each", "per")


def split_amounts(tokens: Sequence[str]) -> tuple[Amounts, list[str]]:
    """The amounts that these tokens give, and the tokens with "" in place of theirs."""
    amounts: Amounts = {}
    rest = list(tokens)
    for at, (token, following) in enumerate(zip(tokens, [*tokens[1:], ""], strict=False)):
        if _IN_PARTS.fullmatch(token):
            parts = (part.zfill(4) for part in re.split("[.:]", token))
            amounts.setdefault("parts", set()).add(int("".join(parts)))
            rest[at] = ""
            continue
        unit = _UNITS.get(_PERIODS.get(token, following))
        number = 1 if token in _PERIODS else _number(token, following)
        if number is None:
            continue
        kind, size = unit or ("", 1)
        # In `10 requests per minute` and `twice a day`, the period is no duration.
        is_rate = token == "per" or (token in _ONE_OF[:2] and "" in amounts and kind == "time")
        amounts.setdefault("rate" if is_rate else kind, set()).add(number * size)
        rest[at] = ""
        if unit and token not in _PERIODS:
            rest[at + 1] = ""
    return amounts, rest


def sizes_of(kind: str) -> set[float]:
    """The units that a bare number could have been meant in."""
    return {size for its_kind, size in _UNITS.values() if its_kind == kind}


def _number(token: str, following: str) -> float | None:
    if token in _ONE_OF:  # These are numbers only before a unit, and `a second try` has none.
        is_ordinal = token == "a" and following == "second"
        is_counted = following in _UNITS or (token, following) == ("one", "time")
        return 1 if is_counted and not is_ordinal else None
    digits = re.sub(r"_|,(?=\d{3})", "", token)
    if re.fullmatch(r"-?\d{1,15}(\.\d+)?", digits, re.ASCII):
        return float(digits)
    return _SPELLED.get(token)
