"""Decides which memories one agent is told, from the project's store and the personal one."""

import os
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, TypeAlias, TypeVar, Unpack

from gitmem.delivery import offers
from gitmem.delivery.context import Context, Delivery, Section, last_told
from gitmem.delivery.host_rules import HostRules
from gitmem.delivery.offers import NAMED, Delivered, Offers
from gitmem.delivery.opening import (
    LISTED,
    OPENING_BUDGET,
    SessionStart,
    cost_of,
    opening_of,
    sections_of,
)
from gitmem.delivery.relevance.conversation import Conversation
from gitmem.delivery.visibility import Visibility, scopes_at
from gitmem.gateway import Gateway
from gitmem.index.cache import View
from gitmem.index.filters import Filters, selection_of
from gitmem.local_state import journal
from gitmem.local_state.usage import Usage
from gitmem.reads.search import SearchRequest
from gitmem.settings.config import Settings, load_settings
from gitmem.settings.projects import working_folder, working_in

if TYPE_CHECKING:
    from gitmem.delivery.actions import Touched

T = TypeVar("T")
Question: TypeAlias = Callable[[View, Visibility], T]

BY_NAME = "`read` opens an id."

_MOST_UNASKED = 5
_MOST_NAMED = 60
_OPENING_IS_OWED = "opening is owed"


class Audience:
    """One agent, at work in the current folder. `scope` overrides that folder's scope.

    Each `listener` of a session, such as a subagent, is told a memory once.
    """

    def __init__(
        self,
        gateway: Gateway,
        session: str | None,
        *,
        scope: str | None = None,
        actor: str = "",
        listener: str = "",
        host_version: str = "",
    ) -> None:
        self._gateway, self._session, self._actor = gateway, session, actor
        self._folder = os.path.realpath(working_folder())
        self._scope = scope
        host, _, version = actor.partition("/")
        self._host = HostRules(host, version or host_version, self._folder)
        self._listener = session and f"{session} {listener}"
        self.told: list[Delivered] = []
        """All that this object has told, to show to the person."""

    @cached_property
    def gateways(self) -> list[Gateway]:
        """This store if it is trusted, and the personal one if it exists."""
        return [one for one in self._gateway.with_personal() if one.location.is_trusted]

    @cached_property
    def settings(self) -> Settings:
        """The settings of the first store, which hold the budgets."""
        return load_settings(self.gateways[0].layout) if self.gateways else Settings()

    def permits(self, gateway: Gateway, memory_id: str) -> bool:
        """Whether a memory may be read when it is asked for, even if it is inactive."""

        def question(view: View, visibility: Visibility) -> bool:
            row = view.catalogue.get(memory_id)
            return row is not None and visibility.permits(row)

        return gateway.location.is_trusted and self._ask(gateway, question, words=False)

    def opening(self) -> Context:
        """What a session starts with, and starts again with after a compaction."""
        return self._deliver_all("brief", self._opening_sections(), OPENING_BUDGET)

    def cost_of_opening(self) -> SessionStart:
        """What a new session's start would take. Nothing is recorded."""
        return cost_of(self._opening_sections())

    def context(
        self, prompt: str, budget: int | None = None, before: Conversation | None = None
    ) -> Context:
        """The memories that bear on a prompt, if any do."""
        from gitmem.delivery.relevance.offering import for_prompt

        if budget is None:
            budget = min(self.settings.prompt_budget, OPENING_BUDGET)
        found = self._gather(partial(for_prompt, prompt, before or Conversation()), self.gateways)
        heading = BY_NAME if any(one.hit.depth == NAMED for one in found.best) else ""
        return self._deliver(journal.PROMPT, found, heading, budget, prompt)

    def on_action(self, touched: Sequence["Touched"], commands: Sequence[Sequence[str]]) -> Context:
        """The memories on the lines, files and commands of one call of a tool."""
        from gitmem.delivery import actions

        question, each = partial(actions.reasons_for, actions.Action(touched, commands)), []
        for gateway in self.gateways:
            with working_in(self._folder):
                reasons = gateway.read(question)
            if any(reasons):  # For most calls there are none, and the scope need not be known.
                each.append(self._ask(gateway, partial(actions.offers_for, reasons), words=False))
        tool = "file" if touched else "command"
        return self._deliver_all(tool, actions.sections_of(each), actions.ACTION_BUDGET)

    def rules_for(self, path: str) -> list[tuple[str, str]]:
        """The memories that apply to a file, in the form that `tell` takes."""
        from gitmem.delivery.rules import rules_for

        question = partial(rules_for, typed=path)
        return [
            (gateway.layout.root, rule.id)
            for gateway in self.gateways
            for rule in gateway.read(question)
        ]

    def memories_for_error(self, error: str, budget: int) -> Context:
        """The memories that mention the error in a failed command's output."""
        from gitmem.delivery.relevance.offering import for_failure

        found = self._gather(partial(for_failure, error), self.gateways)
        return self._deliver("failure", found, "They mention this error.", budget)

    def recall(self, query: str, budget: int, limit: int, **filters: Unpack[Filters]) -> Context:
        """Search on the agent's request. This also finds faded memories and those told before."""
        request = SearchRequest(query, selection_of(filters), filters.get("inactive", False), limit)
        found = self._gather(partial(offers.searched, request), self.gateways)
        heading, most = "They match the query.", limit or _MOST_NAMED
        return self._deliver("recall", found, heading, budget, query, most, once=False)

    def tell(
        self,
        tool: str,
        memories: Sequence[tuple[str, str]],
        budget: int,
        *,
        heading: str,
        asked: bool = False,
        by_name: bool = False,
        each: bool = False,
    ) -> Context:
        """Format these memories for the agent, in order, leaving out any that it may not see.

        Each is given as its store's folder and its id. The read is journalled as `tool`.
        A memory that is told `by_name` gets one line, and can be told in full later.
        With `each`, none is left out for being archived, told before or like another.
        """
        asked = asked or each
        places = {key: place for place, key in enumerate(dict.fromkeys(memories))}
        why = heading.rstrip(":.")

        def question(view: View, visibility: Visibility) -> Offers:
            ids = [memory_id for root, memory_id in places if root == view.layout.root]
            return offers.named(view, visibility, ids, asked, why, _MOST_NAMED)

        wanted = [one for one in self.gateways if any(one.layout.root == r for r, _ in places)]
        found = self._gather(question, wanted, words=False)
        found.best.sort(key=lambda offer: places.get((offer.hit.store, offer.hit.id), 0))
        if by_name:
            found = found._replace(best=[offer.by_name() for offer in found.best])
        query = "" if asked else None
        section = Section(heading, found, budget, _MOST_NAMED, is_contents=each)
        return self._deliver_all(tool, [section], budget, query, once=not asked)

    def forget(self, *, owe_opening: bool = False) -> None:
        """Let memories be told again, as compacting the agent's context has dropped them."""
        for gateway in self.gateways:
            Usage(gateway.layout).forget(self._listener or "")
        if owe_opening:
            Usage(self.gateways[0].layout).deliver(self._listener, [_OPENING_IS_OWED])

    def take_owed_opening(self) -> bool:
        """True once after a `forget` with `owe_opening`."""
        return Usage(self.gateways[0].layout).take(self._listener or "", _OPENING_IS_OWED)

    def count_as_told(self, gateway: Gateway, memory_id: str) -> None:
        """Record that the agent read a memory itself: that is a use, and it need not be told."""

        def question(view: View) -> None:
            if row := view.catalogue.get(memory_id):
                used = [(row.first_id, view.fading.is_faded(row))]
                Usage(view.layout).deliver(self._listener, [row.revision], used)

        gateway.read(question)

    def last(self) -> Context:
        return last_told([gateway.layout for gateway in self._gateway.with_personal()])

    def _ask(self, gateway: Gateway, question: Question[T], words: bool) -> T:
        scopes = [self._scope] if self._scope else scopes_at(gateway.layout, self._folder)
        with working_in(self._folder):
            return gateway.read(
                lambda view: question(view, Visibility(view, *scopes, host=self._host)), words=words
            )

    def _opening_sections(self) -> list[Section]:
        question = partial(opening_of, self.settings)
        each = [self._ask(gateway, question, words=False) for gateway in self.gateways]
        return sections_of(self.settings, each)

    def _gather(
        self, question: Question[Offers], gateways: Sequence[Gateway], words: bool = True
    ) -> Offers:
        """Ask each of these stores, and merge their offers with the best first."""
        found = offers.merged([self._ask(gateway, question, words) for gateway in gateways])
        if self._gateway.location.exists and self._gateway not in self.gateways:
            note = (
                f"{self._gateway.layout.root} is not trusted, so it tells nothing: `gitmem trust`."
            )
            return found._replace(notes=(*found.notes, note))
        return found

    def _deliver(
        self,
        tool: str,
        found: Offers,
        heading: str,
        budget: int,
        query: str | None = None,
        most: int = _MOST_UNASKED,
        once: bool = True,
    ) -> Context:
        return self._deliver_all(tool, [Section(heading, found, budget, most)], budget, query, once)

    def _deliver_all(
        self,
        tool: str,
        sections: Sequence[Section],
        budget: int,
        query: str | None = None,
        once: bool = True,
    ) -> Context:
        """Format and journal the offers. The first store journals a `query` even with no hits."""
        layouts, via = [gateway.layout for gateway in self.gateways], self._gateway.origin
        delivery = Delivery(layouts, self._session, self._listener, via, once)
        context = delivery.deliver(sections, budget)
        self.told += context.results
        for gateway in self.gateways:
            hits = [hit for hit in context.results if hit.store == gateway.layout.root]
            if hits or (query is not None and gateway is self.gateways[0]):
                read = [hit.id for hit in hits if hit.why != LISTED]
                told = [(hit.id, hit.depth, hit.why) for hit in hits]
                self._record(gateway, tool, read, query or "", told)
        return context

    def _record(
        self,
        gateway: Gateway,
        tool: str,
        read: list[str] | None = None,
        prompt: str = "",
        told: Sequence[tuple[str, str, str]] = (),
    ) -> None:
        place = gateway.layout, self._session, gateway.origin
        journal.record(*place, tool, actor=self._actor, read=read, prompt=prompt, told=told)
