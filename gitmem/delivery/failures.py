"""Finds the memories that hold the error with which a command failed."""

import builtins
import re
from collections.abc import Sequence

from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.index.query import Clause
from gitmem.index.text import Among
from gitmem.index.words import words_in
from gitmem.recall.wordlists import CHATTER, SPECIFIC, worth_of

_ERROR_LINE = (
    r"(?i)error|\berr(?![a-z])|fail|fatal|exception|panic|refused|denied|not found|cannot"
    r"|timed? ?out"
)
# As `E0502`, `ECONNRESET`, `PoolTimeout` and `SSLError`; then as `ERR_REQUIRE_ESM`.
_ERROR_NAME = r"[A-Z]{1,5}\d{3,5}|E[A-Z]{5,}|(?:[A-Z]+[a-z]+){2,}|[A-Z]{3,}[a-z]{2,}"
_CONSTANT = r"\b[A-Z][A-Z\d]*(?:_[A-Z\d]+)+\b"
_END_READ, _LONGEST_LINE, _MOST_LINES = 20_000, 300, 8
_RUN = 4
_MOST_CLAUSES = 64
_MOST_HOLDERS = 5


class Failure:
    """An error is held by its name, or by a few of its words in a row."""

    def __init__(self, view: View, output: str) -> None:
        self._view = view
        self.text = ""
        lines = [line[:_LONGEST_LINE] for line in output[-_END_READ:].split("\n") if line.strip()]
        errors = [line for line in lines if re.search(_ERROR_LINE, line)][-_MOST_LINES:]
        found = [one for line in reversed(errors or lines[-2:]) for one in self._clauses_of(line)]
        self.clauses = list(dict.fromkeys(found))[:_MOST_CLAUSES]

    def reasons(self, rows: Sequence[Row], cosines: dict[int, float]) -> dict[int, str]:
        among = Among([row.number for row in rows])
        return {
            number: f"holds the error: {' '.join(clause.words)}"
            for clause in reversed(self.clauses)
            for number in self._view.text.search([clause], among, len(rows)).scores
        }

    def _clauses_of(self, line: str) -> list[Clause]:
        found = list(words_in(line))
        words = [word.text for word in found]
        runs = [tuple(words[at : at + _RUN]) for at in range(max(len(words) - _RUN + 1, 1))]
        telling = [run for run in runs if len(run) > 1 and _worth(run) >= SPECIFIC]
        written = (line[word.start : word.end] for word in found)
        names = [
            Clause((name.lower(),), quoted=True)
            for name in written
            if re.fullmatch(_ERROR_NAME, name) and not hasattr(builtins, name)
        ]
        constants = (name.lower().split("_") for name in re.findall(_CONSTANT, line))
        names += [Clause(tuple(parts), quoted=True) for parts in constants]
        rare = [name for name in names if self._view.text.holders(name) <= _MOST_HOLDERS]
        return [*rare, *(Clause(run, quoted=True) for run in telling)]


def _worth(words: Sequence[str]) -> float:
    return sum(worth for worth in map(worth_of, words) if worth > CHATTER)
