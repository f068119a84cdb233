"""Relevance that a memory borrows: from those saved around it, and from those linked to it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.model.traits import ASKS

# By how many places later the borrower was saved: an answer follows its question.
_NEIGHBOUR_SHARES = {1: 0.7, -1: 0.5, 2: 0.5, -2: 0.3}
_SHARES_OF_A_QUESTION = {**_NEIGHBOUR_SHARES, 1: 0.95}
# Facts saved in one session have less to do with each other than its events have.
_UNLESS_EPISODIC = 0.3
_SESSION_SHARE = 0.3
_LINK_SHARE = 0.1

Scores = Mapping[int, float]


class Sessions:
    """The sessions of some memories, each in the order in which it was saved."""

    def __init__(self, view: View, rows: Iterable[Row]) -> None:
        self._places: dict[int, tuple[list[int], int]] = {}
        self._around: dict[int, list[tuple[int, float]]] = {}
        self._episodic: set[int] = set()
        self._asking: set[int] = set()
        for session in {row.session for row in rows if row.session}:
            members = view.catalogue.in_session(session)
            numbers = [number for number, *_ in members]
            self._places.update((number, (numbers, at)) for at, number in enumerate(numbers))
            self._episodic.update(number for number, kind, _ in members if kind == "episodic")
            self._asking.update(number for number, _, traits in members if traits & ASKS)

    def __bool__(self) -> bool:
        return any(len(members) > 1 for members, _ in self._places.values())

    def around(self, number: int) -> list[tuple[int, float]]:
        """Its neighbours, each with the share of its score that it lends them."""
        if number not in self._around:
            members, at = self._places.get(number, ([], 0))
            shares = _SHARES_OF_A_QUESTION if number in self._asking else _NEIGHBOUR_SHARES
            self._around[number] = [
                (members[at + step], share * self._closeness(number))
                for step, share in shares.items()
                if 0 <= at + step < len(members)
            ]
        return self._around[number]

    def events_around(self, numbers: Iterable[int]) -> set[int]:
        near = {other for number in numbers for other, _ in self.around(number)}
        return near & self._episodic

    def borrowed(self, each: Iterable[Scores]) -> dict[int, float]:
        """Summed over the words: what the best neighbour's share adds to a memory's own score."""
        gains: dict[int, float] = defaultdict(float)
        for scores in each:
            best: dict[int, float] = {}
            for lender, score in scores.items():
                for number, share in self.around(lender):
                    if share * score > best.get(number, scores.get(number, 0)):
                        best[number] = share * score
            for number, score in best.items():
                gains[number] += score - scores.get(number, 0)
        return gains

    def shares(self, scores: Scores) -> dict[int, float]:
        """For each memory, a part of the best score of the others in its session."""
        leaders: dict[int, list[int]] = {}
        shared = [number for number in scores if number in self._places]
        for number in sorted(shared, key=scores.__getitem__, reverse=True):
            leaders.setdefault(self._places[number][0][0], []).append(number)
        return {
            number: _SESSION_SHARE * self._closeness(number) * scores[ranked[0]]
            for ranked in leaders.values()
            if len(ranked) > 1
            for number in ranked
        }

    def _closeness(self, number: int) -> float:
        return 1 if number in self._episodic else _UNLESS_EPISODIC


def link_shares(view: View, scores: Scores) -> dict[int, float]:
    """Two matches that are linked each gain a share of the weaker one."""
    shares: dict[int, float] = {}
    for one, other in view.catalogue.links_among(scores):
        share = _LINK_SHARE * min(scores[one], scores[other])
        for number in (one, other):
            shares[number] = max(shares.get(number, 0), share)
    return shares
