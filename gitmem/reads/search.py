"""Search: a page of the ranked memories that the filters allow, each with its best passage."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from gitmem.citations.staleness import standing_of
from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.index.filters import EVERYTHING, Selection
from gitmem.index.query import Clause, read_query
from gitmem.index.snippets import Highlighter, as_prose
from gitmem.index.text import SearchFilter
from gitmem.model.dates import iso
from gitmem.reads.pages import Page, check_bounds, cut
from gitmem.search.embeddings.optional import nearness_to
from gitmem.search.rank import RankedQuery, Ranking, rank
from gitmem.search.score import Explanation, Score, explanation_of


@dataclass(frozen=True)
class Hit:
    """A memory that a search found. Its matches are `(start, end)` offsets in characters."""

    id: str
    title: str
    type: str
    score: float
    snippet: str
    updated: str
    trust: str
    scope: str
    inactive: tuple[str, ...]
    title_matches: tuple[tuple[int, int], ...]
    snippet_matches: tuple[tuple[int, int], ...]
    stale: bool = False
    faded: bool = False
    store: str = ""
    explain: Explanation | None = None
    minor: bool = field(default=False, kw_only=True)
    """Whether it is stale only by minor changes."""
    elsewhere: bool = field(default=False, kw_only=True)
    """Whether it is about another branch's code."""


@dataclass(frozen=True)
class Hits(Page[Hit]):
    """A page of hits. `hidden` counts inactive matches; `corrected` maps typos to fixes."""

    results: tuple[Hit, ...]
    hidden: int
    corrected: dict[str, str]
    notes: tuple[str, ...] = ()


class SearchRequest(NamedTuple):
    query: str
    selection: Selection
    inactive: bool
    limit: int
    offset: int = 0
    explain: bool = False
    comparable: bool = False
    """Whether the scores must be comparable with another store's."""
    among: SearchFilter = SearchFilter()
    borrowing: bool = True
    """Whether to also use related words, and episodic memories saved just around a match."""

    def for_merging(self) -> "SearchRequest":
        check_bounds(self.limit, self.offset)
        limit = self.offset + self.limit if self.limit else 0
        return self._replace(limit=limit, offset=0, comparable=True)


def search(view: View, request: SearchRequest) -> Hits:
    query, selection, inactive, limit, offset, *_ = request
    check_bounds(limit, offset)
    clauses = read_query(query)
    if not clauses:
        return Hits((), 0, False, 0, {})
    allowed = None if selection == EVERYTHING else view.catalogue.numbers(selection)
    unwanted = [] if inactive else view.catalogue.inactive_numbers()
    among = request.among._replace(only=allowed, without=unwanted)
    is_exact = any(clause.quoted for clause in clauses)
    nearness, notes = (None, ()) if is_exact else nearness_to(view, query)
    # Whoever looks up one word, one name or a phrase wants only the memories that hold it.
    borrowing = request.borrowing and not is_exact and min(len(clauses), len(query.split())) > 1

    def ranked(clauses: Sequence[Clause]) -> tuple[Ranking, int]:
        question = RankedQuery(query, clauses, among, nearness, borrowing)
        ranking = rank(view, question, limit and offset + limit)
        with_inactive = unwanted and view.text.search(clauses, among._replace(without=()), 1)
        return ranking, with_inactive.total - ranking.matching if with_inactive else 0

    ranking, hidden = ranked(clauses)
    corrected: dict[str, str] = {}
    if not ranking.matching and not hidden:
        from gitmem.index.typos import corrections

        corrected = corrections(view.text, view.catalogue, clauses)
    if corrected:
        clauses = [Clause((word,)) for word in corrected.values()]
        ranking, hidden = ranked(clauses)
    page = {number: ranking.scores[number] for number in cut([*ranking.scores], limit, offset)}
    hits = hits_of(view, page, clauses, request.explain, request.comparable)
    truncated = offset + len(hits) < ranking.total
    meant = corrected if ranking.matching or hidden else {}
    return Hits(tuple(hits), ranking.total, truncated, hidden, meant, notes)


def search_deleted(view: View, request: SearchRequest) -> Hits:
    from gitmem.reads.deleted import deleted_memories

    with deleted_memories(view, words=True) as deleted:
        return search(deleted, request._replace(inactive=True))


def merged(pages: Sequence[Hits], request: SearchRequest) -> Hits:
    """Merge several stores' pages. Typo-corrected ones are dropped if any other has a hit."""
    if any(page.results and not page.corrected for page in pages):
        pages = [page for page in pages if not page.corrected]
    hits = sorted((hit for page in pages for hit in page.results), key=lambda hit: -hit.score)
    results = tuple(cut(hits, request.limit, request.offset))
    total = sum(page.total for page in pages)
    return Hits(
        results=results,
        total=total,
        truncated=request.offset + len(results) < total,
        hidden=sum(page.hidden for page in pages),
        corrected={old: new for page in pages for old, new in page.corrected.items()},
        notes=tuple(note for page in pages for note in page.notes),
    )


def hits_of(
    view: View, scores: dict[int, Score], clauses: Sequence[Clause], explain: bool, comparable: bool
) -> list[Hit]:
    rows, (stale, elsewhere) = view.catalogue.numbered(scores), standing_of(view, scores)
    view.fading.prepare(rows.values())
    scale = 1 / view.text.whole_score(clauses) if comparable and scores else 1
    highlighter, hits = Highlighter(clauses), []
    for number, score in scores.items():
        row = rows[number]
        score.lifts["store"] = scale
        snippet, spans = _passage(view, row, highlighter)
        hit = Hit(
            id=row.id,
            title=row.title,
            type=row.type,
            score=score.total,
            snippet=snippet,
            updated=iso(row.updated),
            trust=row.trust,
            scope=row.scope,
            inactive=row.inactive,
            title_matches=tuple(highlighter.spans(row.title)),
            snippet_matches=tuple(spans),
            stale=number in stale,
            minor=stale.get(number, False),
            elsewhere=number in elsewhere,
            faded=view.fading.is_faded(row),
            store=view.layout.root,
            explain=explanation_of(score) if explain else None,
        )
        hits.append(hit)
    return hits


def _passage(view: View, row: Row, highlighter: Highlighter) -> tuple[str, list[tuple[int, int]]]:
    contents = view.catalogue.contents(row.number)
    body = contents.body.removeprefix(f"# {row.title}\n")
    passages = []
    for text in dict.fromkeys([as_prose(body), contents.summary, body]):
        passages.append(highlighter.snippet(text))
        if passages[-1][1]:
            break
    else:
        if (in_header := highlighter.snippet(contents.extras_shown))[1]:
            return in_header
    return max(passages, key=lambda passage: (bool(passage[1]), bool(passage[0])))
