"""Whether two texts say the same, or the same with another value or a negation."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from gitmem.index.query import STOP_WORDS
from gitmem.index.text import stems
from gitmem.model.ids import fold

_COMPARED_CHARACTERS = 4000
_TOKEN = r"\d+(?:[.,:]\d+)*|[\u3040-\u9fff\uac00-\ud7ff]|[^\W\d]+(?:'[a-z]+)?"
_NEGATION = "not"
_NEGATIONS = frozenset(("no", "not", "never", "cannot", "without", "avoid", "longer"))
_FILLERS = (STOP_WORDS - {"before", "after", "on"}) | {"always", "now", "still"}
_WORTH_ALIGNING, _SAME = 0.3, 0.75
_LONGEST_VALUE, _SHORTEST_STATEMENT, _LONGEST_STATEMENT = 2, 2, 25


class Difference(NamedTuple):
    """What stands in each text where the other says otherwise."""

    one: str
    other: str


class Wording:
    """A text's telling words in order: as stems to compare, and as written to show."""

    def __init__(self, text: str) -> None:
        tokens = re.findall(_TOKEN, fold(text[:_COMPARED_CHARACTERS]).replace("’", "'"))
        self.written = [token for token in tokens if token not in _FILLERS]
        plain = (_NEGATION if _is_negation(token) else token for token in self.written)
        self.stems = stems(" ".join(plain))
        self.set = frozenset(self.stems)

    def overlap(self, other: "Wording") -> float:
        return len(self.set & other.set) / (len(self.set | other.set) or 1)

    def differs_decisively(self, other: "Wording") -> bool:
        return any(map(_is_decisive, self.set ^ other.set)) or bool(self.contradiction(other))

    def repeats(self, other: "Wording") -> bool:
        is_close = self.overlap(other) >= _SAME and not self.differs_decisively(other)
        # In a short statement, one word in place of another makes another statement.
        is_short = min(len(self.stems), len(other.stems)) <= _LONGEST_STATEMENT // 2
        return is_close and not (is_short and self.set - other.set and other.set - self.set)

    def contradiction(self, other: "Wording") -> Difference | None:
        if self.overlap(other) < _WORTH_ALIGNING or self.set == other.set:
            return None
        from difflib import SequenceMatcher

        steps = SequenceMatcher(None, self.stems, other.stems, autojunk=False).get_opcodes()
        changes = [(slice(a, b), slice(c, d)) for kind, a, b, c, d in steps if kind != "equal"]
        kept = sum(b - a for kind, a, b, _, _ in steps if kind == "equal")
        if kept < _SHORTEST_STATEMENT or len(changes) > 1 + kept // _LONGEST_STATEMENT:
            return None
        for ours, theirs in changes:
            is_value = ours.start > 0 and kept <= _LONGEST_STATEMENT
            if _opposes(self.stems[ours], other.stems[theirs], is_value):
                return Difference(" ".join(self.written[ours]), " ".join(other.written[theirs]))
        return None


def repeats_any(text: str, others: Iterable[str]) -> bool:
    """Most texts can be told apart without reading them closely."""
    ours = _chunks(text)
    alike = (one for one in others if len(ours & _chunks(one)) >= _WORTH_ALIGNING * len(ours))
    return any(Wording(text).repeats(Wording(other)) for other in alike)


def _chunks(text: str) -> set[str]:
    start = text[:_COMPARED_CHARACTERS].lower()
    return set(start.split() if start.isascii() else start)


def _opposes(ours: Sequence[str], theirs: Sequence[str], may_be_a_value: bool) -> bool:
    """A statement's first word is its subject: with another, it is about something else."""
    if {*ours, *theirs} == {_NEGATION}:
        return not (ours and theirs)
    if not (0 < len(ours) <= _LONGEST_VALUE and 0 < len(theirs) <= _LONGEST_VALUE):
        return False
    return may_be_a_value or (ours[0][0].isdigit() and theirs[0][0].isdigit())


def _is_negation(token: str) -> bool:
    return token in _NEGATIONS or token.endswith("n't")


def _is_decisive(stem: str) -> bool:
    return stem == _NEGATION or stem[0].isdigit()
