"""Cuts an English text into clauses, and each into its subject, its values and its condition."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from gitmem.index.query import STOP_WORDS
from gitmem.index.text import stems
from gitmem.reads.disagreement.amounts import Amounts, split_amounts

_MOST_CHARACTERS, _MOST_CLAUSES = 2000, 20
_BREAK = re.compile(
    r"[.!?;](?:\s+|$)|\n+|\s[-–—]\s|(?<!\S)\(|\)(?<!\(\))|,\s+(?:and|which)\s+"
    r"|,?\s+(?:but|because|so|since|while|whereas|unless)\s+|,\s+(?=(?:not|never|the)\s)",
    re.IGNORECASE,
)
_TOKEN = re.compile(
    r"`[^`]+`|\"[^\"]+\"|(?:(?<![^\s=])-)?\d+(?:[.,_:]\d+)*|[^\W\d](?:[\w'./-]*\w)?(?:\(\w+)?|[=%]"
)
_AMOUNT = r"\d[\d.,]*\s?[a-z%]*"
# Other ways to say the same, and amounts that are not the present value.
_REWORDINGS = [
    (re.compile(pattern, re.IGNORECASE), instead)
    for pattern, instead in (
        (r"\btimes? out\b", "timeout"),
        (r"\bneed(s?)\b", r"require\1"),
        (r"\bnon-", "not "),
        (r"\bthrows?\b", "raises"),
        (r"\bat least\b|\bmin\b(?= [a-z]+ )", "minimum"),
        (r"\bat most\b|\bup to\b|\bmax\b", "maximum"),
        (r"\b(is|are|turned|switched) on\b(?= by default| in |$)", r"\1 enabled"),
        (r"\b(is|are|turned|switched) off\b", r"\1 disabled"),
        (r"\b(?:don't|do not|never) forget to\b", ""),
        (rf"\bbetween {_AMOUNT} and {_AMOUNT}", ""),
        (rf"\b(?:(?:up|down) from|instead of|rather than|previously|formerly) {_AMOUNT}", ""),
        (rf"\b(?:was|were|used to be) {_AMOUNT}|\bfrom {_AMOUNT}(?= to \d)", ""),
    )
]
_NEGATIONS = frozenset(("no", "not", "never", "cannot", "without", "nothing", "neither", "nobody"))
_FILLERS = (STOP_WORDS | {"always", "now", "still", "longer", "anymore", "=", ""}) - _NEGATIONS
# The first word of each pair stands for the second, negated.
_OPPOSITES = dict(
    pair.split("/")
    for pair in """disabled/enabled disables/enables false/true forbidden/allowed
    rejected/accepted rejects/accepts optional/required unsafe/safe insensitive/sensitive
    private/public excluded/included excludes/includes exclusive/inclusive descending/ascending
    asynchronous/synchronous async/sync eager/lazy eagerly/lazily""".split()  # noqa: SIM905
)
_OUTCOMES = frozenset(("returns", "raises"))
_GIVING = _OUTCOMES | {"uses", "use", "defaults", "requires", "="}
_BEING = frozenset(("is", "are"))
_FORMS = frozenset(("in", "as", "with", "by"))
# With these, `stored in` has one value. What is `used in` one place may be used in others too.
_HAVING_ONE_FORM = frozenset(
    """stored kept saved held encoded serialized serialised signed hashed encrypted compressed
    sorted ordered keyed measured written sent""".split()  # noqa: SIM905
)
_CONDITIONS = frozenset(("when", "if", "on", "for", "in", "during", "between"))


class Claim(NamedTuple):
    """One clause. `words` are the stems of what it is about, without its amounts."""

    text: str
    words: list[str]
    is_negated: bool
    amounts: Amounts
    subject: frozenset[str]
    value: frozenset[str]
    """What it says that its `subject` is, uses or returns, if that is a name."""
    condition: frozenset[str]
    """The stems of the case that it is limited to, as by `in tests` or `if the file is empty`."""
    outcome: str
    """`returns` or `raises`, if it says either."""
    order: str
    """`before` or `after`, if it says either."""


def claims_in(text: str) -> list[Claim]:
    text = re.sub(" +", " ", text[:_MOST_CHARACTERS]).replace("’", "'")
    clauses = dict.fromkeys(filter(None, (one.strip(" #*-") for one in _BREAK.split(text))))
    return [_claim(clause) for clause in islice(clauses, _MOST_CLAUSES)]


def _claim(clause: str) -> Claim:
    plain = clause
    for pattern, instead in _REWORDINGS:
        plain = pattern.sub(instead, plain)
    typed = _TOKEN.findall(plain)
    amounts, tokens = split_amounts([token.strip('`"').lower() for token in typed])
    negations = sum(_is_negation(token) or token in _OPPOSITES for token in tokens)
    place = _place_of_value(typed, tokens)
    value = _stems_of(tokens[place : place + 1])[:1]
    subject = _stems_of(_in_words(typed[:place], tokens[:place]) if value or amounts else tokens)
    starts = (at for at, token in enumerate(tokens) if at and token in _CONDITIONS)
    start = next((at for at in starts if not value or at > place), len(tokens))
    return Claim(
        clause,
        [*subject, *_stems_of(tokens[place:])],
        negations % 2 == 1,
        amounts,
        frozenset(subject if value else ()),
        frozenset(value),
        frozenset(_stems_of(tokens[start:])),
        next((token for token in tokens if token in _OUTCOMES), ""),
        next((token for token in tokens if token in ("before", "after")), ""),
    )


def _place_of_value(typed: list[str], tokens: list[str]) -> int:
    """Where `utf-8` stands in `the encoding is utf-8`, or the end if no name is given as a value.

    After `is`, a plain word is a quality and not a value.
    """
    nowhere = len(tokens)
    forms = (at for at in range(1, nowhere) if tokens[at - 1] in _HAVING_ONE_FORM)
    verbs = (at for at in range(1, nowhere) if tokens[at] in _GIVING | _BEING)
    verb = next((at for at in forms if tokens[at] in _FORMS), None) or next(verbs, nowhere)
    first = next((at for at in range(verb + 1, nowhere) if _stems_of([tokens[at]])), nowhere)
    between = tokens[verb + 1 : first]
    if first == nowhere or tokens[first] in _OPPOSITES or "" in between:
        return nowhere
    is_name = not (typed[first].isalpha() and typed[first].islower())
    is_given = tokens[verb] not in _BEING or "default" in tokens[:verb]
    return first if is_name or (is_given and _CONDITIONS.isdisjoint(between)) else nowhere


def _in_words(typed: list[str], tokens: list[str]) -> Iterable[str]:
    """The tokens, with `MAX_RETRIES` and `maxRetries` as prose would have them."""
    for as_typed, token in zip(typed, tokens, strict=True):
        words = re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", as_typed.strip('`"')).lower().split()
        is_compound = token and len(words) > 1
        yield from [{"max": "maximum"}.get(one, one) for one in words] if is_compound else [token]


def _stems_of(tokens: Iterable[str]) -> list[str]:
    topical = (token for token in tokens if not (token in _FILLERS or _is_negation(token)))
    return stems(" ".join(_OPPOSITES.get(token, token).replace(" ", "_") for token in topical))


def _is_negation(token: str) -> bool:
    return token in _NEGATIONS or token.endswith("n't")
