"""The past sessions that one agent may ask for."""

from contextlib import suppress

from gitmem.delivery import past
from gitmem.digests import queries
from gitmem.digests.database import has_digests, opened
from gitmem.digests.edits import sessions_that_edited
from gitmem.digests.results import PastSession
from gitmem.digests.searching import SessionSearch
from gitmem.errors import GitmemError
from gitmem.reads.log import session_named
from gitmem.settings.config import load_local_settings
from gitmem.store import Store

_MOST_OFFERED = 3


class AgentPast:
    """None of them is reviewed, so `reviewed_only` hides them all. So does a lack of trust."""

    def __init__(self, store: Store, own_session: str) -> None:
        self._layout, self._own = store._gateway.layout, own_session
        self._is_open = (
            has_digests(self._layout)
            and store._gateway.location.is_trusted
            and load_local_settings(self._layout).get("reviewed_only") is not True
        )

    def matching(self, query: str, budget: int) -> str:
        """A few other sessions for `recall`. Damage to the digests must not cost the memories."""
        if self._is_open:
            with suppress(GitmemError), opened(self._layout) as database:
                search = SessionSearch(database, query)
                others = [one for one in search.ranked() if one.session != self._own]
                best = list(map(search.with_snippet, others[:_MOST_OFFERED]))
                return past.offered("that match the query", best, budget)
        return ""

    def that_edited(self, place: str, budget: int) -> str:
        sessions = sessions_that_edited(self._layout, place) if self._is_open else ()
        others = [one for one in sessions if one.session != self._own]
        return past.offered("that edited that file", others[:_MOST_OFFERED], budget)

    def conversation(self, name: str) -> tuple[PastSession, str] | None:
        """The session of this name, with the text of its turns."""
        if not self._is_open:
            return None
        with opened(self._layout) as database:
            known = queries.all_sessions(database)
            if session := session_named(name.removeprefix(past.SESSION_PREFIX), known):
                return known[session], past.conversation(queries.turns_of(database, session))
        return None
