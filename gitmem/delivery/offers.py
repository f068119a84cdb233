"""Finds offers: one store's candidate memories, before those too long or repeated are dropped."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import NamedTuple

from gitmem.delivery.framing import QuotedNote
from gitmem.delivery.standing import Standing, as_they_hold
from gitmem.delivery.visibility import MAY_HOLD, Visibility
from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.index.query import Clause
from gitmem.model.dates import local_time, start_of
from gitmem.model.fading import DAY
from gitmem.model.ids import last_segment
from gitmem.model.printable import counted, shortened
from gitmem.model.vocabulary import LEARNER
from gitmem.reads.search import Hit, SearchRequest, hits_of, search
from gitmem.search.score import Score
from gitmem.settings.locations import personal_folder

ALWAYS, FULL, NAMED = "always", "full", "named"
"""The depths at which a memory is told: whole as core, with its text, or by its id and title."""

_WHOLE_TEXT_UP_TO = 900
_LONGEST_TITLE, _LONGEST_FACT, _MOST_SOURCES = 160, 120, 2


@dataclass(frozen=True)
class Delivered(Hit):
    """A hit that an agent was given, `why`, and at which `depth`: `always`, `full` or `named`."""

    why: str = ""
    depth: str = FULL


class Cause(NamedTuple):
    """Why a memory is offered, and at which depth. The higher `score` comes first."""

    score: float
    depth: str
    why: str


class Offer(NamedTuple):
    hit: Delivered
    row: Row
    body: str
    note: QuotedNote

    def by_name(self) -> "Offer":
        return self._replace(hit=replace(self.hit, depth=NAMED), note=QuotedNote(self.note.line))


class Offers(NamedTuple):
    """The best offers, and how many `more` matched."""

    best: list[Offer]
    more: int = 0
    notes: tuple[str, ...] = ()


def merged(each: Sequence[Offers]) -> Offers:
    """Several stores' offers, with the best first."""
    best = sorted((one for found in each for one in found.best), key=lambda one: -one.hit.score)
    notes = tuple(note for found in each for note in found.notes)
    return Offers(best, sum(found.more for found in each), notes)


def searched(request: SearchRequest, view: View, visibility: Visibility) -> Offers:
    request = request._replace(among=visibility.among, borrowing=False, comparable=True)
    found = search(view, request)
    pairs = [(hit, row) for hit in found.results if (row := view.catalogue.get(hit.id))]
    if not request.inactive and view.catalogue.count(MAY_HOLD):
        selection = request.selection.superseded().citing()
        older = search(view, request._replace(selection=selection, inactive=True))
        rows = ((hit, view.catalogue.get(hit.id)) for hit in older.results if not older.corrected)
        pairs += [(hit, row) for hit, row in rows if row and visibility.revived(row)]
    permitted = [(hit, row) for hit, row in pairs if visibility.permits(row)]
    if not request.inactive:
        permitted = [(hit, row) for hit, row in permitted if not visibility.is_outdated(row)]
    standing = as_they_hold(view, visibility, permitted, in_full=True)
    best = [_offer(view, one, "matches the query") for one in standing]
    return Offers(best, found.total - len(found.results), found.notes)


def named(
    view: View, visibility: Visibility, ids: Sequence[str], asked: bool, why: str, most: int
) -> Offers:
    rows = [row for memory_id in ids if (row := view.catalogue.get(memory_id))]
    view.fading.prepare(rows)
    numbers = [row.number for row in rows if visibility.may_offer(row, asked)]
    causes = dict.fromkeys(numbers[:most], Cause(0, FULL, why))
    return Offers(of_causes(view, visibility, causes), len(numbers[most:]))


def of_rows(
    view: View, visibility: Visibility, rows: Sequence[Row], why: str, depth: str
) -> Offers:
    """Offer these memories in their order, whatever the prompt."""
    causes = {row.number: Cause(1 / place, depth, why) for place, row in enumerate(rows, 1)}
    return Offers(of_causes(view, visibility, causes))


def of_causes(
    view: View, visibility: Visibility, causes: Mapping[int, Cause], clauses: Sequence[Clause] = ()
) -> list[Offer]:
    """Offer these memories, by number. A long one is cut to the passage that fits `clauses`."""
    if not causes:
        return []
    rows, in_order = view.catalogue.numbered(causes), list(causes.values())
    scores = {number: Score({"relevance": cause.score}, {}) for number, cause in causes.items()}
    hits = hits_of(view, scores, clauses, explain=bool(clauses), comparable=False)
    found = [(hit, rows[number]) for number, hit in zip(causes, hits, strict=True)]
    in_full = any(cause.depth != NAMED for cause in in_order)
    standing = as_they_hold(view, visibility, found, in_full=in_full)
    return [
        _offer(view, one, in_order[one.place].why, in_order[one.place].depth) for one in standing
    ]


def line_of(row: Row) -> str:
    """What names a memory. The id already gives a title that is only the file's name."""
    is_titled = row.title != last_segment(row.id)
    return f"{row.id}: {shortened(row.title, _LONGEST_TITLE)}" if is_titled else row.id


def _offer(view: View, standing: Standing, why: str, depth: str = FULL) -> Offer:
    _, hit, row, contents, caveats = standing
    body = contents.body.removeprefix(f"# {row.title}\n").strip()
    title = "" if body and row.title == last_segment(row.id) else row.title[:_LONGEST_TITLE]
    matches_in_header = hit.snippet_matches and hit.snippet == contents.extras_shown
    whole = f"{body}\n{hit.snippet}" if matches_in_header else body
    if depth == FULL:
        texts = [whole, hit.snippet] if len(whole) <= _WHOLE_TEXT_UP_TO else [hit.snippet]
    else:
        texts = [whole] if depth == ALWAYS else []
    titled = [text if text.startswith(title.rstrip("…")) else f"{title}\n{text}" for text in texts]
    line = " ".join([line_of(row), *(f"({one.label})" for one in caveats)])
    written = _written(view, row)
    facts = " ".join(
        [_facts(hit, row, contents.sources, written), *(one.sentence for one in caveats)]
    )
    note = QuotedNote(line, facts, titled)
    return Offer(Delivered(**vars(hit), why=why, depth=depth), row, body, note)


def _facts(hit: Hit, row: Row, sources: list[str], written: int) -> str:
    age = _age(written, int(time.time()))
    facts = [row.type[:_LONGEST_FACT], age, row.trust, *row.inactive]
    if hit.store == personal_folder():
        facts.append("personal")
    facts += [f"cites {source[:_LONGEST_FACT]}" for source in sources[:_MOST_SOURCES]]
    return f"{row.id} ({', '.join(facts)})"


def _written(view: View, row: Row) -> int:
    """A text that states an earlier day, and has not changed since it arrived, is of that day."""
    if row.author.startswith(LEARNER):
        return row.created  # It is as old as the talk that it came from.
    is_as_it_arrived = row.created < row.updated and len(view.history.steps(row.id)) <= 1
    return row.created if is_as_it_arrived else row.updated


def _age(written: int, now: int) -> str:
    # A header's `2026-03-02` is that day in every zone, and is counted from its local start.
    if written % DAY == 0:
        written = start_of(datetime.fromtimestamp(written, UTC).date())
    seconds = now - written
    for days, unit in ((365, "year"), (30, "month"), (1, "day")):
        if (count := seconds // DAY // days) >= (2 if days > 1 else 1):
            return f"{counted(count, unit)} old"
    return "from yesterday" if local_time(written).date() < local_time(now).date() else "from today"
