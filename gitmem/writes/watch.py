"""Commits each hand edit once it has settled.

File events only say when to look. What has changed is always read from the files, and now and
then without an event, as watchers drop some.
"""

import os
import time
from collections.abc import Iterator
from functools import partial
from threading import Event

import watchfiles

from gitmem.errors import Conflict, GitmemError
from gitmem.index.cache import Cache
from gitmem.reads.hand_edits import HandEdit, hand_edits
from gitmem.vcs.layout import is_within
from gitmem.writes.commit import commit
from gitmem.writes.intent import Intent
from gitmem.writes.result import Written
from gitmem.writes.writer import Writer

_TICK_MILLISECONDS = 200
_RESCAN_SECONDS = 10


def watch(cache: Cache, intent: Intent, settle: float, stop: Event | None) -> Iterator[Written]:
    root = cache.layout.root
    git_folder = os.path.join(root, ".git")
    session = _Session(cache, intent, settle)
    next_look = 0.0
    for events in watchfiles.watch(
        root,
        watch_filter=lambda _, path: not is_within(path, git_folder),
        debounce=_TICK_MILLISECONDS,
        rust_timeout=_TICK_MILLISECONDS,
        yield_on_timeout=True,
        stop_event=stop,
        ignore_permission_denied=True,
    ):
        if events or time.monotonic() >= next_look:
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
        return min(self._due.values(), default=time.monotonic() + _RESCAN_SECONDS)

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
