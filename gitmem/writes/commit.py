"""Commits hand edits as they are."""

from collections.abc import Container, Mapping, Set

from gitmem.model.ids import id_of, is_memory_path
from gitmem.model.printable import counted
from gitmem.reads.hand_edits import hand_edits
from gitmem.writes.draft import Draft
from gitmem.writes.planning import hand_edit_subject


def commit(draft: Draft, only: Container[str] | None = None) -> None:
    draft.must_commit = True
    for edit in hand_edits(draft.view):
        if only is not None and edit.path not in only:
            continue
        if reason := edit.why_held(draft.intent.allow_secret):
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
        if waiting:
            draft.notes.append(f"Committed {operations} first.")
    elif waiting:
        draft.subject = f"Commit {operations}"


def commit_saved(draft: Draft, paths: Set[str], moves: Mapping[str, str]) -> None:
    """Commit the files that an editor saved. `moves` maps old paths to new ones."""
    broken = {
        found.path: found.line
        for found in draft.view.catalogue.problems()
        if found.code == "frontmatter" and found.path in paths
    }
    commit(draft, paths - broken.keys() - {old for old, new in moves.items() if new in broken})
    for path, line in broken.items():
        draft.held.append(path)
        draft.notes.append(f"{path} stays uncommitted: its header is broken at line {line}.")
    for old, new in moves.items():
        if draft.adopted.get(old, b"") is None and draft.adopted.get(new) is not None:
            draft.former_ids[id_of(new)] = id_of(old)
            draft.path, draft.subject = new, f"Move {id_of(old)} to {id_of(new)}"
    if len(draft.former_ids) > 1:
        draft.path, draft.subject = None, f"Move {len(draft.former_ids)} memories"
