"""Ranks memories for a query. BM25 picks a pool of candidates, and everything else orders it.

The pool does not depend on the page that is asked for, so pages never overlap. Matches past it
follow in the order of their words alone.
"""

import time
from collections.abc import Sequence, Set
from typing import TYPE_CHECKING, NamedTuple

from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.index.query import Clause, close_pairs
from gitmem.index.text import Among
from gitmem.ranking.lifts import lifts_of
from gitmem.ranking.named import named_in
from gitmem.ranking.score import Score
from gitmem.ranking.structure import Sessions, link_shares

if TYPE_CHECKING:
    from gitmem.ranking.meaning.nearness import Nearness

_POOL = 100
_MOST_WORDS_LENT = 24
# Shares of the best score for words.
_MEANING_SHARE, _MEANING_SHARE_OF_A_TURN, _RELATED_SHARE = 0.9, 0.55, 0.5
_FEEDBACK_FROM_WORDS, _FEEDBACK_FROM_MATCHES = 3, 10


class Question(NamedTuple):
    text: str
    clauses: Sequence[Clause]
    among: Among
    nearness: "Nearness | None" = None
    borrowing: bool = False
    """Whether to look beyond its words: at the events beside a match, and at related words."""


class Ranking(NamedTuple):
    """`scores` is in order, and holds at least as many as were asked for."""

    scores: dict[int, Score]
    rows: dict[int, Row]
    total: int
    matching: int
    """How many hold a word of the query."""


def rank(view: View, question: Question, depth: int) -> Ranking:
    """`depth` is how many are needed, or 0 for all."""
    text, clauses, among, *_ = question
    found = view.text.search(clauses, among, depth and max(depth, _POOL), name=text, ties=True)
    # Another process may have indexed a memory that is newer than this view: it has no id here.
    ids = view.catalogue.ids_of(found.scores)
    by_words = sorted(ids, key=lambda number: (-found.scores[number], ids[number]))
    pool = _Pool(view, question, {number: found.scores[number] for number in by_words[:_POOL]})
    scores = pool.scores(is_all=len(by_words) <= _POOL)
    total = found.total + sum(not score.relevance["words"] for score in scores.values())
    totals = {number: score.total for number, score in scores.items()}
    order = sorted(scores, key=lambda number: (-totals[number], pool.rows[number].id))
    ranked = {number: scores[number] for number in order}
    if rest := [number for number in by_words[_POOL:] if number not in scores]:
        below = min(totals[order[-1]] / found.scores[rest[0]], 1)
        ranked |= {one: Score({"words": found.scores[one]}, {"cap": below}) for one in rest}
    return Ranking(ranked, pool.rows, total, found.total)


class _Pool:
    def __init__(self, view: View, question: Question, words: dict[int, float]) -> None:
        self._view = view
        self._question = question
        self._words = words
        self._now = int(time.time())
        self._named = named_in(view, question.text, question.clauses, self._now)
        self.rows: dict[int, Row] = {}

    def scores(self, is_all: bool) -> dict[int, Score]:
        view, nearness = self._view, self._question.nearness
        if not is_all:
            self._add_the_named()
        near = nearness.best(self._question.among, self._words) if nearness else {}
        self.rows = view.catalogue.numbered(self._words.keys() | near.keys())
        sessions = Sessions(view, self.rows.values())
        if sessions and self._question.borrowing:
            events = view.text.allowed(self._question.among, sessions.events_around(self.rows))
            self.rows |= view.catalogue.numbered(events - self.rows.keys())
        if not is_all:
            self._words |= self._matches(self._question.clauses, self.rows.keys() - self._words)
        scores = {number: Score(parts, {}) for number, parts in self._own(near).items()}
        self._lend(scores, sessions)
        view.wear.prepare(self.rows.values())
        for number, row in self.rows.items():
            scores[number].lifts = self._named.lifts(row) | lifts_of(row, view.wear, self._now)
        for number, score in scores.items():
            if score.is_borrowed:
                lenders = [scores[one] for one, _ in sessions.around(number) if one in scores]
                score.keep_below(max(one.total for one in lenders if not one.is_borrowed))
        return {number: score for number, score in scores.items() if any(score.relevance.values())}

    def _add_the_named(self) -> None:
        clauses, among = self._question.clauses, self._question.among
        for selection in self._named.selections():
            numbers = set(self._view.catalogue.numbers(selection))
            only = numbers if among.only is None else numbers.intersection(among.only)
            found = self._view.text.search(clauses, among._replace(only=list(only)), _POOL)
            self._words = found.scores | self._words

    def _own(self, near: dict[int, float]) -> dict[int, dict[str, float]]:
        clauses = self._question.clauses
        phrases = self._matches(close_pairs(clauses), self._words.keys())
        best = max(self._words.values(), default=0) or self._view.text.whole_score(clauses) / 2
        related = self._related()
        return {
            number: {
                "words": self._words.get(number, 0),
                "phrases": phrases.get(number, 0),
                "meaning": best
                * (_MEANING_SHARE_OF_A_TURN if row.is_turn else _MEANING_SHARE)
                * near.get(number, 0),
                "related words": best * _RELATED_SHARE * related.get(number, 0),
            }
            for number, row in self.rows.items()
        }

    def _related(self) -> dict[int, float]:
        """From 0 to 1. A turn's subject is in its neighbours; a short query may have several."""
        words = {
            n: one for n, one in self._words.items() if n in self.rows and not self.rows[n].is_turn
        }
        is_long = len(self._question.clauses) >= _FEEDBACK_FROM_WORDS
        if not (self._question.borrowing and is_long and len(words) >= _FEEDBACK_FROM_MATCHES):
            return {}
        from gitmem.ranking.feedback import related_words

        scores = self._matches(related_words(self._view, words), words.keys())
        best = max(scores.values(), default=0)
        return {number: score / best for number, score in scores.items() if best}

    def _lend(self, scores: dict[int, Score], sessions: Sessions) -> None:
        words = {number: score for number, score in self._words.items() if number in scores}
        for number, share in link_shares(self._view, words).items():
            scores[number].relevance["links"] = share
        if not sessions:
            return
        clauses = self._question.clauses[:_MOST_WORDS_LENT]
        each = [self._matches([clause], words.keys()) for clause in clauses]
        each.append({number: score.relevance["meaning"] for number, score in scores.items()})
        gains = sessions.borrowed(each)
        for number, score in scores.items():
            score.relevance["neighbours"] = gains.get(number, 0)
        so_far = {number: sum(score.relevance.values()) for number, score in scores.items()}
        for number, share in sessions.shares(so_far).items():
            scores[number].relevance["session"] = share

    def _matches(self, clauses: Sequence[Clause], numbers: Set[int]) -> dict[int, float]:
        if not (clauses and numbers):
            return {}
        return self._view.text.search(clauses, Among(list(numbers)), len(numbers)).scores
