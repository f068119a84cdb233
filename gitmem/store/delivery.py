"""The methods for what agents are told, for use and fading, and for tidying."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Unpack, overload

from gitmem.errors import InvalidInput
from gitmem.store.base import Base, Folder

if TYPE_CHECKING:
    from gitmem.ranking.embeddings import Embeddings
    from gitmem.reads.pages import Page
    from gitmem.recall.delivery import Context
    from gitmem.recall.tidying.finding import Proposal
    from gitmem.recall.using import Used
    from gitmem.writes.intent import WriteOptions
    from gitmem.writes.result import Written

DEFAULT_BUDGET = 800


class Recalling(Base):
    def context(
        self,
        prompt: str = "",
        *,
        budget: int = DEFAULT_BUDGET,
        scope: str | None = None,
        session: str | None = None,
        last: bool = False,
    ) -> Context:
        """What an agent should be told for a prompt, from this store and the personal one.

        A `session` is told each memory once. With `last`, what agents were last told.
        """
        from gitmem.store.audience import Audience

        session = session or os.environ.get("GITMEM_SESSION")
        audience = Audience(self, session, via=self._origin, scope=scope)
        return audience.last() if last else audience.context(prompt, budget)

    def used(self, name: str, *, irrelevant: bool = False, **options: Unpack[WriteOptions]) -> Used:
        """Confirm that a memory helped, which brings it back to the working tier, or deny it."""
        from gitmem.recall.using import described, use

        written = self._write("used", use, options, name=name, irrelevant=irrelevant)
        self._note_read("used", [written.id or name])
        return self._read(lambda view: described(view, written))

    @overload
    def tidy(
        self, *, kind: str | None = None, limit: int = 50, offset: int = 0
    ) -> Page[Proposal]: ...
    @overload
    def tidy(self, *, accept: str, **options: Unpack[WriteOptions]) -> Written: ...
    @overload
    def tidy(self, *, reject: str, **options: Unpack[WriteOptions]) -> Written: ...
    def tidy(
        self,
        *,
        kind: str | None = None,
        limit: int = 50,
        offset: int = 0,
        accept: str | None = None,
        reject: str | None = None,
        **options: Unpack[WriteOptions],
    ) -> Page[Proposal] | Written:
        """Proposals, each with a reason; or `accept` or `reject` one by its key."""
        from gitmem.recall import tidying

        if accept is not None and reject is not None:
            raise InvalidInput("one call accepts or rejects, not both", "Nothing was saved.")
        if accept is not None:
            return self._write("tidy", tidying.accept, options, key=accept)
        if reject is not None:
            return self._write("reject", tidying.reject, options, key=reject)
        return self._read(lambda view: tidying.proposals(view, kind, limit, offset))

    def embed(self, model: Folder | None = None, *, off: bool = False) -> Embeddings:
        """Turn on search by meaning: fetch the model if need be, and embed every memory.

        `model` is `english`, `multilingual`, OWNER/NAME on the Hugging Face hub, or a folder.
        """
        from gitmem.ranking.embeddings import embeddings_of
        from gitmem.ranking.meaning.service import embed_all
        from gitmem.recall.embedding import choose, turn_off

        if off:
            self._read(turn_off)
        else:
            self._make_if_absent("config", {})
            choice = choose(self._home.layout, os.fspath(model) if model else None)
            self._cache.read(lambda view: embed_all(view, choice))
        return self._read(embeddings_of)
