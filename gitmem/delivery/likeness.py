"""Tells whether two texts say the same, or contradict each other by a value or a negation."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from gitmem.index.catalogue import Row
from gitmem.index.query import STOP_WORDS
from gitmem.index.text import stems
from gitmem.model.ids import fold, last_segment

_COMPARED_CHARACTERS, _ALIGNED_WORDS = 50_000, 400
# Only the start is compared, as an agent is told just a passage and a hook has little time.
_START = 4000
# A number, as in `-3` or `>=5`; one Chinese, Japanese or Korean character; or a word, even `c++`.
_TOKEN = (
    r"(?:(?<=[\s=])-|[<>]=? ?(?<!\n> ))?\d+(?:[-.,:]\d+)*"
    r"|[\u3040-\u9fff\uac00-\ud7ff]|[^\W\d]+(?:'[a-z]+|\+\+|#)?"
)
_DATE = r"\d{4}-\d\d"
_NEGATION = "not"
_NEGATIONS = frozenset(("no", "not", "never", "cannot", "without", "avoid", "longer"))
_FILLERS = (STOP_WORDS - {"before", "after", "on"}) | {"always", "now", "still"}
_WORTH_ALIGNING, _SAME = 0.3, 0.75
# Shares of each text's words. Distinct memories of one project reached 0.59 of the first.
_COVERED, _COVERING, _FEWEST_COVERED = 0.65, 0.4, 7
_LONGEST_VALUE, _SHORTEST_STATEMENT, _LONGEST_STATEMENT = 2, 2, 25


class Difference(NamedTuple):
    """The words in which two texts contradict each other."""

    one: str
    other: str


def statement_of(row: Row, body: str) -> str:
    """The text to compare. Duplicates may differ in title, so only a task's or stub's counts."""
    is_named = row.title != last_segment(row.id) and not body.startswith(row.title)
    is_task = fold(row.type) == "task"
    return f"{row.title}\n{body}" if is_named and (is_task or is_stub(body)) else body


def is_stub(body: str) -> bool:
    """Whether a body has at most one word, such as `TODO`, beside its headings."""
    prose = re.sub(r"(?m)^#+ .*", "", body[:_COMPARED_CHARACTERS])
    return len(list(islice(re.finditer(_TOKEN, prose), 2))) < 2


class Wording:
    """A text's words without stop words: `stems` for comparing, and `written` for messages."""

    def __init__(self, text: str) -> None:
        text = fold(text[:_COMPARED_CHARACTERS]).replace("’", "'")
        self.tokens = [token.replace(" ", "") for token in re.findall(_TOKEN, text)]
        self.written = [token for token in self.tokens if token not in _FILLERS]
        plain = (_NEGATION if _is_negation(token) else token for token in self.written)
        self.stems = stems(" ".join(plain))
        self.set = frozenset(self.stems)

    def overlap(self, other: "Wording") -> float:
        return len(self.set & other.set) / (len(self.set | other.set) or 1)

    def differs_decisively(self, other: "Wording") -> bool:
        """Whether only one text has a negation or some number, or they contradict each other."""
        unshared = self.set ^ other.set
        is_decisive = _NEGATION in unshared or any(map(_is_number, unshared))
        return is_decisive or bool(self.contradiction(other))

    def repeats(self, other: "Wording") -> bool:
        is_close = self.overlap(other) >= _SAME and not self.differs_decisively(other)
        # In a short statement, one word in place of another makes another statement.
        is_short = min(len(self.stems), len(other.stems)) <= _LONGEST_STATEMENT // 2
        return is_close and not (is_short and self.set - other.set and other.set - self.set)

    def is_covered_by(self, other: "Wording") -> bool:
        """Whether this says, in other words, little that the other does not."""
        shared, new = self.set & other.set, self.set - other.set
        is_close = len(shared) >= max(_COVERED * len(self.set), _COVERING * len(other.set))
        # As in `repeats`, a short statement turns on each of its words.
        is_enough = len(shared) >= _FEWEST_COVERED
        return is_close and is_enough and not any(map(_is_number, new))

    def may_oppose(self, other: "Wording") -> bool:
        """Whether either states a word that the other denies, in whatever order."""
        disputed = (self.denied() ^ other.denied()) & self.set & other.set
        return bool(disputed or self.contradiction(other))

    def denied(self) -> set[str]:
        """The words that follow a negation, as `npm` does in `pnpm rather than npm`."""
        pairs = pairwise(
            stems(" ".join(_NEGATION if _denies(one) else one for one in self.written))
        )
        return {word for before, word in pairs if before == _NEGATION}

    def contradiction(self, other: "Wording") -> Difference | None:
        if self.set == other.set:
            return self._swap(other)
        if self.overlap(other) < _WORTH_ALIGNING or len(self.stems) > _ALIGNED_WORDS:
            return None
        from difflib import SequenceMatcher

        steps = SequenceMatcher(None, self.stems, other.stems, autojunk=False).get_opcodes()
        changes = [(slice(a, b), slice(c, d)) for kind, a, b, c, d in steps if kind != "equal"]
        kept = sum(b - a for kind, a, b, _, _ in steps if kind == "equal")
        if kept < _SHORTEST_STATEMENT or len(changes) > 1 + kept // _LONGEST_STATEMENT:
            return None
        for ours, theirs in changes:
            if _opposes(self.stems[ours], other.stems[theirs], ours.start == 0, kept):
                return Difference(" ".join(self.written[ours]), " ".join(other.written[theirs]))
        return None

    def _swap(self, other: "Wording") -> Difference | None:
        """Find two words that have changed places, as in `pnpm, not npm` and `npm, not pnpm`."""
        ours, theirs = self.tokens, other.tokens
        places = [at for at, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a != b]
        if len(places) != 2:
            return None
        first, last = places
        is_list = set(ours[first + 1 : last]) <= {"and", "or"}
        if is_list or (ours[first], ours[last]) != (theirs[last], theirs[first]):
            return None
        return Difference(" ".join(ours[first : last + 1]), " ".join(theirs[first : last + 1]))


def repeats_any(text: str, others: Iterable[str]) -> bool:
    """Whether a text repeats one of the others. A cheap test rules out most of them first."""
    ours = _chunks(text)
    alike = (one for one in others if len(ours & _chunks(one)) >= _WORTH_ALIGNING * len(ours))
    return any(Wording(text[:_START]).repeats(Wording(other[:_START])) for other in alike)


def _chunks(text: str) -> set[str]:
    start = text[:_START].lower()
    return set(start.split() if start.isascii() else start)


def _opposes(ours: Sequence[str], theirs: Sequence[str], is_first: bool, kept: int) -> bool:
    """Whether replacing `ours` with `theirs` contradicts a statement that keeps `kept` words.

    Replacing its first word or a leading date only changes the subject.
    """
    if {*ours, *theirs} == {_NEGATION}:
        return not (ours and theirs)
    if not (0 < len(ours) <= _LONGEST_VALUE and 0 < len(theirs) <= _LONGEST_VALUE):
        return False
    if any(map(_is_number, ours)) and any(map(_is_number, theirs)):
        return not is_first or (_is_number(ours[0]) and not re.match(_DATE, ours[0]))
    return not is_first and len(ours) < kept <= _LONGEST_STATEMENT


def _is_number(stem: str) -> bool:
    return stem[-1].isdigit()


def _denies(token: str) -> bool:
    return _is_negation(token) or token in ("instead", "rather")


def _is_negation(token: str) -> bool:
    return token in _NEGATIONS or token.endswith("n't")
