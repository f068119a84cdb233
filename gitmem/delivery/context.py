"""Chooses among offers, words them within a budget, and records what was told."""

import os
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from gitmem.activity.usage import Usage
from gitmem.errors import InvalidInput
from gitmem.model.dates import iso
from gitmem.model.printable import to_json
from gitmem.ranking.score import Explanation
from gitmem.reads.pages import Page
from gitmem.recall.framing import fitted
from gitmem.recall.likeness import repeats_any, statement_of
from gitmem.recall.offers import Delivered, Offer
from gitmem.vcs.layout import Layout
from gitmem.vcs.locks import exclusive


@dataclass(frozen=True)
class Context(Page[Delivered]):
    """`text` is what an agent is given, and empty for silence. `via` is who asked for it."""

    text: str = ""
    time: str | None = None
    session: str | None = None
    via: str | None = None
    notes: tuple[str, ...] = ()


class Delivery(NamedTuple):
    """The first of the `layouts` keeps the record of what was told."""

    layouts: Sequence[Layout]
    session: str | None
    listener: str | None
    via: str
    heading: str
    budget: int
    most: int
    once: bool
    """Whether to leave out what the listener has been told."""

    def of(self, offers: Sequence[Offer], more: int, notes: tuple[str, ...]) -> Context:
        if self.budget < 0:
            raise InvalidInput("the budget is negative", "Give a number of tokens, such as 800.")
        if not offers:
            return Context((), 0, False, notes=notes)
        with ExitStack() as held:
            # Hooks run in parallel, and two of them must not both find a memory untold.
            with suppress(OSError):
                held.enter_context(exclusive(os.path.join(self.layouts[0].local, "telling.lock")))
            told = self._told()
            fresh = [one for one in _without_repeats(offers) if one.row.revision not in told]
            total = len(fresh if self.once else offers) + more if fresh else 0
            entries = [one.entry for one in fresh[: self.most]]
            text, count = fitted(self.heading, entries, total, self.budget)
            hits, now = tuple(one.hit for one in fresh[:count]), iso(time.time())
            context = Context(hits, total, count < total, text, now, self.session, self.via, notes)
            if count:
                self._record(fresh[:count], context)
            return context

    def _told(self) -> set[str]:
        layouts = self.layouts if self.once else ()
        return {one for layout in layouts for one in Usage(layout).told(self.listener or "")}

    def _record(self, offers: Sequence[Offer], context: Context) -> None:
        for layout in self.layouts:
            if own := [one for one in offers if one.hit.store == layout.root]:
                given = [(one.row.first_id, one.row.revision, one.hit.faded) for one in own]
                Usage(layout).deliver(self.listener, given)
        Usage(self.layouts[0]).keep_telling(to_json(context))


def last_told(layouts: Sequence[Layout]) -> Context:
    tellings = [telling for layout in layouts if (telling := Usage(layout).last_telling())]
    if not tellings:
        return Context((), 0, False)
    telling = max(tellings, key=lambda telling: telling["time"])
    hits = (
        Delivered(**hit | {"explain": hit["explain"] and Explanation(**hit["explain"])})
        for hit in telling["results"]
    )
    return replace(Context(**telling), results=tuple(hits), notes=())


def _without_repeats(offers: Sequence[Offer]) -> list[Offer]:
    kept: dict[str, Offer] = {}
    for offer in offers:
        if not repeats_any(text := statement_of(offer.row, offer.body) or offer.row.id, kept):
            kept[text] = offer
    return list(kept.values())
