"""Commits hand edits as they are."""

from collections.abc import Container

from gitmem.model.ids import is_memory_path
from gitmem.model.printable import counted
from gitmem.reads.hand_edits import hand_edits
from gitmem.writes.draft import Draft
from gitmem.writes.subjects import hand_edit_subject


def commit(draft: Draft, only: Container[str] | None = None) -> None:
    draft.must_commit = True
    for edit in hand_edits(draft.view):
        if only is not None and edit.path not in only:
            continue
        if reason := edit.held(draft.intent.allow_secret):
            draft.held.append(edit.path)
            draft.notes.append(f"{edit.path} stays uncommitted: {reason}.")
        else:
            draft.adopted[edit.path] = edit.data
    if len(draft.adopted) == 1:
        draft.path = next(filter(is_memory_path, draft.adopted), None)
    waiting = draft.view.history.waiting_count()
    operations = counted(waiting, "waiting operation")
    if draft.adopted:
        draft.subject = hand_edit_subject(draft.view, draft.adopted)
        draft.notes += [f"Committed {operations} first."] if waiting else []
    elif waiting:
        draft.subject = f"Commit {operations}"
