"""The methods for cited code."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Unpack

from gitmem.index.filters import one_or_many
from gitmem.store.base import Base, Folder, Words

if TYPE_CHECKING:
    from gitmem.citations.results import Citer, Excerpt, Verification
    from gitmem.digests.results import Citers
    from gitmem.model.written import Written
    from gitmem.reads.pages import Page
    from gitmem.writes.intent import WriteOptions


class CitationMethods(Base):
    def why(
        self, place: Folder, *, inactive: bool = False, limit: int = 50, offset: int = 0
    ) -> Citers:
        """The memories that cite `PATH`, `PATH:LINE`, `PATH::symbol` or a folder, as it is now.

        With them come the rules for that file, and the latest past sessions that edited it.
        """
        from gitmem.delivery.rules import rules_for
        from gitmem.digests.edits import sessions_that_edited
        from gitmem.digests.results import Citers

        page = self._citers(place, inactive, limit, offset)
        sessions = sessions_that_edited(self._gateway.layout, str(place))
        rules = self._gateway.read(lambda view: rules_for(view, str(place)))
        wanted = tuple(rule for rule in rules if inactive or not rule.inactive)
        return Citers(page.results, page.total, page.truncated, sessions, wanted)

    def _citers(
        self, place: Folder, inactive: bool = False, limit: int = 0, offset: int = 0
    ) -> Page[Citer]:
        from gitmem.citations.why import why
        from gitmem.reads.pages import paged

        page = paged(
            self._gateway.read(lambda view: why(view, str(place), inactive)), limit, offset
        )
        self._gateway.note_read("why", [citer.id for citer in page.results])
        return page

    def verify(
        self,
        names: Words = (),
        *,
        update: bool = False,
        inactive: bool = False,
        diff: bool = True,
        ignore_minor: bool = False,
        base: str | None = None,
        **options: Unpack[WriteOptions],
    ) -> Verification:
        """Check the citations of these memories, or of all that are active.

        `update` first rewrites those that have moved and pins the unpinned, in one commit.
        With `ignore_minor`, minor changes leave it `ok`. With a `base`, a commit of the code,
        the results are only the citations that have become stale since.
        """
        from dataclasses import replace

        from gitmem.citations.verifying import verify
        from gitmem.local_state.journal import record_citations
        from gitmem.reads.names import find

        chosen, written = one_or_many(names), None
        if update and self._gateway.location.exists:
            from gitmem.writes import repinning

            written = self._gateway.write(
                "verify", repinning.update, options, names=chosen, inactive=inactive
            )
        found = self._gateway.read(
            lambda view: verify(
                view,
                [find(view, n) for n in chosen],
                inactive,
                diff,
                ignore_minor=ignore_minor,
                base=base,
            )
        )
        if diff:
            self._note_shown(one.digest for one in found.results)
        if base is None:
            checked = found.total - found.counts["unpinned"] - found.counts["unchecked"]
            record_citations(self._gateway.layout, checked, found.counts["gone"])
        return replace(found, updated=written)

    def accept_minor(self, names: Words = (), **options: Unpack[WriteOptions]) -> Written:
        """Pin anew the code of each memory, of these or of all, that has only minor changes.

        It is one commit, and vouches for no memory's text.
        """
        from gitmem.writes.repinning import accept_minor

        return self._gateway.write("review", accept_minor, options, names=one_or_many(names))

    def cited_code(self, name: str) -> tuple[Excerpt, ...]:
        """Each of a memory's sources, with the lines that it cites as they are now."""
        from gitmem.citations.verifying import excerpts_of
        from gitmem.reads.names import find

        found = self._gateway.read(lambda view: excerpts_of(view, find(view, name)))
        self._note_shown(one.digest for one in found)
        return found

    def _note_shown(self, digests: Iterable[str | None]) -> None:
        from gitmem.citations.shown import Shown

        Shown(self._gateway.layout, self._gateway.origin).record(digests)
