"""The passage of a memory that best shows why it matched."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice

from gitmem.index.query import Clause
from gitmem.index.text import stems
from gitmem.index.words import index_texts, words_in

Span = tuple[int, int]

_LENGTH = 180
_BLOCK, _LONGEST_READ_WHOLE = 1000, 4000
_LEAD_IN = 40
_LONGEST_PHRASE = 1000
_MOST_PLACES_TRIED = 200
_ELLIPSIS = "…"


def as_prose(markdown: str) -> str:
    """A body without the marks of headings and the destinations of links."""
    if "](" in markdown:
        markdown = re.sub(r"!?\[([^\[\]]{1,200})\]\([^()\s]{0,500}\)", r"\1", markdown)
    return re.sub(r"(?m)^#{1,6} +", "", markdown) if "# " in markdown else markdown


class Highlighter:
    def __init__(self, clauses: Sequence[Clause]) -> None:
        self._runs: dict[str, list[list[str]]] = {}
        for clause in clauses:
            for run in map(stems, (" ".join(clause.words), *clause.other_forms)):
                self._runs.setdefault(run[0], []).append(run)

    def spans(self, text: str) -> list[Span]:
        """Where the query's words stand in a text, in order."""
        return _merged((start, end) for start, end, _ in self._places(text))

    def snippet(self, text: str) -> tuple[str, list[Span]]:
        """One line around the place where most of the query's words meet, and their spans."""
        text = " ".join(text.split())
        base, stop = self._window(text)
        found = self._places(text[base:stop])
        places = [(base + start, base + end, term) for start, end, term in found]

        def variety(index: int) -> int:
            end = places[index][0] + _LENGTH - _LEAD_IN
            return len({term for at, _, term in islice(places, index, index + 40) if at < end})

        first = 0
        if places:
            first = places[max(range(min(len(places), _MOST_PLACES_TRIED)), key=variety)][0]
        start = max(0, min(first - _LEAD_IN, len(text) - _LENGTH))
        if start:
            start = text.find(" ", start, first) + 1 or start
        end = start + _LENGTH
        if end < len(text):
            end = max(text.rfind(" ", end - _LEAD_IN // 2, end + 1), 0) or end
        lead = _ELLIPSIS if start else ""
        trail = _ELLIPSIS if end < len(text) else ""
        shift = len(lead) - start
        inside = ((at + shift, min(to, end) + shift) for at, to, _ in places if start <= at < end)
        return lead + text[start:end] + trail, _merged(inside)

    def _window(self, text: str) -> Span:
        """The part of a long text with most of the query's words, as reading all of it is slow."""
        if len(text) <= (_LONGEST_READ_WHOLE if text.isascii() else _BLOCK):
            return 0, len(text)
        runs = [f" {' '.join(run)} " for starting in self._runs.values() for run in starting]
        best, most = 0, 0
        for start in range(0, len(text), _BLOCK):
            words = " ".join(index_texts(text[start : start + _BLOCK + _LENGTH]))
            terms = f" {' '.join(stems(words))} "
            if (found := sum(run in terms for run in runs)) > most:
                best, most = start, found
            if most == len(runs):
                break
        return max(best - _LENGTH, 0), best + _BLOCK + _LENGTH

    def _places(self, text: str) -> list[tuple[int, int, str]]:
        """The start, end and stems of each match."""
        return [
            (offset + start, offset + end, term)
            for offset, stop in self._stretches(text)
            for start, end, term in self._places_in(text[offset:stop])
        ]

    def _stretches(self, text: str) -> list[Span]:
        """The spans that may hold a match, found by prefix, as a stem starts like its word."""
        if not text.isascii():
            return [(0, len(text))]
        lowered, stretches = text.lower() + " ", []
        for stem, runs in self._runs.items():
            beginning = stem[: max(len(stem) - 2, 1)]
            reach = _LONGEST_PHRASE if max(map(len, runs)) > 1 else 0
            at = lowered.find(beginning)
            while at >= 0:
                end = lowered.find(" ", min(at + reach, len(text)))
                stretches.append((lowered.rfind(" ", 0, at) + 1, end))
                at = lowered.find(beginning, at + 1)
        return _merged(sorted(stretches))

    def _places_in(self, text: str) -> list[tuple[int, int, str]]:
        words = list(words_in(text))
        terms = stems(" ".join(word.text for word in words))
        places = []
        for index, (word, term) in enumerate(zip(words, terms, strict=True)):
            for run in self._runs.get(term, ()):
                if terms[index : index + len(run)] == run:
                    places.append((word.start, words[index + len(run) - 1].end, " ".join(run)))
            if word.parts:
                parts = stems(" ".join(word.parts))
                runs = (run for part in parts for run in self._runs.get(part, ()))
                places += [(word.start, word.end, run[0]) for run in runs if {*run} <= {*parts}]
        return places


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in spans:
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
