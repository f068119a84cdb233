"""Finds the memories that mention the error with which a command failed."""

import builtins
import re
from collections.abc import Sequence

from gitmem.delivery.wordlists import CHATTER, SPECIFIC, worth_of
from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.index.query import Clause
from gitmem.index.text import SearchFilter
from gitmem.index.words import words_in

_ERROR_LINE = (
    r"(?i)error|\berr(?![a-z])|fail|fatal|exception|panic|refused|denied|not found|cannot"
    r"|timed? ?out"
)
# Names such as `E0502`, `ECONNRESET`, `PoolTimeout`, `SSLError`; constants such as `ERR_NO_ESM`.
_ERROR_NAME = r"[A-Z]{1,5}\d{3,5}|E[A-Z]{5,}|(?:[A-Z]+[a-z]+){2,}|[A-Z]{3,}[a-z]{2,}"
_CONSTANT = r"\b[A-Z][A-Z\d]*(?:_[A-Z\d]+)+\b"
_TAIL_READ, _LONGEST_LINE, _MOST_LINES = 20_000, 300, 8
_RUN_WORDS = 4
_MOST_CLAUSES = 64
_RARE_UP_TO = 5


class FailedCommand:
    """A command's output. A memory matches by an error's name, or by a few words in a row."""

    def __init__(self, view: View, output: str) -> None:
        self._view = view
        self.text = ""  # An error is not searched for by meaning.
        lines = [line[:_LONGEST_LINE] for line in output[-_TAIL_READ:].split("\n") if line.strip()]
        errors = [line for line in lines if re.search(_ERROR_LINE, line)][-_MOST_LINES:]
        found = [one for line in reversed(errors or lines[-2:]) for one in self._clauses_of(line)]
        self.clauses = list(dict.fromkeys(found))[:_MOST_CLAUSES]

    def reasons(self, rows: Sequence[Row], cosines: dict[int, float]) -> dict[int, str]:
        among = SearchFilter([row.number for row in rows])
        return {
            number: f"holds the error: {' '.join(clause.words)}"
            for clause in reversed(self.clauses)
            for number in self._view.text.search([clause], among, len(rows)).scores
        }

    def _clauses_of(self, line: str) -> list[Clause]:
        found = list(words_in(line))
        words = [word.text for word in found]
        runs = [
            tuple(words[at : at + _RUN_WORDS]) for at in range(max(len(words) - _RUN_WORDS + 1, 1))
        ]
        specific = [run for run in runs if len(run) > 1 and _worth(run) >= SPECIFIC]
        written = (line[word.start : word.end] for word in found)
        names = [
            Clause((name.lower(),), quoted=True)
            for name in written
            if re.fullmatch(_ERROR_NAME, name) and not hasattr(builtins, name)
        ]
        constants = (name.lower().split("_") for name in re.findall(_CONSTANT, line))
        names += [Clause(tuple(parts), quoted=True) for parts in constants]
        rare = [name for name in names if self._view.text.count_matches(name) <= _RARE_UP_TO]
        return [*rare, *(Clause(run, quoted=True) for run in specific)]


def _worth(words: Sequence[str]) -> float:
    return sum(worth for worth in map(worth_of, words) if worth > CHATTER)
