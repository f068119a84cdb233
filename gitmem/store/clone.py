"""The interface to what a clone never shares: its trust, and the hosts and sessions it has seen."""

from typing import TYPE_CHECKING

from gitmem.errors import GitmemError
from gitmem.local_state import host_sessions, journal, sightings, subagents
from gitmem.store import Store

if TYPE_CHECKING:
    from gitmem.digests.following import Following

if TYPE_CHECKING:
    from gitmem.reads.status import Fault

_NAME_THE_STORE = (
    "If it is shared with the code, fetch the branch gitmem and run `gitmem init`. "
    "`--store DIR` or `--personal` names another."
)


class Clone:
    def __init__(self, store: Store) -> None:
        self._location, self._layout = store._gateway.location, store._gateway.layout
        self._cache = store._gateway.cache
        self.origin = store._gateway.origin
        self.is_personal, self.is_fallback = self._location.is_personal, self._location.is_fallback

    @property
    def exists(self) -> bool:
        return self._location.exists

    @property
    def is_trusted(self) -> bool:
        return self._location.is_trusted

    @property
    def has_been_read(self) -> bool:
        """Whether the store has been read once, so that a read only has to catch up."""
        return self._cache.is_built()

    def require_present(self) -> None:
        self._location.require_present()

    def require_project_store(self) -> None:
        """Refuse the personal store in place of a project's: checking it would prove nothing."""
        if self.is_fallback:
            missed = next(iter(self.faults_of_place()), None)
            hint = f"Run `{missed.fix}` first: {missed.message}." if missed else _NAME_THE_STORE
            raise GitmemError("this project has no store to check", hint, code="no-store")

    def is_same(self, store: Store) -> bool:
        return self._layout == store._gateway.layout

    def faults_of_place(self) -> list["Fault"]:
        """What is wrong with where this store lies, or with its being the one in use."""
        from gitmem.reads.placement import faults_of_place

        return list(faults_of_place(self._location))

    @property
    def following(self) -> "Following":
        """What hooks are to go on learning from."""
        from gitmem.digests.following import following

        return following(self._layout)

    def note_seen(self, host: str, hook_moment: str | None = None) -> None:
        """Record that a host fired this hook or, without `hook_moment`, used the MCP server."""
        sightings.record(self._layout, host, hook_moment or sightings.SERVER)

    def last_seen(self, host: str, part: str | None = None) -> str | None:
        """When a host last used gitmem. A `part` of `server` or `hook` counts only that use."""
        seen = (one for one in sightings.sightings(self._layout) if one.host == host)
        if part:
            seen = (one for one in seen if (one.event == sightings.SERVER) == (part == "server"))
        return max((one.last_fired for one in seen), default=None)

    def forget_host(self, host: str) -> None:
        sightings.forget(self._layout, host)

    def note_current_session(self, host: str, session: str, hooks_parent: int) -> None:
        host_sessions.note_current(self._layout, host, session, hooks_parent)

    def current_session(self, host: str) -> str:
        return host_sessions.current(self._layout, host)

    def subagent(self, session: str) -> str:
        """The listener for the subagents that `count_subagents` knows to be running, or ""."""
        return subagents.listener(self._layout, session)

    def count_subagents(self, session: str, change: int | None) -> None:
        subagents.count(self._layout, session, change)

    def note_session_end(self, session: str, actor: str) -> None:
        journal.record(self._layout, session, self.origin, journal.END, actor=actor)
