"""The interface for an agent's review of the memories whose code has changed."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Unpack

from gitmem.delivery.edits.watch import EditWatch
from gitmem.index.filters import Filters, selection_of
from gitmem.settings.projects import code_repository, working_in
from gitmem.store import Store
from gitmem.store.agents import Agent

if TYPE_CHECKING:
    from gitmem.delivery.context import Context
    from gitmem.delivery.reading import Reading
    from gitmem.gateway import Gateway


class Reviewer:
    """One agent's session. A watch that cannot be saved, as on a full disk, notices nothing."""

    def __init__(self, agent: Agent) -> None:
        self._agent, self._session = agent, agent._session or ""

    def catch_up(self, *, begin: bool = False) -> None:
        """Take the code as it is now for granted. `begin` starts to watch it, if no one did."""
        for gateway in self._agent.gateways:
            with suppress(OSError):
                EditWatch(gateway, self._session, self._agent._folder).catch_up(begin=begin)

    def made_stale(self, files: Sequence[str] | None, heading: str, budget: int) -> str:
        """The memories that edits of these files, or of any, have just made stale."""
        folder = self._agent._folder
        if files and (repository := code_repository(os.path.dirname(os.path.realpath(files[0])))):
            folder = repository.work_tree  # The agent may edit a worktree that it is not in.
        memories: list[tuple[str, str]] = []
        for gateway in self._agent.gateways:
            with suppress(OSError):
                found = EditWatch(gateway, self._session, folder).made_stale(files)
                memories += [(gateway.layout.root, memory_id) for memory_id in found]
                self._note_shown(gateway, (one for some in found.values() for one in some))
        if not memories:
            return ""
        with working_in(folder):
            return self._agent.tell("edit", memories, budget, heading=heading, each=True).text

    def left_open(self, heading: str, budget: int) -> str:
        """Names the memories that `made_stale` gave and that are still stale, each once."""
        memories: list[tuple[str, str]] = []
        for gateway in self._agent.gateways:
            with suppress(OSError):
                ids = EditWatch(gateway, self._session, self._agent._folder).take_unreviewed()
                memories += [(gateway.layout.root, memory_id) for memory_id in ids]
        tell = partial(self._agent.tell, heading=heading, by_name=True, each=True)
        return tell("reminder", memories, budget).text if memories else ""

    def stale(
        self, offset: int, limit: int, budget: int, **filters: Unpack[Filters]
    ) -> tuple[Context, int]:
        """A page of the stale memories, with minor changes last, and how many there are in all."""
        from gitmem.delivery.reading import stale_ids

        question = partial(stale_ids, selection_of(filters))
        every = [
            (is_minor, gateway.layout.root, memory_id)
            for gateway in self._agent.gateways
            for is_minor, memory_id in self._agent._ask(gateway, question, words=False)
        ]
        every.sort(key=lambda one: one[0])
        page = [(root, memory_id) for _, root, memory_id in every[offset : offset + limit]]
        heading = "Stale: the code that they cite has changed."
        return self._agent.tell("recall", page, budget, heading=heading, each=True), len(every)

    def reading(self, store: Store, memory_id: str) -> Reading:
        """A memory's code as it is now, and how the memory stands in this checkout."""
        from gitmem.delivery.reading import reading_of

        return self._agent._ask(store._gateway, partial(reading_of, memory_id), words=False)

    def note_shown(self, store: Store, reading: Reading) -> None:
        self._note_shown(store._gateway, (one.digest for one in reading.cited))

    def _note_shown(self, gateway: Gateway, digests: Iterable[str | None]) -> None:
        if shown := list(digests):
            from gitmem.citations.shown import Shown

            Shown(gateway.layout, "mcp", self._session).record(shown)
