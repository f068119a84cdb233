"""The interface for `connect`: what there is to learn from, and learning after each session."""

from gitmem.digests.following import following
from gitmem.errors import GitmemError
from gitmem.learning import welcome
from gitmem.store import Store

require_askable = welcome.require_askable


class ProjectPast:
    def __init__(self, store: Store) -> None:
        self._gateway = store._gateway

    def found(self) -> tuple[str, str]:
        """In words, what is not learned or imported yet; and the one command to run next."""
        try:
            sessions, notes = welcome.not_yet_learned(self._gateway)
        except GitmemError:
            return "", "gitmem learn"  # Which says what is wrong.
        is_on = following(self._gateway.layout).since is not None
        command = notes[0].command if is_on and notes and not sessions else "gitmem learn"
        return welcome.in_words(sessions, notes), command if sessions or notes or not is_on else ""

    @property
    def follows_auto_memory(self) -> bool:
        return bool(following(self._gateway.layout).imports)

    def learn_after_sessions(self, host: str, is_on: bool) -> bool:
        """Turn it on or off, and say whether that changed anything."""
        if is_on:
            self._gateway.make_if_absent("learn", {})
        return welcome.set_learning_after_sessions(self._gateway.layout, host, is_on)
