"""Commits each hand edit once its file has stopped changing."""

import time
from collections.abc import Iterator
from functools import partial
from threading import Event

from gitmem.errors import Conflict, GitmemError
from gitmem.index.cache import Cache
from gitmem.model.written import Written
from gitmem.reads.hand_edits import HandEdit, hand_edits
from gitmem.settings.finding import is_store
from gitmem.writes.commit import commit
from gitmem.writes.intent import Intent
from gitmem.writes.writer import Writer

_TICK_SECONDS = 0.2
_LOOK_ANYWAY_SECONDS = 60


def watch(
    cache: Cache, intent: Intent, settle: float, changed: Event, stop: Event
) -> Iterator[Written]:
    """Commit each edit that is unchanged for `settle` seconds, yielding results until `stop`.

    `changed` only prompts a look at the files, which alone show what was edited.
    """
    due: dict[HandEdit, float] = {}
    reported: set[HandEdit] = set()  # Edits that must stay uncommitted are reported once.
    last_failure, next_look = "", 0.0
    while not stop.wait(_TICK_SECONDS):
        if not changed.is_set() and time.monotonic() < next_look:
            continue
        changed.clear()
        try:
            if not is_store(root := cache.layout.root):  # A copy may yet take its place.
                raise Conflict(f"{root} is no longer a store: it was moved, renamed or deleted")
            edits = cache.read(hand_edits)
            now = time.monotonic()
            reported.intersection_update(edits)
            due = {edit: due.get(edit, now + settle) for edit in edits if edit not in reported}
            if settled := [edit for edit in due if due[edit] <= now]:
                fill = partial(commit, only={edit.path for edit in settled})
                result = Writer(cache).write("commit", fill, intent, None)
                reported.update(edit for edit in settled if edit.path in result.held)
                due = {edit: when for edit, when in due.items() if when > now}
                if result.changed or result.notes:
                    yield result
            last_failure = ""
        except GitmemError as error:
            # A merge, a locked index or a half-typed gitmem.toml is temporary; keep watching.
            if not isinstance(error, Conflict) and error.code != "bad-settings":
                raise
            due = dict.fromkeys(due, time.monotonic() + max(settle, 1))
            if error.message != last_failure:
                last_failure = error.message
                note = f"Waiting: {error.message}."
                yield Written(None, None, None, False, cache.layout.root, "", notes=(note,))
        next_look = min(due.values(), default=time.monotonic() + _LOOK_ANYWAY_SECONDS)
