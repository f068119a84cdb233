"""The methods that read memories and their history."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Unpack

from gitmem.index.catalogue import ORDERS
from gitmem.index.filters import Filters, selection_of
from gitmem.model.indexed import asks_for_source, is_indexed_id, may_name_source
from gitmem.store.base import Base

if TYPE_CHECKING:
    from gitmem.index.cache import View
    from gitmem.reads.check import Report
    from gitmem.reads.diff import Diff
    from gitmem.reads.listing import Entry
    from gitmem.reads.log import LogEntry
    from gitmem.reads.pages import Page
    from gitmem.reads.search import Hits
    from gitmem.reads.show import Memory
    from gitmem.reads.status import IndexHealth
    from gitmem.store.health import Status

SORT_ORDERS = tuple(ORDERS)


class ReadMethods(Base):
    def search(
        self,
        query: str,
        *,
        limit: int = 10,
        offset: int = 0,
        explain: bool = False,
        everywhere: bool = False,
        retired: bool = False,
        deleted: bool = False,
        **filters: Unpack[Filters],
    ) -> Hits:
        """The memories that match best. Any text is a query, and "a phrase" is the only syntax.

        `explain` gives each hit the parts of its score. `everywhere` reads the personal store too.
        With `retired` or `deleted`, only such memories are searched.
        """
        from gitmem.reads.search import SearchRequest, merged, search, search_deleted

        inactive, as_of = retired or filters.get("inactive", False), filters.get("as_of")
        selection = selection_of(filters).retired() if retired else selection_of(filters)
        request = SearchRequest(query, selection, inactive, limit, offset, explain)
        stores = self._gateway.with_personal() if everywhere else []
        find = search_deleted if deleted else search
        if not (as_of or retired or deleted) and asks_for_source(filters.get("type")):
            from gitmem.source_index import lookups

            find = lookups.search_with_source
        if len(stores) > 1:
            ask = partial(find, request=request.for_merging())
            hits = merged([one.read(ask, as_of=as_of, words=True) for one in stores], request)
        else:
            hits = self._gateway.read(partial(find, request=request), as_of=as_of, words=True)
        self._gateway.note_read("search", [hit.id for hit in hits.results], query)
        return hits

    def list(
        self,
        *,
        sort: str = "updated",
        open_tasks: bool = False,
        deleted: bool = False,
        to_review: bool = False,
        stale: bool = False,
        retired: bool = False,
        limit: int = 50,
        offset: int = 0,
        **filters: Unpack[Filters],
    ) -> Page[Entry]:
        """A page of memories, sorted by `updated`, `created`, `importance` or `title`."""
        from gitmem.reads.listing import listing, narrowed_by_code

        selection, page, as_of = selection_of(filters), listing, filters.get("as_of")
        if open_tasks:
            selection = selection.open_tasks()
        if retired:
            selection = selection.retired()
        elif not (to_review or deleted or filters.get("inactive")):
            selection = selection.active()
        if deleted:
            from gitmem.reads.deleted import deleted_listing

            page = deleted_listing
        elif asks_for_source(filters.get("type")) and not (stale or to_review or retired or as_of):
            from gitmem.source_index import lookups

            page = lookups.listing_with_source

        def question(view: View) -> Page[Entry]:
            wanted = narrowed_by_code(view, selection, stale=stale, to_review=to_review)
            found = page(view, wanted, sort, limit, offset)
            if to_review:
                from gitmem.digests.outcomes import with_quotes

                return with_quotes(view, found)
            return found

        return self._gateway.read(question, as_of=as_of)

    def show(self, name: str, *, at: str | None = None) -> Memory:
        """One memory, now or at a commit or date."""
        from gitmem.reads.show import show

        read = show
        if may_name_source(name):
            from gitmem.source_index import lookups

            read = lookups.show_with_source
        memory = self._gateway.read(lambda view: read(view, name, at))
        self._gateway.note_read("show", [memory.id])
        return memory

    def raw(self, name: str, *, at: str | None = None) -> bytes:
        """A memory's file, byte for byte."""
        from gitmem.reads.versions import raw

        read = raw
        if at is None and is_indexed_id(name):
            from gitmem.source_index import lookups

            read = lookups.raw_with_source
        return self._gateway.read(lambda view: read(view, name, at))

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

        return self._gateway.read(
            lambda view: log(view, name, actor, since, session, limit, offset)
        )

    def diff(self, name: str, from_: str | None = None, to: str | None = None) -> Diff:
        """A memory's latest change, or its change since a commit or between two."""
        from gitmem.reads.diff import diff

        return self._gateway.read(lambda view: diff(view, name, from_, to))

    def check(self, *, strict: bool = False) -> Report:
        """Every problem in the store."""
        from gitmem.reads.check import check

        return self._gateway.read(lambda view: check(view, strict))

    def status(self) -> Status:
        """Where the store is, what it holds, and each fault with the command that mends it."""
        from gitmem.delivery.audience import Audience
        from gitmem.store.health import status

        location, start = self._gateway.location, Audience(self._gateway, None).cost_of_opening()
        return self._gateway.read(lambda view: status(view, location, start), words=True)

    def reindex(self) -> IndexHealth:
        """Build the caches again from the files and git."""
        from gitmem.reads.status import index_health

        if self._gateway.location.exists:
            self._gateway.cache.discard_all()
        return self._gateway.read(index_health, words=True)
