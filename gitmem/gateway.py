"""The one way in for each read and each write of a store.

Modules are imported by the methods that need them, so that a read never loads the write path.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from gitmem.errors import NotFound
from gitmem.index.cache import Cache, View
from gitmem.settings.config import refuse_newer_format
from gitmem.settings.finding import is_store
from gitmem.settings.locations import StoreLocation, locate_store, personal_folder
from gitmem.settings.projects import working_folder

if TYPE_CHECKING:
    from gitmem.index.database import Progress
    from gitmem.model.written import Written
    from gitmem.writes.draft import Draft
    from gitmem.writes.intent import Intent, WriteOptions
    from gitmem.writes.writer import Writer

T = TypeVar("T")

# The origins whose reads count as part of `GITMEM_SESSION`. Servers are not listed: they serve
# sessions of their own, and journal those themselves.
_ORIGINS_IN_THE_SHELLS_SESSION = ("cli", "ci", "python")
_ACTIONS_THAT_NEED_NO_MEMORY = ("add", "commit", "config", "import", "ingest", "learn")


class Gateway:
    """Reads and writes one store for one front end, which `origin` names."""

    def __init__(
        self, location: StoreLocation, origin: str, progress: Progress | None = None
    ) -> None:
        self.location, self.layout, self.origin = location, location.layout, origin
        self.cache = Cache(location.layout, progress)
        self.actor: str | None = None
        """If set, every write is recorded under this actor, whatever its options say."""
        self.is_unsaved: Callable[[str], bool] | None = None
        """If set, says whether an editor has unsaved text for a file. Writes to it are refused."""

    @staticmethod
    def open(
        path: str | os.PathLike[str] | None,
        personal: bool,
        origin: str,
        progress: Progress | None = None,
    ) -> Gateway:
        location = locate_store(path, personal, working_folder())
        refuse_newer_format(location.layout)
        return Gateway(location, origin, progress)

    def with_personal(self) -> list[Gateway]:
        """Gateways to this store and to the personal store, leaving out any that does not exist."""
        found = [self] if self.location.exists else []
        if not self.location.is_personal and is_store(personal_folder()):
            found.append(self.open(None, True, self.origin))
        return found

    def read(
        self, question: Callable[[View], T], *, as_of: str | None = None, words: bool = False
    ) -> T:
        """Call `question` on a view of the store as it is now, or `as_of` a commit or date.

        Pass `words` if the question needs the text index.
        """
        self.location.require_present()
        ask = partial(self.cache.read, question, words=words)
        if as_of and self.location.exists:
            from gitmem.index.past import moment_named, read_past

            ask = partial(
                self.cache.read,
                lambda now: read_past(now, moment_named(now, as_of), question, words=words),
            )
        # A read that overlaps a write could see half of it, and is then made again after it.
        if (stamp := self.layout.stamp_between_writes()) is not None:
            try:
                answer = ask()
                if self.layout.stamp_between_writes() == stamp:
                    return answer
            except NotFound:
                if self.layout.stamp_between_writes() == stamp:
                    raise
        from gitmem.writes.writer import Writer

        with Writer(self.cache).locked_for_read():
            return ask()

    def note_read(self, tool: str, ids: Iterable[str], query: str = "") -> None:
        """Journal a read under the session that `GITMEM_SESSION` names, if it names one."""
        session = os.environ.get("GITMEM_SESSION")
        if session and self.origin in _ORIGINS_IN_THE_SHELLS_SESSION:
            from gitmem.local_state.journal import record

            actor = os.environ.get("GITMEM_ACTOR", "")
            record(self.layout, session, self.origin, tool, actor=actor, read=ids, prompt=query)

    def write(
        self,
        action: str,
        operation: Callable[..., Any],
        options: WriteOptions,
        dry_run: bool = False,
        **request: Any,
    ) -> Written:
        """Call `operation(draft, **request)` to fill a draft, then write and commit the draft.

        An op id is stored with a hash of `request`, keywords included, so none may be renamed.
        """
        from gitmem.writes.guards import refuse_unsaved

        def fill(draft: Draft) -> None:
            operation(draft, **request)
            if self.is_unsaved:
                refuse_unsaved(draft, self.is_unsaved)

        intent = self.intent({**options, "actor": self.actor} if self.actor else options)
        written = self.writer(action, options).write(action, fill, intent, request, dry_run=dry_run)
        # An agent's shell may name only its session, and its tools name it as TOOL/VERSION.
        if written.changed and not dry_run and (intent.session or ":" not in intent.actor):
            from gitmem.local_state.auto_sync import start_if_on

            start_if_on(self.location)
        return self._saying_where(written) if action == "add" else written

    def _saying_where(self, written: Written) -> Written:
        """Say so if a memory went to the personal store although the project has its own."""
        from dataclasses import replace

        from gitmem.reads.placement import missed_store

        if (missed := missed_store(self.location)) is None:
            return written
        note = f"It is in the personal store, unshared: {missed.message}. Run `{missed.fix}`."
        return replace(written, notes=(note, *written.notes))

    def intent(self, options: WriteOptions, default_actor: str | None = None) -> Intent:
        from gitmem.writes.intent import intent_of

        return intent_of(options, self.origin, default_actor)

    def writer(self, action: str, options: WriteOptions) -> Writer:
        from gitmem.writes.writer import Writer

        self.make_if_absent(action, options)
        return Writer(self.cache)

    def make_if_absent(self, action: str, options: WriteOptions) -> None:
        """Create the personal store if it is absent, or refuse if the action needs a memory."""
        if self.location.exists:
            return
        self.location.require_present()
        if action not in _ACTIONS_THAT_NEED_NO_MEMORY:
            hint = "`gitmem add TEXT` saves the first memory; `--store DIR` names another store."
            raise NotFound("the personal store has no memories yet", hint)
        from gitmem.writes import init

        intent = self.intent({"actor": self.actor or options.get("actor")})
        init.start(Cache(init.prepare(self.layout.root, False, None, joins=True)), None, intent)
