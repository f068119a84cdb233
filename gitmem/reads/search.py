"""Search by words: BM25 among the memories that the filters allow."""

from collections.abc import Sequence
from dataclasses import dataclass

from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.index.filters import EVERYTHING, Selection
from gitmem.index.query import Clause, read_query
from gitmem.index.snippets import Highlighter, as_prose
from gitmem.index.text import Among, Matches
from gitmem.model.dates import iso
from gitmem.reads.pages import Page, check_bounds, cut


@dataclass(frozen=True)
class Hit:
    """The matches are `(start, end)` offsets, in characters, into the title and the snippet."""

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


@dataclass(frozen=True)
class Hits(Page[Hit]):
    """`hidden` counts inactive matches. `corrected` has the words that were taken for typos."""

    hidden: int
    corrected: dict[str, str]


def search(
    view: View, query: str, selection: Selection, inactive: bool, limit: int, offset: int
) -> Hits:
    check_bounds(limit, offset)
    clauses = read_query(query)
    if not clauses:
        return Hits((), 0, False, 0, {})
    allowed = None if selection == EVERYTHING else view.catalogue.numbers(selection)
    unwanted = [] if inactive else view.catalogue.inactive_numbers()

    end = limit and offset + limit

    def matches(clauses: Sequence[Clause]) -> tuple[Matches, int]:
        found = view.text.search(clauses, Among(allowed, unwanted), end, name=query, ties=True)
        with_inactive = view.text.search(clauses, Among(allowed), 1) if unwanted else found
        return found, with_inactive.total - found.total

    found, hidden = matches(clauses)
    corrected: dict[str, str] = {}
    if not found.total and not hidden:
        from gitmem.index.typos import corrections

        corrected = corrections(view.text, view.catalogue, clauses)
    if corrected:
        clauses = [Clause((word,)) for word in corrected.values()]
        found, hidden = matches(clauses)
    # Another process may have indexed a memory that is newer than this view: it has no id here.
    ids = view.catalogue.ids_of(found.scores)
    page = cut(sorted(ids, key=lambda number: (-found.scores[number], ids[number])), limit, offset)
    rows, highlighter = view.catalogue.numbered(page), Highlighter(clauses)
    hits = [_hit(view, rows[number], found.scores[number], highlighter) for number in page]
    truncated = offset + len(hits) < found.total
    return Hits(tuple(hits), found.total, truncated, hidden, corrected if hits or hidden else {})


def _hit(view: View, row: Row, score: float, highlighter: Highlighter) -> Hit:
    contents = view.catalogue.contents(row.number)
    body = contents.body.removeprefix(f"# {row.title}\n")
    passages = []
    for text in dict.fromkeys([as_prose(body), contents.summary, body]):
        passages.append(highlighter.snippet(text))
        if passages[-1][1]:
            break
    snippet, spans = max(passages, key=lambda passage: (bool(passage[1]), bool(passage[0])))
    return Hit(
        id=row.id,
        title=row.title,
        type=row.type,
        score=score,
        snippet=snippet,
        updated=iso(row.updated),
        trust=row.trust,
        scope=row.scope,
        inactive=row.inactive,
        title_matches=tuple(highlighter.spans(row.title)),
        snippet_matches=tuple(spans),
    )
