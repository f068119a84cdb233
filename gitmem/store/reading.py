"""The methods that read memories and their history."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from gitmem.index.filters import Filters, selection_of
from gitmem.store.base import Base

if TYPE_CHECKING:
    from gitmem.reads.check import Report
    from gitmem.reads.diff import Diff
    from gitmem.reads.listing import Entry
    from gitmem.reads.log import LogEntry
    from gitmem.reads.pages import Page
    from gitmem.reads.search import Hits
    from gitmem.reads.show import Memory
    from gitmem.reads.status import IndexHealth, Status


class Reading(Base):
    def search(
        self, query: str, *, limit: int = 10, offset: int = 0, **filters: Unpack[Filters]
    ) -> Hits:
        """The memories that match best. Any text is a query, and "a phrase" is the only syntax."""
        from gitmem.reads.search import search

        selection, inactive = selection_of(filters), filters.get("inactive", False)
        return self._read(
            lambda view: search(view, query, selection, inactive, limit, offset),
            as_of=filters.get("as_of"),
            words=True,
        )

    def list(
        self,
        *,
        sort: str = "updated",
        open_tasks: bool = False,
        deleted: bool = False,
        to_review: bool = False,
        limit: int = 50,
        offset: int = 0,
        **filters: Unpack[Filters],
    ) -> Page[Entry]:
        """A page of memories, sorted by `updated`, `created`, `importance` or `title`."""
        from gitmem.reads.listing import listing

        selection, page = selection_of(filters), listing
        if open_tasks:
            selection = selection.open_tasks()
        if to_review:
            selection = selection.to_review()
        elif not (deleted or filters.get("inactive")):
            selection = selection.active()
        if deleted:
            from gitmem.reads.deleted import deleted as page
        as_of = filters.get("as_of")
        return self._read(lambda view: page(view, selection, sort, limit, offset), as_of=as_of)

    def show(self, name: str, *, at: str | None = None) -> Memory:
        """One memory, now or at a commit or date."""
        from gitmem.reads.show import show

        return self._read(lambda view: show(view, name, at))

    def raw(self, name: str, *, at: str | None = None) -> bytes:
        """A memory's file, byte for byte."""
        from gitmem.reads.versions import raw

        return self._read(lambda view: raw(view, name, at))

    def log(
        self,
        name: str | None = None,
        *,
        actor: str | None = None,
        since: str | None = None,
        session: str | None = None,
        limit: int = 50,
        offset: int = 0,
    ) -> Page[LogEntry]:
        """The store's history, or one memory's through its moves, newest first."""
        from gitmem.reads.log import log

        return self._read(lambda view: log(view, name, actor, since, session, limit, offset))

    def diff(self, name: str, from_: str | None = None, to: str | None = None) -> Diff:
        """A memory's latest change, or its change since a commit or between two."""
        from gitmem.reads.diff import diff

        return self._read(lambda view: diff(view, name, from_, to))

    def check(self, *, strict: bool = False) -> Report:
        """Every problem in the store."""
        from gitmem.reads.check import check

        return self._read(lambda view: check(view, strict))

    def status(self) -> Status:
        """Where the store is, what it holds, and each fault with the command that mends it."""
        from gitmem.reads.status import status

        return self._read(lambda view: status(view, self._home), words=True)

    def reindex(self) -> IndexHealth:
        """Build the caches again from the files and git."""
        if self._home.exists:
            self._cache.discard_all()
        return self.status().index
