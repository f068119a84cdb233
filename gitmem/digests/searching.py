"""Finds past sessions by their words: BM25 over turns, and one result a session."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from sqlite3 import Connection

from gitmem.digests.queries import all_sessions, turn_numbered
from gitmem.digests.results import Digest, PastSession
from gitmem.index.query import Clause, close_pairs, read_query
from gitmem.index.snippets import Highlighter, as_prose

# Each further turn that matches counts this much of the one before it.
_NEXT_TURN = 0.3


class SessionSearch:
    def __init__(self, database: Connection, query: str) -> None:
        self._database, self._clauses = database, read_query(query)
        self._best_turns: dict[str, int] = {}

    def ranked(self) -> list[PastSession]:
        """Every session that matches, the best first. They have no snippets yet."""
        if not self._clauses:
            return []
        scores: dict[str, float] = defaultdict(float)
        weights: dict[str, float] = defaultdict(lambda: 1.0)
        for session, number, score in self._database.execute(
            "select session, number, -bm25(words) as score from words"
            " join turns on number = words.rowid where words match ? order by score desc",
            (_expression(self._clauses),),
        ):
            self._best_turns.setdefault(session, number)
            scores[session] += weights[session] * score
            weights[session] *= _NEXT_TURN
        found = (one for one in all_sessions(self._database).values() if one.session in scores)
        return sorted(found, key=lambda one: -scores[one.session])

    def with_snippet(self, found: PastSession) -> PastSession:
        if found.session not in self._best_turns:
            return found
        place, turn = turn_numbered(self._database, self._best_turns[found.session])
        snippet, matches = Highlighter(self._clauses).snippet(as_prose(_whole_text(turn)))
        return replace(found, snippet=snippet, snippet_matches=tuple(matches), turn=place)


def _expression(clauses: Sequence[Clause]) -> str:
    """An FTS5 query. Words hold no double quote, so none can be read as syntax."""
    forms = [form for one in clauses for form in (" ".join(one.words), *one.other_forms)]
    pairs = ('NEAR("{}" "{}", {})'.format(*one.words, one.slop) for one in close_pairs(clauses))
    return " OR ".join([*(f'"{form}"' for form in dict.fromkeys(forms)), *pairs])


def _whole_text(turn: Digest) -> str:
    failures = (text for one in turn.failures for text in (one.command, one.error, one.passed))
    return "\n· ".join(filter(None, [turn.asked, turn.answer, *failures, *turn.files]))
