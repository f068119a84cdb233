"""The interface for hooks and the MCP server: one agent's session with the stores."""

import os
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from gitmem.delivery.audience import Audience
from gitmem.delivery.visibility import scope_at
from gitmem.files import is_within
from gitmem.gateway import Gateway
from gitmem.local_state import host_sessions, journal
from gitmem.model.ids import is_memory_name
from gitmem.settings.config import load_local_settings
from gitmem.settings.finding import SeveralStores
from gitmem.settings.locations import fallback_location
from gitmem.settings.projects import code_repository
from gitmem.store import Store


class Agent(Audience):
    """Adds to `Audience` the lookups that hooks and tools need, and the session's journal."""

    def __init__(
        self, store: Store, session: str | None, actor: str, listener: str = "", version: str = ""
    ) -> None:
        gateway = store._gateway
        super().__init__(gateway, session, actor=actor, listener=listener, host_version=version)

    @cached_property
    def stores(self) -> list[Store]:
        """The stores that may tell the agent anything: the project's, then the personal one."""
        return list(map(Store, self.gateways))

    @property
    def shows_told(self) -> bool:
        """Whether the person wants to see which memories were told. Either store can say no."""
        layouts = (gateway.layout for gateway in self.gateways)
        return not any(load_local_settings(one).get("hide_told") is True for one in layouts)

    def may_read(self, store: Store, memory_id: str) -> bool:
        return self.permits(store._gateway, memory_id)

    def scope_in(self, store: Store) -> str:
        """The scope of the agent's work, as that store names it."""
        return scope_at(store._gateway.layout, self._folder)

    def citing(self, places: Iterable[str]) -> list[tuple[str, str]]:
        """The memories that cite these files, lines or symbols, in the form that `tell` takes."""
        return [
            (store._gateway.layout.root, citer.id)
            for place in places
            for store in self.stores
            for citer in store._citers(place).results
        ]

    def open_tasks(self) -> list[tuple[str, str]]:
        """The open tasks, most important first, for `tell`."""
        return [
            (store._gateway.layout.root, entry.id)
            for store in self.stores
            for entry in store.list(sort="importance", open_tasks=True, limit=0).results
        ]

    def note_start(self) -> None:
        self._record(self.gateways[0], journal.START)
        host_sessions.drop_old(self.gateways[0].layout)

    def note_end(self) -> None:
        self._record(self.gateways[0], journal.END)

    def note_read(self, store: Store, tool: str, memory_id: str) -> None:
        self._record(store._gateway, tool, read=[memory_id])

    def note_opened(self, store: Store, memory_id: str) -> None:
        self.count_as_told(store._gateway, memory_id)

    def note_edit(self, files: Iterable[str]) -> None:
        """Journal a code edit if any of the files is in the project and is not a memory."""
        if any(map(self._is_code, files)):
            self._record(self.gateways[0], journal.CODE_EDIT)

    def has_edited_code_without_saving(self) -> bool:
        layouts = (gateway.layout for gateway in self.gateways)
        steps = [step for layout in layouts for step in journal.entries(layout, self._session)]
        has_edited = any(step.tool == journal.CODE_EDIT for step in steps)
        return has_edited and not any(step.wrote for step in steps)

    def is_first(self, occasion: str, *, if_unsure: bool) -> bool:
        """True only the first time that a session asks about `occasion`, even if hooks race."""
        with suppress(OSError):
            return host_sessions.claim(self.gateways[0].layout, self._session or "", occasion)
        return if_unsure

    def _is_code(self, file: str) -> bool:
        here, path = self._folder, os.path.realpath(file)
        repository = code_repository(here)
        in_a_store = any(is_within(path, gateway.layout.root) for gateway in self.gateways)
        is_memory = in_a_store and is_memory_name(path)
        return is_within(path, repository.work_tree if repository else here) and not is_memory


def open_for_agent(path: str | None, personal: bool, origin: str) -> Store:
    """Like `Store.open`, but of several stores it takes none, as no one can be asked which."""
    try:
        return Store.open(path, personal=personal, origin=origin)
    except SeveralStores:
        return Store(Gateway(fallback_location(), origin))


def reopened(store: Store, origin: str) -> Store:
    """The same store, chosen for the same reason, for another front end."""
    return Store(Gateway(store._gateway.location, origin))


def with_personal(store: Store) -> list[Store]:
    """This store and the personal one, leaving out either if it does not exist."""
    return list(map(Store, store._gateway.with_personal()))
