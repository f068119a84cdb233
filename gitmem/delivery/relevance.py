"""Decides whether a memory is relevant to a prompt. Unlike ranking, it can reject every hit.

The evidence is the words that they share, each weighted by how specific it is. A long prompt,
a long memory or a large store shares more by chance, and so needs more.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from math import log2
from typing import NamedTuple

from gitmem.delivery.wordlists import CHATTER, COMMON, SPECIFIC, worth_of
from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.index.query import Clause, close_pairs, read_query
from gitmem.index.text import SearchFilter, stems
from gitmem.index.words import index_texts

_ENDS_READ = 4000
_MOST_TERMS, _MOST_SHOWN = 32, 6
# The evidence that is needed, and how it rises with unshared words and with the store's size.
_ENOUGH, _PER_DOUBLING_UNSHARED = 1.1, 0.25
_SMALL_STORE, _PER_DOUBLING_STORED = 200, 0.1
_OF_THE_BEST, _AMPLE = 0.6, 2.0
# What a shared word counts for, by where it stands and how rare it is.
_SHORT_MEMORY, _LENGTH_POWER = 700, 0.3
_IN_THE_NAME, _CHATTER_IN_THE_NAME = 1.5, 2.0
_FOR_RARITY, _RARE_SHARE, _RARE_COUNT = 1.3, 0.005, 2
_IN_PASTED_CODE = 0.6
_A_WHOLE_NAME, _TWO_CHARACTERS = 1.5, 0.7
_FOR_STANDING_TOGETHER = 0.5
_MOST_OF_THE_PROMPT = 0.7
_CLOSE_IN_MEANING, _PER_COSINE = 0.35, 6.0
_PARTICLES = frozenset(("back", "down", "in", "off", "on", "out", "over", "up"))
_QUESTION = r"(?i)\W*(how|what|where|which|who|why|when)\b"
_SLASH_COMMAND = r"\A/[\w:-]+(?!\S)"
_CODE_LINE = r"^(\s{2,}|\t|[$>] )|[;{}]\s*$|\):\s*$|^\w+ = "


class Term(NamedTuple):
    """One word, or several that are one name, such as `OPS-42` or `price_basket`."""

    clause: Clause
    stems: str
    worth: float
    matches: int
    """About how many memories have it."""


class Prompt:
    def __init__(self, view: View, text: str) -> None:
        self._view = view
        if len(text) > 2 * _ENDS_READ:  # What is asked stands before or after what is pasted.
            text = f"{text[:_ENDS_READ]}\n{text[-_ENDS_READ:]}"
        self.text = text = re.sub(_SLASH_COMMAND, "", text)
        self._is_question = re.match(_QUESTION, text) is not None
        prose, code = _prose_and_code(text.replace('"', " "))
        self._prose = read_query(prose)
        found = [self._term(one, _IN_PASTED_CODE) for one in read_query(code)]
        found += [term for one in _joined(prose) if (term := self._term(one, COMMON)).matches]
        found += [self._term(one, 1) for one in self._prose]
        self._terms = [*{term.stems: term for term in found if term.worth}.values()]
        known = sorted((one for one in self._terms if one.matches), key=lambda one: -one.worth)
        self._known = known[:_MOST_TERMS]

    @property
    def clauses(self) -> list[Clause]:
        """What to search for, in the prompt's order, or nothing if it names no subject."""
        if not (self._is_question or _topical(self._terms)):
            return []
        # If no memory holds any of its words, a model may still find one by meaning.
        terms = [term for term in self._terms if term in self._known] or self._terms[:_MOST_TERMS]
        return [term.clause._replace(weight=min(term.worth + COMMON, 1)) for term in terms]

    def reasons(self, rows: Sequence[Row], cosines: dict[int, float]) -> dict[int, str]:
        """Why each of these memories bears on the prompt, by number. The others are left out."""
        among = SearchFilter([row.number for row in rows])

        def having(clause: Clause) -> dict[int, float]:
            return self._view.text.search([clause], among, len(rows)).scores

        by_term = {term: having(term.clause) for term in self._known}
        topical = {term.clause.words for term in _topical(self._known)}
        pairs = [
            having(pair._replace(slop=0))
            for pair in close_pairs(self._prose)
            if all((word,) in topical for word in pair.words)
        ]
        found = {}
        for row in rows:
            shared = [term for term, numbers in by_term.items() if row.number in numbers]
            together = _FOR_STANDING_TOGETHER * sum(row.number in numbers for numbers in pairs)
            closeness = max(cosines.get(row.number, 0) - _CLOSE_IN_MEANING, 0) * _PER_COSINE
            if evidence := self._evidence(row, shared, together, closeness):
                found[row.number] = evidence, _reason(shared, closeness > 0)
        best = max((evidence for evidence, _ in found.values()), default=0)
        weakest = min(_OF_THE_BEST * best, _AMPLE)
        return {number: why for number, (evidence, why) in found.items() if evidence >= weakest}

    def _evidence(self, row: Row, shared: list[Term], together: float, closeness: float) -> float:
        """How strongly this memory bears on the prompt, or 0 if too weakly to tell."""
        name = _stems_of(index_texts(" ".join([row.title, *row.tags])))
        named = [term for term in shared if term.stems in name]
        topical = _topical(shared)
        in_body = min(_SHORT_MEMORY / max(row.length, 1), 1) ** _LENGTH_POWER
        rare = max(_RARE_COUNT, _RARE_SHARE * self._view.text.size)
        evidence = together + closeness
        evidence += sum(
            term.worth
            * (_IN_THE_NAME if term in named else in_body)
            * (_FOR_RARITY if term.matches <= rare else 1)
            for term in topical
        )
        if topical:  # Generic title words such as `retry` count once a topical word matches.
            evidence += _CHATTER_IN_THE_NAME * (_worth(named) - _worth(_topical(named)))
        whole = _worth(_topical(self._terms))
        repeats_prompt = len(named) > 1 and _worth(named) >= _MOST_OF_THE_PROMPT * _worth(
            self._terms
        )
        if self._is_question and repeats_prompt:
            return max(evidence, _ENOUGH)  # The title repeats the question, even in generic words.
        is_most = _worth(topical) >= _MOST_OF_THE_PROMPT * whole
        is_specific = any(term.worth >= SPECIFIC for term in shared) or len(_topical(named)) > 1
        if is_most and is_specific:
            in_passing = len(topical) == 1 and self._is_in_passing(topical[0], row)
            needed = SPECIFIC * (1 if in_passing else min(in_body * _FOR_RARITY, 1))
        else:
            doublings = log2(max(self._view.text.size / _SMALL_STORE, 1))
            needed = _ENOUGH + _PER_DOUBLING_STORED * doublings
            if closeness < needed:  # A cosine allows for the length of the prompt already.
                needed += _PER_DOUBLING_UNSHARED * log2(1 + max(whole - _worth(topical), 0))
        return evidence if evidence >= needed else 0

    def _is_in_passing(self, term: Term, row: Row) -> bool:
        """Whether the body has the word at most once. False for a capitalised name, as `Kafka`."""
        word = " ".join(term.clause.words)
        if word not in re.findall(r"\b[a-z]+\b", self.text):
            return False
        return self._view.catalogue.contents(row.number).body.lower().count(term.stems.strip()) < 2

    def _term(self, clause: Clause, scale: float) -> Term:
        worths = [worth_of(word) for word in clause.words]
        if len(worths) == 1:
            worth = worths[0] * scale
        elif not clause.words[0].isascii():  # In a script without spaces.
            worth = _TWO_CHARACTERS
        else:
            worth = min(2 * sum(worths), _A_WHOLE_NAME) if max(worths) > CHATTER else CHATTER
        matches = self._view.text.count_matches(clause) if worth else 0
        return Term(clause, _stems_of(clause.words), worth, matches)


def _stems_of(words: Sequence[str]) -> str:
    return f" {' '.join(stems(' '.join(words)))} "


def _topical(terms: Sequence[Term]) -> list[Term]:
    """The terms that name a subject, unlike generic programming words (`chatter.txt`)."""
    return [term for term in terms if term.worth > CHATTER]


def _worth(terms: Sequence[Term]) -> float:
    return sum(term.worth for term in terms)


def _joined(prose: str) -> list[Clause]:
    """Join each verb and its particle into a noun: `timed out` becomes `timeout`."""
    pairs = pairwise(re.findall(r"[a-z]+", prose.lower()))
    return [Clause((stems(verb)[0] + then,)) for verb, then in pairs if then in _PARTICLES]


def _prose_and_code(text: str) -> tuple[str, str]:
    pieces = text.split("```")
    prose: list[str] = []
    code = [re.sub(r"^[\w+#-]+\r?\n", "", piece) for piece in pieces[1::2]]  # Drop the language.
    for line in "\n".join(pieces[::2]).split("\n"):
        (code if "\n" in text and re.search(_CODE_LINE, line) else prose).append(line)
    return "\n".join(prose), "\n".join(code)


def _reason(shared: list[Term], is_close: bool) -> str:
    words = [" ".join(term.clause.words) for term in _topical(shared) or shared][:_MOST_SHOWN]
    reasons = [f"shares {', '.join(words)}"] if words else []
    if is_close:
        reasons.append("is close in meaning")
    return "; ".join(reasons)
