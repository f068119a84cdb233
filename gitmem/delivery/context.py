"""Formats the best candidate memories within a token budget, and records which were told."""

import os
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from gitmem.delivery.framing import fitted
from gitmem.delivery.likeness import repeats_any, statement_of
from gitmem.delivery.offers import Delivered, Offer, Offers
from gitmem.errors import InvalidInput
from gitmem.local_state.usage import Usage
from gitmem.model.dates import iso
from gitmem.model.printable import to_json
from gitmem.reads.pages import Page
from gitmem.search.score import Explanation
from gitmem.vcs.layout import Layout
from gitmem.vcs.locks import exclusive


@dataclass(frozen=True)
class Context(Page[Delivered]):
    """The `text` for an agent, empty if there is nothing to tell. `via` is the front end."""

    text: str = ""
    time: str | None = None
    session: str | None = None
    via: str | None = None
    notes: tuple[str, ...] = ()


class Delivery(NamedTuple):
    """Tells memories to one agent, the `listener`. The first store saves the last `Context`."""

    layouts: Sequence[Layout]
    session: str | None
    listener: str | None
    via: str
    once: bool
    """Whether to leave out what the listener has been told."""

    def deliver(self, found: Offers, heading: str, budget: int, most: int) -> Context:
        offers, more, notes = found
        if budget < 0:
            raise InvalidInput("the budget is negative", "Give a number of tokens, such as 800.")
        if not offers:
            return Context((), 0, False, notes=notes)
        with ExitStack() as held:
            # Hooks run in parallel, and two of them must not both tell the same memory.
            with suppress(OSError):
                held.enter_context(exclusive(os.path.join(self.layouts[0].local, "telling.lock")))
            layouts = self.layouts if self.once else ()
            told = {one for layout in layouts for one in Usage(layout).told(self.listener or "")}
            fresh = [one for one in _without_repeats(offers) if one.row.revision not in told]
            total = len(fresh if self.once else offers) + more if fresh else 0
            quotes = [one.note for one in fresh[:most]]
            text, count = fitted(heading, quotes, total, budget)
            hits, now = tuple(one.hit for one in fresh[:count]), iso(time.time())
            context = Context(hits, total, count < total, text, now, self.session, self.via, notes)
            if count:
                self._record(fresh[:count], context)
            return context

    def _record(self, offers: Sequence[Offer], context: Context) -> None:
        for layout in self.layouts:
            if own := [one for one in offers if one.hit.store == layout.root]:
                given = [(one.row.first_id, one.row.revision, one.hit.faded) for one in own]
                Usage(layout).deliver(self.listener, given)
        Usage(self.layouts[0]).keep_last_context(to_json(context))


def last_told(layouts: Sequence[Layout]) -> Context:
    answers = [answer for layout in layouts if (answer := Usage(layout).last_context())]
    if not answers:
        return Context((), 0, False)
    last = max(answers, key=lambda answer: answer["time"])
    hits = (
        Delivered(**hit | {"explain": hit["explain"] and Explanation(**hit["explain"])})
        for hit in last["results"]
    )
    return replace(Context(**last), results=tuple(hits), notes=())


def _without_repeats(offers: Sequence[Offer]) -> list[Offer]:
    kept: dict[str, Offer] = {}
    for offer in offers:
        if not repeats_any(text := statement_of(offer.row, offer.body) or offer.row.id, kept):
            kept[text] = offer
    return list(kept.values())
