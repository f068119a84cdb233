"""What a session's start tells: the core memories, open tasks, stale memories, and titles."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gitmem.citations.staleness import staleness_of
from gitmem.delivery.context import Section, worded
from gitmem.delivery.framing import tokens_in
from gitmem.delivery.offers import ALWAYS, FULL, NAMED, Offers, line_of, merged, of_rows
from gitmem.delivery.visibility import Visibility
from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.index.filters import Selection
from gitmem.settings.config import Settings

# In tokens. Codex takes about 2,500 from a hook, and Claude Code 10,000 characters. The rest of
# that is left for gitmem's own words.
OPENING_BUDGET = 2300
LISTED = "listed at the start"

_BUDGET_OF_A_LIST = 350
_MOST_READ = 300


class Opening(NamedTuple):
    """One store's offers for each section."""

    core: Offers
    tasks: Offers
    stale: Offers
    titles: Offers


@dataclass(frozen=True)
class SessionStart:
    """What the memories at a session's start cost in `tokens`, and what did not fit."""

    tokens: int = 0
    core: int = 0
    titles: int = 0
    core_left_out: tuple[str, ...] = ()
    titles_left_out: int = 0


def opening_of(settings: Settings, view: View, visibility: Visibility) -> Opening:
    offerable = visibility.offerable()

    def offers(selection: Selection, order: str, budget: int, depth: str, why: str) -> Offers:
        read = view.catalogue.select(selection, order, _MOST_READ, 0)
        view.fading.prepare(read)
        rows = [row for row in read if visibility.may_offer(row, asked=False)]
        unread = view.catalogue.count(selection) - len(read) if len(read) == _MOST_READ else 0
        kept = rows if depth == ALWAYS else _enough_for(rows, budget)
        found = of_rows(view, visibility, kept, why, depth)
        return found._replace(more=len(rows) - len(kept) + unread)

    core = offerable.core().without_globs()
    stale = offerable.among(one for one, minor in staleness_of(view).items() if not minor)
    return Opening(
        offers(core, "importance", settings.core_budget, ALWAYS, "is core"),
        offers(offerable.open_tasks(), "importance", _BUDGET_OF_A_LIST, FULL, "is an open task"),
        offers(stale, "importance", _BUDGET_OF_A_LIST, FULL, "cites code that has changed"),
        # Some of these will have been told in the other sections.
        offers(offerable.without_tasks(), "standing", OPENING_BUDGET, NAMED, LISTED),
    )


def sections_of(settings: Settings, openings: Sequence[Opening]) -> list[Section]:
    """The sections for all of an agent's stores. If room runs out, the last go short."""
    core, tasks, stale, titles = (
        merged([opening[part] for opening in openings]) for part in range(len(Opening._fields))
    )
    contents = "Also saved. `read` opens one by its id, and `recall` searches them all."
    return [
        Section("Core: these always apply.", core, settings.core_budget, _MOST_READ),
        Section("Open tasks.", tasks, _BUDGET_OF_A_LIST, _MOST_READ),
        Section(
            "Stale: the code that they cite has changed.", stale, _BUDGET_OF_A_LIST, _MOST_READ
        ),
        Section(contents, titles, settings.titles_budget, _MOST_READ, is_contents=True),
    ]


def cost_of(sections: Sequence[Section]) -> SessionStart:
    text, (core, *_, titles), totals = worded(sections, OPENING_BUDGET, set())
    whole = {offer.row.revision for offer in core if offer.hit.depth == ALWAYS}
    cut = [one.row.id for one in sections[0].found.best if one.row.revision not in whole]
    tokens = tokens_in(text) if text else 0
    return SessionStart(tokens, len(whole), len(titles), tuple(cut), totals[-1] - len(titles))


def _enough_for(rows: list[Row], budget: int) -> list[Row]:
    """The first rows, as many as could fill the budget even if each is only named."""
    for count, row in enumerate(rows):
        if budget < 0:
            return rows[:count]
        budget -= tokens_in(line_of(row))
    return rows
