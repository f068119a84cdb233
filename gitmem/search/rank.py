"""Ranks memories for a query. BM25 picks a pool of candidates, and everything else orders it.

The pool does not depend on the page that is asked for, so pages never overlap. Matches past it
follow in the order of their words alone.
"""

import time
from collections.abc import Sequence, Set
from typing import TYPE_CHECKING, NamedTuple

from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.index.filters import Selection
from gitmem.index.query import Clause, close_pairs
from gitmem.index.text import SearchFilter
from gitmem.search.conversations import ConversationRules, is_turn
from gitmem.search.lifts import lifts_of
from gitmem.search.related_words import related_words
from gitmem.search.score import Score

if TYPE_CHECKING:
    from gitmem.search.embeddings.nearness import Nearness

_POOL = 100
# Meaning and related words can each add this share of the best score for the query's words.
_MEANING_SHARE, _RELATED_SHARE = 0.9, 0.5
_LINK_SHARE = 0.1
_RELATED_FROM_WORDS, _RELATED_FROM_MATCHES = 3, 10


class RankedQuery(NamedTuple):
    text: str
    clauses: Sequence[Clause]
    among: SearchFilter
    nearness: "Nearness | None" = None
    borrowing: bool = False
    """Whether to also use related words, and episodic memories saved just around a match."""


class Ranking(NamedTuple):
    """The scores by memory number, best first, with the rows of those in the pool."""

    scores: dict[int, Score]
    rows: dict[int, Row]
    total: int
    matching: int
    """How many of the `total` contain a word of the query."""


def rank(view: View, query: RankedQuery, depth: int) -> Ranking:
    """Rank at least the best `depth` matches, or all of them if `depth` is 0."""
    text, clauses, among, *_ = query
    found = view.text.search(clauses, among, depth and max(depth, _POOL), name=text, ties=True)
    # Another process may have indexed a memory that is newer than this view: it has no id here.
    ids = view.catalogue.ids_of(found.scores)
    by_words = sorted(ids, key=lambda number: (-found.scores[number], ids[number]))
    pool = _Pool(view, query, {number: found.scores[number] for number in by_words[:_POOL]})
    scores = pool.scores(has_every_match=len(by_words) <= _POOL)
    total = found.total + sum(not score.relevance["words"] for score in scores.values())
    totals = {number: score.total for number, score in scores.items()}
    order = sorted(scores, key=lambda number: (-totals[number], pool.rows[number].id))
    ranked = {number: scores[number] for number in order}
    if rest := [number for number in by_words[_POOL:] if number not in scores]:
        below = min(totals[order[-1]] / found.scores[rest[0]], 1)
        ranked |= {one: Score({"words": found.scores[one]}, {"cap": below}) for one in rest}
    return Ranking(ranked, pool.rows, total, found.total)


class _Pool:
    """The candidates that are scored in full. `words` has the BM25 score of each match."""

    def __init__(self, view: View, query: RankedQuery, words: dict[int, float]) -> None:
        self._view, self._query, self._words = view, query, words
        self._now = int(time.time())
        self._conversations = ConversationRules(view, query.text, query.clauses, self._now)
        self.rows: dict[int, Row] = {}

    def scores(self, has_every_match: bool) -> dict[int, Score]:
        view, query, conversations = self._view, self._query, self._conversations
        if not has_every_match:
            for selection in conversations.named_selections():
                self._words = self._best_matches_in(selection) | self._words
        near = query.nearness.best(query.among, self._words) if query.nearness else {}
        self.rows = view.catalogue.numbered(self._words.keys() | near.keys())
        events = conversations.read_sessions(self.rows)
        if events and query.borrowing:
            allowed = view.text.allowed(query.among, events)
            self.rows |= view.catalogue.numbered(allowed - self.rows.keys())
        if not has_every_match:
            self._words |= self._matches(query.clauses, self.rows.keys() - self._words)
        words = {number: score for number, score in self._words.items() if number in self.rows}
        scores = self._own_scores(words, near)
        # Two matches that are linked each gain a share of the weaker one's score.
        for pair in view.catalogue.links_among(words):
            share = _LINK_SHARE * min(words[number] for number in pair)
            for parts in (scores[number].relevance for number in pair):
                parts["links"] = max(parts.get("links", 0), share)
        conversations.lend(scores, (self._matches([one], words.keys()) for one in query.clauses))
        view.fading.prepare(self.rows.values())
        for number, row in self.rows.items():
            scores[number].lifts = conversations.lifts(row, lifts_of(row, view.fading, self._now))
        conversations.cap_borrowers(scores)
        return {number: score for number, score in scores.items() if any(score.relevance.values())}

    def _best_matches_in(self, selection: Selection) -> dict[int, float]:
        clauses, among = self._query.clauses, self._query.among
        numbers = set(self._view.catalogue.numbers(selection))
        only = numbers if among.only is None else numbers.intersection(among.only)
        return self._view.text.search(clauses, among._replace(only=list(only)), _POOL).scores

    def _own_scores(self, words: dict[int, float], near: dict[int, float]) -> dict[int, Score]:
        """Score each candidate by its own text, before other memories lend it anything."""
        clauses = self._query.clauses
        phrases = self._matches(close_pairs(clauses), self._words.keys())
        best = max(self._words.values(), default=0) or self._view.text.whole_score(clauses) / 2
        related, scores = self._related(words), {}
        for number, row in self.rows.items():
            meaning_share = self._conversations.meaning_share(row, usual=_MEANING_SHARE)
            relevance = {
                "words": words.get(number, 0),
                "phrases": phrases.get(number, 0),
                "meaning": best * meaning_share * near.get(number, 0),
                "related words": best * _RELATED_SHARE * related.get(number, 0),
            }
            scores[number] = Score(relevance, {})
        return scores

    def _related(self, words: dict[int, float]) -> dict[int, float]:
        """How well each match fits the related words, from 0 to 1."""
        # Not for turns, whose subject is in their neighbours, nor short, maybe ambiguous, queries.
        words = {number: score for number, score in words.items() if not is_turn(self.rows[number])}
        is_long = len(self._query.clauses) >= _RELATED_FROM_WORDS
        if not (self._query.borrowing and is_long and len(words) >= _RELATED_FROM_MATCHES):
            return {}
        scores = self._matches(related_words(self._view, words), words.keys())
        best = max(scores.values(), default=0)
        return {number: score / best for number, score in scores.items() if best}

    def _matches(self, clauses: Sequence[Clause], numbers: Set[int]) -> dict[int, float]:
        if not (clauses and numbers):
            return {}
        return self._view.text.search(clauses, SearchFilter(list(numbers)), len(numbers)).scores
