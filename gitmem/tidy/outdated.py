"""Proposals about a single memory: one with a sync conflict, or expired or faded."""

import time
from collections.abc import Iterator
from functools import partial

from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.index.filters import EVERYTHING, Selection
from gitmem.model.editing import set_field
from gitmem.model.fading import DAY
from gitmem.model.printable import counted
from gitmem.sharing.conflicts import namesakes, settle, unsettled
from gitmem.tidy.finding import Finding, finding
from gitmem.writes.draft import Draft
from gitmem.writes.lifecycle import retire


def sync_conflicts(view: View) -> Iterator[Finding]:
    for row, sentences in unsettled(view).items():
        action = "Take the memory as it now stands. To choose otherwise, edit it first."
        reason = ". ".join(sentences) + "."
        others = [one for one in namesakes(view, sentences) if one.id != row.id]
        if others:
            action = "Keep both memories, under the names that they now have."
        yield finding("sync-conflict", [row, *others], reason, action, partial(_settle, row))


def expired(view: View) -> Iterator[Finding]:
    for row in _rows(view, EVERYTHING.expired()):
        retiring = partial(retire, name=row.id, superseded_by=None)
        action = "Retire it. To keep it, give it a later `stale_after`."
        yield finding("expired", [row], "Its `stale_after` has passed.", action, retiring)


def faded(view: View) -> Iterator[Finding]:
    """Propose archiving faded memories, unless the store is shared: use counts are per clone."""
    rows = _rows(view, EVERYTHING.active().faded().without_open_tasks())
    if rows and not _is_shared(view):
        view.fading.prepare(rows)
        for row in rows:
            use = view.fading.use(row)
            days = (int(time.time()) - max(row.touched, use.last)) // DAY
            reason = f"It has been neither changed nor used for {counted(days, 'day')}."
            if use.irrelevant:
                reason = f"It was marked as irrelevant {counted(use.irrelevant, 'time')}."
            action = "Move it to the archival tier, where search still finds it."
            yield finding("faded", [row], reason, action, partial(_archive, row))


def _rows(view: View, selection: Selection) -> list[Row]:
    return view.catalogue.select(selection, "updated", 0, 0)


def _is_shared(view: View) -> bool:
    return bool(view.layout.prefix) or any(key.startswith("remote.") for key in view.git.config)


def _settle(row: Row, draft: Draft) -> None:
    draft.subject = f"Accept the merge of {row.id}"
    settle(draft, row.path)


def _archive(row: Row, draft: Draft) -> None:
    draft.subject = f"Archive {row.id}"
    with draft.editing(row.path) as memory:
        draft.save(row.path, set_field(memory.document, "tier", "archival"))
