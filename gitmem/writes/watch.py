"""Commits each hand edit once it has settled."""

import time
from collections.abc import Iterator
from functools import partial
from threading import Event

from gitmem.errors import Conflict, GitmemError
from gitmem.index.cache import Cache
from gitmem.reads.hand_edits import HandEdit, hand_edits
from gitmem.writes.commit import commit
from gitmem.writes.intent import Intent
from gitmem.writes.result import Written
from gitmem.writes.writer import Writer

_TICK_SECONDS = 0.2
_LOOK_ANYWAY_SECONDS = 60


def watch(
    cache: Cache, intent: Intent, settle: float, changed: Event, stop: Event
) -> Iterator[Written]:
    """`changed` only says when to look. What has changed is always read from the files."""
    session = _Session(cache, intent, settle)
    next_look = 0.0
    while not stop.wait(_TICK_SECONDS):
        if changed.is_set() or time.monotonic() >= next_look:
            changed.clear()
            yield from session.look()
            next_look = session.next_look()


class _Session:
    def __init__(self, cache: Cache, intent: Intent, settle: float) -> None:
        self._cache = cache
        self._intent = intent
        self._settle = settle
        self._due: dict[HandEdit, float] = {}
        self._reported: set[HandEdit] = set()
        self._last_failure = ""

    def next_look(self) -> float:
        return min(self._due.values(), default=time.monotonic() + _LOOK_ANYWAY_SECONDS)

    def look(self) -> Iterator[Written]:
        try:
            yield from self._commit_settled()
            self._last_failure = ""
        except GitmemError as error:
            # A merge, a locked index or a half-typed gitmem.toml passes; keep watching.
            if not isinstance(error, Conflict) and error.code != "bad-settings":
                raise
            self._due = dict.fromkeys(self._due, time.monotonic() + max(self._settle, 1))
            if error.message != self._last_failure:
                self._last_failure = error.message
                root, note = self._cache.layout.root, f"Waiting: {error.message}."
                yield Written(None, None, None, False, root, "", notes=(note,))

    def _commit_settled(self) -> Iterator[Written]:
        edits = self._cache.read(hand_edits)
        now = time.monotonic()
        self._reported.intersection_update(edits)
        fresh = (edit for edit in edits if edit not in self._reported)
        self._due = {edit: self._due.get(edit, now + self._settle) for edit in fresh}
        if settled := [edit for edit, due in self._due.items() if due <= now]:
            fill = partial(commit, only={edit.path for edit in settled})
            result = Writer(self._cache).write("commit", fill, self._intent, None)
            self._reported.update(edit for edit in settled if edit.path in result.held)
            self._due = {edit: due for edit, due in self._due.items() if due > now}
            if result.changed or result.notes:
                yield result
