"""The methods that learn from past sessions, and search them."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from gitmem.errors import InvalidInput
from gitmem.index.filters import moment_of
from gitmem.store.base import Folder
from gitmem.store.exchange import ExchangeMethods

if TYPE_CHECKING:
    from gitmem.digests.results import PastSession
    from gitmem.learning.results import Learned
    from gitmem.reads.pages import Page


class LearningMethods(ExchangeMethods):
    def learn(
        self,
        *,
        from_: Folder | Sequence[Folder] = (),
        since: str | None = None,
        forget: str | None = None,
        catch_up: bool = False,
        dry_run: bool = False,
    ) -> Learned:
        """Keep a digest of each of the project's past sessions, or of the transcripts `from_`."""
        from gitmem.learning import forgetting
        from gitmem.learning.learn import learn

        places = [from_] if isinstance(from_, str | os.PathLike) else from_
        if forget is not None:
            if places or since:
                raise InvalidInput("one call learns or forgets, not both", "Nothing was changed.")
            return forgetting.forget(self._gateway.layout, forget, dry_run)
        if catch_up:
            if since or dry_run:
                raise InvalidInput("catching up does only what was turned on", "Give it alone.")
            return self._catch_up(places)
        return learn(self._gateway, places, moment_of(since, end=False) if since else 0, dry_run)

    def _catch_up(self, places: Sequence[Folder]) -> Learned:
        from gitmem.learning import catching_up, finding

        def import_(folder: str, scope: str | None) -> object:
            format = catching_up.AUTO_MEMORY_FORMAT
            return self.import_(folder, from_=format, scope=scope, skip_damaged=True)

        return catching_up.catch_up(self._gateway, list(finding.named(places)), import_)

    def past_sessions(
        self,
        query: str = "",
        *,
        host: str | None = None,
        since: str | None = None,
        limit: int = 10,
        offset: int = 0,
    ) -> Page[PastSession]:
        """Search what was said in past sessions. With no query, list them, the latest first."""
        from gitmem.sessions.past import past_sessions

        start = moment_of(since, end=False) if since else 0
        return self._gateway.read(
            lambda view: past_sessions(view, query, host, start, limit, offset)
        )
