"""Finds the memories that hold an error: one with which a command failed, or that was pasted."""

import builtins
import re
from collections.abc import Sequence
from itertools import groupby

from gitmem.delivery.rarity import Rarity
from gitmem.index.cache import View
from gitmem.index.query import Clause
from gitmem.index.text import SearchFilter, stems
from gitmem.index.words import index_texts, words_in

_ERROR_LINE = (
    r"error|\berr(?![a-z])|fail|fatal|exception|panic|refused|denied|not found|cannot"
    r"|timed? ?out"
)
# Names such as `E0502`, `ECONNRESET`, `PoolTimeout`, `SSLError`; constants such as `ERR_NO_ESM`.
_ERROR_NAME = r"[A-Z]{1,5}\d{3,5}|E[A-Z]{5,}|(?:[A-Z]+[a-z]+){2,}|[A-Z]{3,}[a-z]{2,}"
_CONSTANT = r"\b[A-Z][A-Z\d]*(?:_[A-Z\d]+)+\b"
_TAIL_READ, _LONGEST_LINE, _MOST_LINES = 100_000, 300, 8
_RUN_WORDS = 4
# The summed rarity of the words in a run. `No such file or directory` is just too little.
_WORTH_A_SEARCH, _TELLING = 1.0, 1.8
_MOST_CLAUSES, _MOST_HOLDERS = 64, 12
_RARE_UP_TO = 5


def error_lines(text: str) -> list[str]:
    """The last few distinct lines that speak of an error, the last first."""
    lines = (line[:_LONGEST_LINE] for line in reversed(text[-_TAIL_READ:].split("\n")))
    speaks_of_error = re.compile(_ERROR_LINE).search
    return [line for line in dict.fromkeys(lines) if speaks_of_error(line.lower())][:_MOST_LINES]


def failure_lines(output: str) -> list[str]:
    """The lines that tell why a command failed. If none speaks of an error, the last two."""
    last = [line[:_LONGEST_LINE] for line in output[-_TAIL_READ:].split("\n") if line.strip()]
    return error_lines(output) or last[:-3:-1]


class Errors:
    """Lines of errors. A memory holds one if it has its rare name, or telling words in a row."""

    def __init__(self, view: View, lines: Sequence[str], rarity: Rarity) -> None:
        self._view, self._rarity = view, rarity
        self._lines = [index_texts(line)[0].split() for line in lines]
        self._names = [name for line in lines for name in self._names_in(line)][:_MOST_CLAUSES]
        runs = dict.fromkeys(run for words in self._lines for run in self._runs_in(words))
        self._runs = [Clause(run, quoted=True) for run in runs][:_MOST_CLAUSES]

    @property
    def clauses(self) -> list[Clause]:
        return [*self._names, *self._runs]

    def quoted_by(self, among: SearchFilter) -> dict[int, list[str]]:
        """The memories that have a telling run of words from a line, each with that run."""
        found = (
            self._view.text.search(self._runs, among, _MOST_HOLDERS).scores if self._runs else {}
        )
        rows = self._view.catalogue.numbered(found)
        runs = {one: self._longest_run(one, rows[one].title) for one in found if one in rows}
        return {number: run for number, run in runs.items() if self._worth(run) >= _TELLING}

    def named_by(self, among: SearchFilter) -> dict[int, list[str]]:
        """The memories that have a rare name from a line, each with that name."""
        return {
            number: list(name.words)
            for name in reversed(dict.fromkeys(self._names))
            for number in self._view.text.search([name], among, _RARE_UP_TO).scores
        }

    def _runs_in(self, words: list[str]) -> list[tuple[str, ...]]:
        runs = (words[at : at + _RUN_WORDS] for at in range(max(len(words) - _RUN_WORDS + 1, 1)))
        worthy = (run for run in runs if len(run) > 1 and self._worth(run) >= _WORTH_A_SEARCH)
        return [tuple(run) for run in worthy if all(map(self._view.text.frequency, run))]

    def _names_in(self, line: str) -> list[Clause]:
        written = (line[word.start : word.end] for word in words_in(line))
        names = [
            Clause((name.lower(),), quoted=True)
            for name in written
            if re.fullmatch(_ERROR_NAME, name) and not hasattr(builtins, name)
        ]
        constants = (name.lower().split("_") for name in re.findall(_CONSTANT, line))
        names += [Clause(tuple(parts), quoted=True) for parts in constants]
        return [name for name in names if 0 < self._view.text.count_matches(name) <= _RARE_UP_TO]

    def _longest_run(self, number: int, title: str) -> list[str]:
        contents = self._view.catalogue.contents(number)
        text = "\n".join([title, *contents.aliases, *contents.prose])
        held = f" {' '.join(stems(index_texts(text)[0]))} "
        runs = []
        for words in self._lines:
            stemmed, size = stems(" ".join(words)), min(len(words), _RUN_WORDS)
            starts = range(len(words) - size + 1)
            is_held = [f" {' '.join(stemmed[at : at + size])} " in held for at in starts]
            for found, places in groupby(starts, key=is_held.__getitem__):
                if found and (run := list(places)):
                    runs.append(words[run[0] : run[-1] + size])
        return max(runs, key=self._worth, default=[])

    def _worth(self, words: Sequence[str]) -> float:
        return sum(self._rarity[word] for word in words)
