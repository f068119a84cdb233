"""Tells whether two memories about the same code disagree, by a value or by a negation.

The code that they share gives them a subject, so they need far fewer words in common than
`delivery/likeness.py` asks of any two texts. They are compared clause by clause.
"""

import re
from collections.abc import Iterator
from itertools import islice, pairwise, product
from typing import NamedTuple

from gitmem.index.query import STOP_WORDS
from gitmem.index.text import stems

_MOST_CHARACTERS, _MOST_CLAUSES, _LONGEST_QUOTE = 2000, 20, 100
_BREAK = re.compile(
    r"[.!?;](?:\s+|$)|\n+|\s[-–—]\s|[()]|,?\s+(?:but|because|so|since|while|whereas|unless)\s+"
    r"|,\s+(?:and|which)\s+|,\s+(?=not\s|never\s)",
    re.IGNORECASE,
)
_TOKEN = re.compile(r"`[^`]+`|\"[^\"]+\"|\d+(?:[.,_]\d+)*|[^\W\d][\w'./-]*\w|[^\W\d]|[=%]")
_NEGATIONS = frozenset(("no", "not", "never", "cannot", "without", "nothing", "neither"))
_FILLERS = (STOP_WORDS | {"always", "now", "still", "longer", "must", "any", "only"}) - _NEGATIONS
_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_TIMES = {"once": "1", "twice": "2"}
# Each unit's spellings, then its kind and its size.
_UNITS = {
    spelling: (kind, size)
    for spellings, kind, size in (
        ("ms millisecond milliseconds", "time", 1),
        ("s sec secs second seconds", "time", 1000),
        ("min mins minute minutes", "time", 60_000),
        ("h hr hrs hour hours", "time", 3_600_000),
        ("day days", "time", 86_400_000),
        ("byte bytes", "size", 1),
        ("kb kib", "size", 1 << 10),
        ("mb mib", "size", 1 << 20),
        ("gb gib", "size", 1 << 30),
        ("% percent", "share", 1),
    )
    for spelling in spellings.split()
}
# The second word of each pair stands for the first, negated.
_OPPOSITES = dict(
    pair.split("/")
    for pair in """disabled/enabled disables/enables off/on false/true forbidden/allowed
    rejected/accepted rejects/accepts optional/required unsafe/safe insensitive/sensitive""".split()  # noqa: SIM905
)
_GIVING = frozenset(("uses", "use", "returns", "raises", "throws", "defaults", "="))
_BEING = frozenset(("is", "are"))
_SHARED_FOR_A_NEGATION = 0.75


class Claim(NamedTuple):
    """One clause. `words` are the stems of what it is about, without its values."""

    text: str
    words: list[str]
    is_negated: bool
    amounts: dict[str, set[float]]
    """By the kind of their unit, which is "" for a count."""
    subject: frozenset[str]
    value: frozenset[str]
    """What it says that its `subject` is, uses or returns, if that is a name."""


def claims_in(text: str) -> list[Claim]:
    text = text[:_MOST_CHARACTERS].replace("’", "'")
    clauses = dict.fromkeys(filter(None, (one.strip(" #*-") for one in _BREAK.split(text))))
    return [_claim(clause) for clause in islice(clauses, _MOST_CLAUSES)]


def disagreement(ours: list[Claim], theirs: list[Claim]) -> tuple[str, str] | None:
    """A clause of each that cannot both be true, if there is one."""
    for one, other in product(ours, theirs):
        if _opposes(one, other) and not (_is_said(one, theirs) or _is_said(other, ours)):
            return one.text[:_LONGEST_QUOTE], other.text[:_LONGEST_QUOTE]
    return None


def _is_said(claim: Claim, others: list[Claim]) -> bool:
    """Whether the other memory says this too, and so only tells two cases apart."""
    return any(
        set(claim.words) <= set(other.words)
        and (claim.is_negated, claim.value) == (other.is_negated, other.value)
        and all(some <= other.amounts.get(kind, set()) for kind, some in claim.amounts.items())
        for other in others
    )


def _opposes(one: Claim, other: Claim) -> bool:
    shared = set(one.words) & set(other.words)
    fewest = min(len(set(one.words)), len(set(other.words)))
    if not shared or _tells_apart(one, other):
        return False
    kinds = one.amounts.keys() & other.amounts.keys()
    amounts_differ = any(one.amounts[kind].isdisjoint(other.amounts[kind]) for kind in kinds)
    names_differ = bool(one.value and other.value) and one.value.isdisjoint(other.value)
    if one.is_negated != other.is_negated:
        is_same = set(one.words) == set(other.words)
        is_alike = is_same or len(shared) >= max(_SHARED_FOR_A_NEGATION * fewest, 2)
        has_own_value = bool(one.amounts.keys() ^ other.amounts.keys()) and fewest > len(shared)
        return is_alike and not (amounts_differ or names_differ or has_own_value)
    if one.is_negated and not kinds:
        return False
    if names_differ and not kinds:
        return bool(one.subject & other.subject) and (
            one.subject <= other.subject or other.subject <= one.subject
        )
    return amounts_differ and 2 * len(shared) >= fewest


def _tells_apart(one: Claim, other: Claim) -> bool:
    """Whether each narrows a shared word in its own way, as `read timeout` and `pool timeout`."""
    ours = set(one.words) - set(other.words) - one.value
    theirs = set(other.words) - set(one.words) - other.value
    narrowed = {word for before, word in pairwise(one.words) if before in ours}
    return any(word in narrowed and before in theirs for before, word in pairwise(other.words))


def _claim(clause: str) -> Claim:
    typed = _TOKEN.findall(re.sub(r"(?i)\btimes? out\b", "timeout", clause))
    tokens = [token.strip('`"').lower() for token in typed]
    tokens = [str(_NUMBERS.index(one)) if one in _NUMBERS[2:] else one for one in tokens]
    tokens = [_TIMES.get(token, token) for token in tokens]
    amounts: dict[str, set[float]] = {}
    for token, following in pairwise([*tokens, ""]):
        if (number := _number(token)) is not None:
            kind, size = _UNITS.get(following, ("", 1))
            amounts.setdefault(kind, set()).add(number * size)
    negations = sum(_is_negation(token) or token in _OPPOSITES for token in tokens)
    subject, value = _subject_and_value(typed, tokens)
    return Claim(clause, _stems_of(tokens), negations % 2 == 1, amounts, subject, value)


def _subject_and_value(
    typed: list[str], tokens: list[str]
) -> tuple[frozenset[str], frozenset[str]]:
    """Split `the encoding is utf-8`. After `is`, a plain word is a quality and not a value."""
    for position, token in enumerate(tokens):
        if position and token in _GIVING | _BEING:
            subject = _stems_of(tokens[: position + 1])
            rest = (at for at in range(position + 1, len(tokens)) if _stems_of([tokens[at]]))
            if (first := next(rest, None)) is None or tokens[first] in _OPPOSITES:
                break
            is_name = not (typed[first].isalpha() and typed[first].islower())
            is_given = token in _GIVING or "default" in subject
            if (is_name or is_given) and not any(map(_number, tokens[position:first])):
                return frozenset(subject), frozenset(_stems_of(tokens[first : first + 2])[:1])
            break
    return frozenset(), frozenset()


def _stems_of(tokens: list[str]) -> list[str]:
    return stems(" ".join(_topical(tokens)))


def _topical(tokens: list[str]) -> Iterator[str]:
    for before, token in pairwise(["", *tokens]):
        is_amount = _number(token) is not None or (token in _UNITS and _number(before) is not None)
        if not (is_amount or token in _FILLERS or token == "=" or _is_negation(token)):
            yield _OPPOSITES.get(token, token).replace(" ", "_")


def _number(token: str) -> float | None:
    digits = re.sub(r"_|,(?=\d{3})", "", token)
    return float(digits) if re.fullmatch(r"\d{1,15}(\.\d+)?", digits, re.ASCII) else None


def _is_negation(token: str) -> bool:
    return token in _NEGATIONS or token.endswith("n't")
