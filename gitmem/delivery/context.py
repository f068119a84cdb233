"""Formats the best candidate memories within a token budget, and records which were told.

A listener is told a memory once in full and once by name, and never by name after in full.
"""

import os
import time
from collections.abc import Sequence, Set
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from gitmem.delivery.framing import fitted, framed, tokens_in
from gitmem.delivery.likeness import repeats_any, statement_of
from gitmem.delivery.offers import NAMED, Delivered, Offer, Offers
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


class Section(NamedTuple):
    """Offers under one heading, of which at most `most` are told, within `budget` tokens."""

    heading: str
    found: Offers
    budget: int
    most: int
    is_contents: bool = False
    """Whether it only lists what the store holds. A prompt can name such a memory again."""


class Worded(NamedTuple):
    """The text of some sections, what each of them told, and how many there were to tell."""

    text: str
    told: list[list[Offer]]
    totals: list[int]


def worded(sections: Sequence[Section], budget: int, heard: Set[str] | None) -> Worded:
    """Fit the sections into one frame, leaving out what has been `heard`, unless that is None."""
    room = budget - tokens_in(framed(""))
    texts, told, totals = [], [], []
    said: set[str] = set()
    for section in sections:
        offers, more, _ = section.found
        distinct = offers if section.is_contents else _without_repeats(offers)
        known = said | (heard or set())
        fresh = [one for one in distinct if known.isdisjoint(_marks_that_bar(one, section))]
        total = len(offers if heard is None and not said else fresh) + more if fresh else 0
        notes = [one.note for one in fresh[: section.most]]
        text, in_full = fitted(section.heading, notes, total, min(section.budget, room))
        given = [one if full else one.by_name() for one, full in zip(fresh, in_full, strict=False)]
        said.update(_mark(one, is_contents=False) for one in given)
        room -= tokens_in(text) if text else 0
        texts.append(text)
        told.append(given)
        totals.append(total)
    body = "\n\n".join(filter(None, texts))
    return Worded(body and framed(body), told, totals)


class Delivery(NamedTuple):
    """Tells memories to one agent, the `listener`. The first store saves the last `Context`."""

    layouts: Sequence[Layout]
    session: str | None
    listener: str | None
    via: str
    once: bool
    """Whether to leave out what the listener has been told."""

    def deliver(self, sections: Sequence[Section], budget: int) -> Context:
        if budget < 0:
            raise InvalidInput("the budget is negative", "Give a number of tokens, such as 800.")
        notes = tuple(dict.fromkeys(note for one in sections for note in one.found.notes))
        if not any(section.found.best for section in sections):
            return Context((), 0, False, notes=notes)
        with ExitStack() as held:
            # Hooks run in parallel, and two of them must not both tell the same memory.
            with suppress(OSError):
                held.enter_context(exclusive(os.path.join(self.layouts[0].local, "telling.lock")))
            text, told, totals = worded(sections, budget, self._heard() if self.once else None)
            marked = [
                (offer, _mark(offer, section.is_contents))
                for section, offers in zip(sections, told, strict=True)
                for offer in offers
            ]
            hits, total, now = tuple(one.hit for one, _ in marked), sum(totals), iso(time.time())
            is_cut = len(hits) < total
            context = Context(hits, total, is_cut, text, now, self.session, self.via, notes)
            if hits:
                self._record(marked, context)
            return context

    def _heard(self) -> set[str]:
        return {one for layout in self.layouts for one in Usage(layout).told(self.listener or "")}

    def _record(self, marked: Sequence[tuple[Offer, str]], context: Context) -> None:
        for layout in self.layouts:
            own = [(one, mark) for one, mark in marked if one.hit.store == layout.root]
            # To be named is no use of a memory, and does not keep it from fading.
            used = [(one.row.first_id, one.hit.faded) for one, _ in own if one.hit.depth != NAMED]
            if own:
                Usage(layout).deliver(self.listener, [mark for _, mark in own], used)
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


def _mark(offer: Offer, is_contents: bool) -> str:
    """What records that a listener was told this: the revision, and how, if not in full."""
    if offer.hit.depth != NAMED:
        return offer.row.revision
    return f"{'listed' if is_contents else NAMED} {offer.row.revision}"


def _marks_that_bar(offer: Offer, section: Section) -> set[str]:
    return {offer.row.revision, _mark(offer, False), _mark(offer, section.is_contents)}


def _without_repeats(offers: Sequence[Offer]) -> list[Offer]:
    kept: dict[str, Offer] = {}
    for offer in offers:
        if not repeats_any(text := statement_of(offer.row, offer.body) or offer.row.id, kept):
            kept[text] = offer
    return list(kept.values())
