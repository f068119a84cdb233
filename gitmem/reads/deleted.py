"""Deleted memories, as they last were. Their `updated` is when they were deleted."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from gitmem.index.cache import View
from gitmem.index.filters import Selection
from gitmem.index.history import Step
from gitmem.index.history_writer import Dates, set_dates
from gitmem.index.past import load_blobs
from gitmem.model.ids import id_of, is_memory_path
from gitmem.reads.hand_edits import deleted_by_hand
from gitmem.reads.listing import Entry, listing
from gitmem.reads.pages import Page


def deleted_histories(view: View) -> list[list[Step]]:
    """The steps of each deleted memory, newest first."""
    histories, by_hand = [], set(deleted_by_hand(view))
    for path in filter(is_memory_path, view.history.paths_without_memory()):
        steps = view.history.steps(id_of(path))
        if steps and (steps[0].after is None or path in by_hand):
            histories.append(steps)
    return histories


def deleted_listing(
    view: View, selection: Selection, sort: str, limit: int, offset: int
) -> Page[Entry]:
    with deleted_memories(view) as deleted:
        return listing(deleted, selection, sort, limit, offset)


@contextmanager
def deleted_memories(view: View, *, words: bool = False) -> Iterator[View]:
    """A view that holds only the deleted memories. Pass `words` if it is to be searched."""
    now = int(time.time())
    blobs, dates = {}, {}
    for steps in deleted_histories(view):
        last = steps[0]
        blobs[last.path] = last.after or last.before or ""
        dates[last.path] = Dates(steps[-1].time, now if last.after else last.time, last.position)
    with view.cache.scratch() as scratch:
        load_blobs(scratch, view, blobs, now)
        set_dates(scratch.database, dates)
        if words:
            scratch.text.write(scratch.catalogue, view.cache.progress)
            scratch.text.reload()
        yield scratch
