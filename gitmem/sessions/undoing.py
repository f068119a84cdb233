"""Undoes a session in the store that was asked and in the personal one, with a commit in each."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from gitmem.errors import GitmemError, NotFound
from gitmem.gateway import Gateway
from gitmem.local_state import journal
from gitmem.model.printable import for_shell
from gitmem.model.written import Written
from gitmem.reads.log import session_named
from gitmem.sessions.results import UndoneMemory, UndoneSession
from gitmem.sessions.undo_effects import UndoEffects
from gitmem.settings.locations import known_stores, short_path
from gitmem.writes.draft import Draft
from gitmem.writes.intent import WriteOptions
from gitmem.writes.undo import standing_operations, undo_operations_of


def undo_session(
    gateway: Gateway, name: str, options: WriteOptions, dry_run: bool
) -> UndoneSession:
    """Each store is tried before any is changed, so that a collision in one leaves both alone."""
    session, stores = _stores_written_to(gateway, name)
    parts = [_Part(store, session, name, options, store is not gateway) for store in stores]
    if dry_run or len(parts) > 1:
        results = [part.undo(dry_run=True) for part in parts]
    if not dry_run:
        results = []
        for part in parts:
            try:
                results.append(part.undo(dry_run=False))
            except GitmemError as error:
                if any(result.changed for result in results):
                    done = (
                        f"Its writes in {short_path(results[0].store)} were undone, and no others."
                    )
                    error.hint = f"{done} {error.hint.replace('Nothing was saved. ', '')}"
                raise
    writes = [result for result in results if result.ids or result.changed]
    notes = [note for result in writes or results[:1] for note in result.notes]
    if gateway.location.is_personal:
        notes += _writes_in_projects(gateway, session)
    ids = tuple(memory_id for result in writes for memory_id in result.ids)
    return UndoneSession(
        **vars(replace((writes or results)[0], ids=ids, notes=tuple(notes))),
        writes=tuple(writes),
        memories=tuple(memory for part in parts for memory in part.memories),
    )


def _stores_written_to(gateway: Gateway, name: str) -> tuple[str, list[Gateway]]:
    gateway.location.require_present()
    known = {one: one.read(lambda view: view.history.sessions()) for one in gateway.with_personal()}
    session = session_named(name, {one for some in known.values() for one in some})
    if session is None:
        where = "this store or the personal one" if len(known) > 1 else "this store"
        message = f"no commit of {where} is from a session '{name}'"
        raise NotFound(message, "`gitmem sessions` lists them.", code="no-such-session")
    return session, [store for store, sessions in known.items() if session in sessions]


class _Part:
    """The undo in one store."""

    def __init__(
        self, store: Gateway, session: str, name: str, options: WriteOptions, is_other: bool
    ) -> None:
        self._store, self._session, self._options = store, session, options
        self._name, self._is_other = name, is_other
        self.memories: list[UndoneMemory] = []

    def undo(self, dry_run: bool) -> Written:
        # An op id is tied to these keywords, and to the name as it was given.
        request = {"commit": None, "session": self._name}
        try:
            return self._store.write("undo", self._fill, self._options, dry_run, **request)
        except GitmemError as error:
            if self._is_other:
                error.hint += " That is in the personal store."
            raise

    def _fill(self, draft: Draft, **_: object) -> None:
        undo_operations_of(draft, self._session)
        effects = UndoEffects(draft, self._session)
        self.memories = list(effects.memories())
        draft.notes += effects.broken_links()


def _writes_in_projects(personal: Gateway, session: str) -> Iterator[str]:
    """Asked in the personal store, an undo changes no project, so it names those that are left."""
    for root in (one for one in known_stores() if one != personal.layout.root):
        with suppress(GitmemError):
            store = Gateway.open(root, False, personal.origin)
            wrote = any(entry.wrote for entry in journal.entries(store.layout, session))
            if wrote and store.read(lambda view: standing_operations(view.history, session)):
                command = f"gitmem --store {for_shell(root)} undo --session {for_shell(session)}"
                yield f"What it wrote in {short_path(root)} stays. `{command}` undoes that."
