"""The methods for what agents are told, for use and fading, and for tidying."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Unpack, overload

from gitmem.errors import InvalidInput
from gitmem.store.base import Base, Folder

if TYPE_CHECKING:
    from gitmem.delivery.context import Context
    from gitmem.model.written import Written
    from gitmem.search.embeddings.status import Embeddings
    from gitmem.tidy.proposals import Proposals
    from gitmem.writes.intent import WriteOptions
    from gitmem.writes.used import Used

DEFAULT_BUDGET = 800


class DeliveryMethods(Base):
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
        from gitmem.delivery.audience import Audience

        session = session or os.environ.get("GITMEM_SESSION")
        audience = Audience(self._gateway, session, scope=scope)
        return audience.last() if last else audience.context(prompt, budget)

    def used(self, name: str, *, irrelevant: bool = False, **options: Unpack[WriteOptions]) -> Used:
        """Record that a memory was `irrelevant`, or that it helped, which unarchives it."""
        from gitmem.writes.used import described, use

        written = self._gateway.write("used", use, options, name=name, irrelevant=irrelevant)
        self._gateway.note_read("used", [written.id or name])
        return self._gateway.read(lambda view: described(view, written))

    @overload
    def tidy(
        self, *, kind: str | None = None, hidden: bool = False, limit: int = 50, offset: int = 0
    ) -> Proposals: ...
    @overload
    def tidy(self, *, accept: str, **options: Unpack[WriteOptions]) -> Written: ...
    @overload
    def tidy(self, *, reject: str, **options: Unpack[WriteOptions]) -> Written: ...
    @overload
    def tidy(self, *, unhide: str, **options: Unpack[WriteOptions]) -> Written: ...
    def tidy(
        self,
        *,
        kind: str | None = None,
        hidden: bool = False,
        limit: int = 50,
        offset: int = 0,
        accept: str | None = None,
        reject: str | None = None,
        unhide: str | None = None,
        **options: Unpack[WriteOptions],
    ) -> Proposals | Written:
        """List the proposals for tidying, with reasons, or `accept` or `reject` one by its key.

        `hidden` lists the rejected ones instead, and `unhide` brings one back.
        """
        from gitmem.tidy import proposals

        if sum(key is not None for key in (accept, reject, unhide)) > 1:
            raise InvalidInput(
                "one call accepts, rejects or unhides, not several", "Nothing was saved."
            )
        if accept is not None:
            return self._gateway.write("tidy", proposals.accept, options, key=accept)
        if reject is not None:
            return self._gateway.write("reject", proposals.reject, options, key=reject)
        if unhide is not None:
            return self._gateway.write("unhide", proposals.unhide, options, key=unhide)
        return self._gateway.read(
            lambda view: proposals.proposals(view, kind, hidden, limit, offset)
        )

    def embed(self, model: Folder | None = None, *, off: bool = False) -> Embeddings:
        """Turn on search by meaning: fetch the model if need be, and embed every memory.

        `model` is `english`, `multilingual`, OWNER/NAME on the Hugging Face hub, or a folder.
        """
        from gitmem.search.embeddings.enabling import choose, turn_off
        from gitmem.search.embeddings.indexing import embed_all
        from gitmem.search.embeddings.status import embeddings_of

        if off:
            self._gateway.read(turn_off)
        else:
            self._gateway.make_if_absent("config", {})
            choice = choose(self._gateway.layout, os.fspath(model) if model else None)
            self._gateway.cache.read(lambda view: embed_all(view, choice))
        return self._gateway.read(embeddings_of)
