"""Every ranking rule that serves conversation logs, with its weight.

A query may name an author or a date, or ask when. A memory borrows relevance from those saved
beside it in its session. A turn counts for less if it is short, or ends with a question.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.index.filters import EVERYTHING, Selection
from gitmem.index.query import Clause
from gitmem.index.words import index_texts
from gitmem.model.fading import DAY
from gitmem.model.traits import ASKS, ENDS_ASKING, TELLS_WHEN
from gitmem.search.query_dates import periods_in
from gitmem.search.score import Score

_FOR_AUTHOR, _FOR_DATE, _FOR_TELLING_WHEN, _FOR_A_QUESTION = 2.0, 3.0, 1.4, 0.8
_ASKING_WHEN = ("when ", "since when", "how long", "what year", "which year", "what date")
# What happened on a day is often written down a little later.
_BEFORE_A_DATE, _AFTER_A_DATE = DAY, 3 * DAY
# BM25 favours a remark of a few words over a statement that has something to say.
_FULL_LENGTH, _LENGTH_POWER = 300, 0.15
# The share of a score that goes to the memory saved N places later. Answers follow questions.
_NEIGHBOUR_SHARES = {1: 0.7, -1: 0.5, 2: 0.5, -2: 0.3}
_SHARES_OF_A_QUESTION = {**_NEIGHBOUR_SHARES, 1: 0.95}
# Facts saved in one session have less to do with each other than its events have.
_UNLESS_EPISODIC = 0.3
_SESSION_SHARE, _MEANING_SHARE_OF_A_TURN, _JUST_BELOW = 0.3, 0.55, 0.99
_MOST_PERIODS, _MOST_WORDS_LENT, _CHARACTERS_READ = 8, 24, 2000


def is_turn(row: Row) -> bool:
    """Whether a memory is an event of a session, which says little without those around it."""
    return row.class_ == "episodic" and bool(row.session)


class ConversationRules:
    """The rules as they apply to one query. Ranking calls the methods in the order given here."""

    def __init__(self, view: View, query: str, clauses: Sequence[Clause], now: int) -> None:
        self._view, query = view, query[:_CHARACTERS_READ]
        words = {word.removesuffix("'s") for clause in clauses for word in clause.words}
        authors = view.catalogue.authors()
        named = [author for author in authors if _short_name(author) in words]
        self._authors = named if len(named) < len(authors) else []
        periods = periods_in(query, now, _BEFORE_A_DATE, _AFTER_A_DATE)
        self._periods = list(dict.fromkeys(periods))[:_MOST_PERIODS]
        self._asks_when = query.lower().startswith(_ASKING_WHEN)
        # For each memory: its session's memories in the order saved, and its index among them.
        self._places: dict[int, tuple[list[int], int]] = {}
        self._episodic: set[int] = set()
        self._asking: set[int] = set()
        self._known_neighbours: dict[int, list[tuple[int, float]]] = {}

    def named_selections(self) -> Iterator[Selection]:
        """The memories of each named author and period, which words alone might rank too low."""
        yield from map(EVERYTHING.by_author, self._authors)
        yield from (EVERYTHING.created_between(*period) for period in self._periods)

    def read_sessions(self, rows: Mapping[int, Row]) -> set[int]:
        """Load the candidates' sessions. Returns the episodic memories saved beside a candidate."""
        for session in {row.session for row in rows.values() if row.session}:
            if len(members := self._view.catalogue.in_session(session)) > 1:
                numbers = [number for number, *_ in members]
                self._places.update((number, (numbers, at)) for at, number in enumerate(numbers))
                self._episodic.update(number for number, kind, _ in members if kind == "episodic")
                self._asking.update(number for number, _, traits in members if traits & ASKS)
        return {other for number in rows for other, _ in self._neighbours(number)} & self._episodic

    def meaning_share(self, row: Row, usual: float) -> float:
        return _MEANING_SHARE_OF_A_TURN if is_turn(row) else usual

    def lend(self, scores: Mapping[int, Score], by_word: Iterable[Mapping[int, float]]) -> None:
        """Add the `neighbours` and `session` parts, given the scores for each word of the query."""
        if not self._places:
            return
        meaning = {number: score.relevance["meaning"] for number, score in scores.items()}
        gains = self._gains([*islice(by_word, _MOST_WORDS_LENT), meaning])
        sessions: dict[int, list[int]] = defaultdict(list)
        for number, score in scores.items():
            score.relevance["neighbours"] = gains.get(number, 0)
            if number in self._places:
                sessions[self._places[number][0][0]].append(number)
        for numbers in sessions.values():
            if len(numbers) > 1:
                best = max(sum(scores[number].relevance.values()) for number in numbers)
                for number in numbers:
                    share = _SESSION_SHARE * self._closeness(number)
                    scores[number].relevance["session"] = share * best

    def lifts(self, row: Row, general: dict[str, float]) -> dict[str, float]:
        """A memory's score multipliers, `general` included, in the order `--explain` shows."""
        in_period = any(start <= row.created < end for start, end in self._periods)
        lifts = {
            "author": _FOR_AUTHOR if row.author in self._authors else 1,
            "date": _FOR_DATE if in_period else 1,
            "when": _FOR_TELLING_WHEN if self._asks_when and row.traits & TELLS_WHEN else 1,
            **general,
        }
        if is_turn(row):
            lifts["question"] = _FOR_A_QUESTION if row.traits & ENDS_ASKING else 1
            lifts["length"] = min(max(row.length, 1) / _FULL_LENGTH, 1) ** _LENGTH_POWER
        return lifts

    def cap_borrowers(self, scores: Mapping[int, Score]) -> None:
        """Keep a memory that does not match by itself below the best neighbour that does."""
        for number, score in scores.items():
            if score.is_borrowed:
                lenders = [scores[one] for one, _ in self._neighbours(number) if one in scores]
                ceiling = max(one.total for one in lenders if not one.is_borrowed)
                if score.total >= ceiling > 0:
                    score.lifts["cap"] = _JUST_BELOW * ceiling / score.total

    def _neighbours(self, number: int) -> list[tuple[int, float]]:
        """A memory's neighbours in its session, each with the share that the memory lends it."""
        if number not in self._known_neighbours:
            members, at = self._places.get(number, ([], 0))
            shares = _SHARES_OF_A_QUESTION if number in self._asking else _NEIGHBOUR_SHARES
            self._known_neighbours[number] = [
                (members[at + step], share * self._closeness(number))
                for step, share in shares.items()
                if 0 <= at + step < len(members)
            ]
        return self._known_neighbours[number]

    def _gains(self, by_word: Iterable[Mapping[int, float]]) -> dict[int, float]:
        """What each memory gains if, for each word, it takes a neighbour's share when higher."""
        gains: dict[int, float] = defaultdict(float)
        for scores in by_word:
            best: dict[int, float] = {}
            for lender, score in scores.items():
                for number, share in self._neighbours(lender):
                    if share * score > best.get(number, scores.get(number, 0)):
                        best[number] = share * score
            for number, score in best.items():
                gains[number] += score - scores.get(number, 0)
        return gains

    def _closeness(self, number: int) -> float:
        return 1 if number in self._episodic else _UNLESS_EPISODIC


def _short_name(actor: str) -> str | None:
    """What people call an actor: `ada` for `human:Ada Byron`, `codex` for `codex/1.2`."""
    kind, _, name = actor.rpartition(":")
    return None if kind == "process" else index_texts(name)[0].partition(" ")[0]
