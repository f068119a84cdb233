"""An agent, as the stores see it. Hooks, MCP and `context` learn here all that they may tell it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Generic, TypeVar, Unpack

from gitmem.activity import journal
from gitmem.activity.usage import Usage
from gitmem.index.cache import View
from gitmem.index.filters import Filters, selection_of
from gitmem.projects import working_folder, working_in
from gitmem.reads.search import Request
from gitmem.recall import offers
from gitmem.recall.delivery import Context, Delivery, last_told
from gitmem.recall.offers import Offers
from gitmem.recall.reach import Reach, scope_at
from gitmem.recall.relevance import Prompt

if TYPE_CHECKING:
    from gitmem.store.base import Base

S = TypeVar("S", bound="Base")
T = TypeVar("T")

_MOST_UNASKED = 5
# More are read than can be told, as some may repeat others or have been told already.
_MOST_READ = 12
_MOST_NAMED = 60


class Audience(Generic[S]):
    """`via` is the origin that the journal records. `scope` overrides that of the `folder`.

    Each `listener` of a session, such as a subagent, is told a memory once.
    """

    def __init__(
        self,
        store: S,
        session: str | None,
        *,
        via: str,
        folder: str | os.PathLike[str] | None = None,
        scope: str | None = None,
        actor: str = "",
        listener: str = "",
    ) -> None:
        self._store, self._session, self._via, self._actor = store, session, via, actor
        self._folder = os.path.realpath(folder or working_folder())
        self._scope = scope
        self._listener = session and f"{session} {listener}"

    @cached_property
    def stores(self) -> list[S]:
        """This store if it is trusted, and the personal one if it exists."""
        return [one for one in self._store._with_personal() if one._home.is_trusted]

    def scope_in(self, store: S) -> str:
        return self._scope or scope_at(store._home.layout, self._folder)

    def permits(self, store: S, memory_id: str) -> bool:
        """Whether a memory may be read when it is asked for, even if it is inactive."""

        def question(view: View, reach: Reach) -> bool:
            row = view.catalogue.get(memory_id)
            return row is not None and reach.permits(row)

        return store._home.is_trusted and self._ask(store, question, words=False)

    def context(self, prompt: str, budget: int) -> Context:
        """What bears on a prompt, if anything does."""
        found = self._gather(
            lambda view, reach: offers.bearing_on(view, reach, Prompt(view, prompt), _MOST_READ)
        )
        delivery = self._delivery("They may bear on this prompt.", budget)
        return self._noted(journal.PROMPT, delivery.of(*found), prompt)

    def holding(self, error: str, budget: int) -> Context:
        """The memories that hold the error in a failed command's output."""
        from gitmem.recall.failures import Failure

        found = self._gather(
            lambda view, reach: offers.bearing_on(view, reach, Failure(view, error), _MOST_READ)
        )
        return self._noted("failure", self._delivery("They mention this error.", budget).of(*found))

    def recall(self, query: str, budget: int, limit: int, **filters: Unpack[Filters]) -> Context:
        """A search: faded memories and those told before are found too."""
        request = Request(query, selection_of(filters), filters.get("inactive", False), limit)
        found = self._gather(lambda view, reach: offers.searched(view, reach, request))
        delivery = self._delivery("They match the query.", budget, limit or _MOST_NAMED, once=False)
        return self._noted("recall", delivery.of(*found), query)

    def tell(
        self,
        tool: str,
        memories: Iterable[tuple[S, str]],
        budget: int,
        *,
        heading: str,
        asked: bool = False,
    ) -> Context:
        """Those of these memories that may be told, in this order. `tool` is for the journal."""
        order = [(store._home.layout.root, memory_id) for store, memory_id in memories]
        places = {key: place for place, key in reversed(list(enumerate(order)))}
        why = heading.rstrip(":.")

        def question(view: View, reach: Reach) -> Offers:
            ids = [
                memory_id for root, memory_id in dict.fromkeys(order) if root == view.layout.root
            ]
            return offers.named(view, reach, ids, asked, why, _MOST_NAMED)

        wanted = [one for one in self.stores if any(one._home.layout.root == r for r, _ in places)]
        found = self._gather(question, wanted, words=False)
        found.best.sort(key=lambda offer: places[offer.hit.store, offer.hit.id])
        delivery = self._delivery(heading, budget, _MOST_NAMED, once=not asked)
        return self._noted(tool, delivery.of(*found), "" if asked else None)

    def forget(self) -> None:
        """After compaction, the session may be told everything again."""
        for store in self.stores:
            Usage(store._home.layout).forget(self._listener or "")

    def last(self) -> Context:
        return last_told([store._home.layout for store in self._store._with_personal()])

    def _ask(self, store: S, question: Callable[[View, Reach], T], words: bool) -> T:
        scope = self.scope_in(store)
        with working_in(self._folder):
            return store._read(lambda view: question(view, Reach(view, scope)), words=words)

    def _gather(
        self,
        question: Callable[[View, Reach], Offers],
        stores: Sequence[S] | None = None,
        words: bool = True,
    ) -> Offers:
        each = [
            self._ask(one, question, words) for one in (self.stores if stores is None else stores)
        ]
        best = sorted((one for found in each for one in found.best), key=lambda one: -one.hit.score)
        notes = [note for found in each for note in found.notes]
        if self._store._home.exists and self._store not in self.stores:
            notes.append(f"{self._store.path} is not trusted, so it tells nothing: `gitmem trust`.")
        return Offers(best, sum(found.more for found in each), tuple(notes))

    def _delivery(
        self, heading: str, budget: int, most: int = _MOST_UNASKED, once: bool = True
    ) -> Delivery:
        layouts = [store._home.layout for store in self.stores]
        return Delivery(
            layouts, self._session, self._listener, self._via, heading, budget, most, once
        )

    def _noted(self, tool: str, context: Context, question: str | None = None) -> Context:
        """A question is journalled in the first store even if nothing answered it."""
        for store in self.stores:
            layout = store._home.layout
            ids = [hit.id for hit in context.results if hit.store == layout.root]
            if ids or (question is not None and store is self.stores[0]):
                journal.record(
                    layout,
                    self._session,
                    self._via,
                    tool,
                    actor=self._actor,
                    read=ids,
                    prompt=question or "",
                )
        return context
