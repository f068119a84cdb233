"""The methods that learn from past sessions, and search them."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Unpack

from gitmem.errors import InvalidInput
from gitmem.index.filters import moment_of, one_or_many
from gitmem.store.base import Folder, Words
from gitmem.store.exchange import ExchangeMethods

if TYPE_CHECKING:
    from gitmem.digests.results import PastSession
    from gitmem.learning.results import Drawn, Learned, Lesson
    from gitmem.model.written import Written
    from gitmem.reads.pages import Page
    from gitmem.writes.intent import WriteOptions


class LearningMethods(ExchangeMethods):
    def learn(
        self,
        *,
        from_: Folder | Sequence[Folder] = (),
        since: str | None = None,
        with_: str | None = None,
        model: str | None = None,
        limit: int = 0,
        timeout: float | None = None,
        yes: bool | Callable[[Learned], bool] = False,
        on_session: Callable[[Drawn], object] | None = None,
        forget: str | None = None,
        catch_up: bool = False,
        dry_run: bool = False,
        actor: str | None = None,
    ) -> Learned:
        """Keep a digest of each of the project's past sessions, or of the transcripts `from_`.

        `with_` names a host or a URL whose model then draws memories from them, if `yes` is true,
        or is a function that agrees to the `sending` of the result so far. `on_session` gets the
        totals after each session.
        """
        places = [from_] if isinstance(from_, str | os.PathLike) else from_
        if with_ is None and (model or limit or timeout is not None):
            raise InvalidInput("a model, a limit or a timeout needs `--with`", "Nothing was read.")
        if forget is not None:
            from gitmem.learning import forgetting

            if places or since or with_ or catch_up:
                raise InvalidInput("one call learns or forgets, not both", "Nothing was changed.")
            return forgetting.forget(self._gateway, forget, dry_run)
        if catch_up:
            if since or with_ or dry_run:
                raise InvalidInput("catching up does only what was turned on", "Give it alone.")
            return self._catch_up(places)
        from gitmem.learning.learn import Asking, learn

        asking = None
        if with_ is not None:
            from gitmem.learning.models.choosing import model_named

            consent = yes if callable(yes) else (lambda _: True) if yes else None
            chosen = model_named(with_, model, timeout)
            asking = Asking(chosen, limit, consent, on_session, {"actor": actor})
        start = moment_of(since, end=False) if since else 0
        return learn(self._gateway, places, start, asking, dry_run)

    def lessons(
        self,
        name: str | None = None,
        *,
        session: str | None = None,
        waiting: bool = True,
        limit: int = 50,
        offset: int = 0,
    ) -> Page[Lesson]:
        """What `learn` saved in this clone, with quotes. `waiting`: active and not reviewed."""
        from gitmem.learning.queue import lessons

        return self._gateway.read(lambda view: lessons(view, name, session, waiting, limit, offset))

    def review_lessons(
        self,
        names: Words,
        verdict: str,
        *,
        revisions: Mapping[str, str] | None = None,
        **options: Unpack[WriteOptions],
    ) -> Written:
        """`accept` or `reject` learned memories in one commit, if they are still at `revisions`."""
        from gitmem.learning.queue import review

        request = {"names": one_or_many(names), "verdict": verdict, "revisions": revisions or {}}
        action = "review" if verdict == "accept" else "rm"
        return self._gateway.write(action, review, options, False, **request)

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
        until: str | None = None,
        limit: int = 10,
        offset: int = 0,
    ) -> Page[PastSession]:
        """Search what was said in past sessions. With no query, list them, the latest first."""
        from gitmem.sessions.past import past_sessions

        start = moment_of(since, end=False) if since else 0
        end = moment_of(until, end=True) if until else None
        return self._gateway.read(
            lambda view: past_sessions(view, query, host, start, end, limit, offset)
        )
