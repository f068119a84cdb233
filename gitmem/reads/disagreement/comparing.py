"""Whether two clauses cannot both be true."""

import re
from itertools import pairwise, product

from gitmem.reads.disagreement.amounts import sizes_of
from gitmem.reads.disagreement.claims import Claim

_LONGEST_QUOTE = 100
_SHARED_FOR_A_NEGATION = 0.75
_NO_AMOUNT = frozenset(("none", "null", "nil", "unlimit", "infinit"))
_UNDONE = re.compile(r"(?:un|in|im|ir|dis|non)(\w{3,})")
_BOUNDS = frozenset(("minimum", "maximum"))
_ROLES = _BOUNDS | {"default"}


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
        and _stance(claim) == _stance(other)
        and all(some <= other.amounts.get(kind, set()) for kind, some in claim.amounts.items())
        for other in others
    )


def _stance(claim: Claim) -> object:
    return claim.is_negated, claim.value, claim.order


def _opposes(one: Claim, other: Claim) -> bool:
    shared = set(one.words) & set(other.words)
    fewest = min(len(set(one.words)), len(set(other.words)))
    if shared <= _ROLES or _tells_apart(one, other):
        return False
    if _undoes(one, other) or _undoes(other, one):
        return one.is_negated == other.is_negated
    is_same = set(one.words) == set(other.words)
    kinds = one.amounts.keys() & other.amounts.keys()
    amounts_differ = any(one.amounts[kind].isdisjoint(other.amounts[kind]) for kind in kinds)
    names_differ = bool(one.value and other.value) and one.value.isdisjoint(other.value)
    if one.is_negated != other.is_negated:
        is_alike = is_same or len(shared) >= max(_SHARED_FOR_A_NEGATION * fewest, 2)
        has_own_value = bool(one.amounts.keys() ^ other.amounts.keys()) and fewest > len(shared)
        is_reversed = {one.order, other.order} == {"before", "after"}
        return is_alike and not (amounts_differ or names_differ or has_own_value or is_reversed)
    if kinds:
        return amounts_differ and 2 * len(shared) >= fewest
    if one.is_negated:
        return False
    if {one.outcome, other.outcome} == {"returns", "raises"}:
        return bool(one.condition) and one.condition == other.condition
    if is_same and {one.order, other.order} == {"before", "after"}:
        return True
    if names_differ:
        return _is_one_subject(one.subject, other.subject)
    return _denies_amount(one, other) or _denies_amount(other, one)


def _is_one_subject(one: frozenset[str], other: frozenset[str]) -> bool:
    return bool(one & other) and (one <= other or other <= one)


def _undoes(one: Claim, other: Claim) -> bool:
    """Whether they differ just as `is unsupported` and `is supported` do."""
    ours, theirs = set(one.words) - set(other.words), set(other.words) - set(one.words)
    if len(ours) != 1 or len(theirs) != 1:
        return False
    (word,), (root,) = ours, theirs
    undone = _UNDONE.fullmatch(word)  # A longer word may have lost more of its end to its stem.
    is_subject = word == one.words[0]
    return bool(undone and root.startswith(undone[1])) and not is_subject


def _denies_amount(one: Claim, other: Claim) -> bool:
    """Whether `one` has no amount, or a bare number that in no unit is the other's amount."""
    if not (other.amounts and set(one.words) - one.value <= set(other.words)):
        return False
    if one.amounts.keys() != {""}:
        is_outcome = bool(one.outcome) and one.outcome == other.outcome
        return bool(one.value & _NO_AMOUNT) and (is_outcome or not one.outcome)
    kind, amounts = next(iter(other.amounts.items()))
    has_no_noun = one.text[-1].isdigit()  # `500 entries` is a count.
    meant = {number * size for number in one.amounts[""] for size in sizes_of(kind)}
    return has_no_noun and bool(meant) and meant.isdisjoint(amounts)


def _tells_apart(one: Claim, other: Claim) -> bool:
    """Whether each has its own case, or narrows a word in its own way, as `read timeout` does."""
    ours = set(one.words) - set(other.words) - one.value
    theirs = set(other.words) - set(one.words) - other.value
    if (ours & one.condition and theirs & other.condition) or (ours & _ROLES and theirs & _ROLES):
        return True
    ours, theirs = ours - _BOUNDS, theirs - _BOUNDS  # A limit is often given as a plain amount.
    narrowed = {word for before, word in pairwise(one.words) if before in ours}
    return any(word in narrowed and before in theirs for before, word in pairwise(other.words))
