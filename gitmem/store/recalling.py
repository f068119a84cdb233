"""The methods for what agents are told, for use and fading, and for tidying."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from gitmem.store.base import Base

if TYPE_CHECKING:
    from gitmem.recall.delivery import Context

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
