"""Undoes an operation, or all those of a session, by making a new one that reverts it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from gitmem.errors import Conflict, GitmemError, InvalidInput
from gitmem.index.cache import View
from gitmem.index.history import Event, History, Step, in_session
from gitmem.index.past import commit_named, history_cut_before, texts_of
from gitmem.model.ids import EXTENSION, id_of
from gitmem.model.printable import counted, for_shell
from gitmem.model.reverting import revert
from gitmem.writes.draft import Draft

_COLLISION = "undo-conflict"


def undo(draft: Draft, commit: str | None) -> None:
    if commit is not None:
        _revert(draft, _event_named(draft, commit))
        if not draft.changes:
            draft.notes.append("Its changes are no longer there.")
        return
    for event in _own_operations(draft):
        if not _revertible_steps(draft, event):
            continue
        _revert(draft, event)
        if draft.changes:
            return
        draft.notes.append(f"'{event.subject}' had been taken back in another way.")
    hint = "`gitmem log` shows all changes, and `gitmem undo COMMIT` reverts any of them."
    message = f"{draft.intent.actor} has made no change that can be undone"
    raise GitmemError(message, hint, code="nothing-to-undo")


def standing_operations(history: History, session: str) -> list[Event]:
    """A session's operations that are not undone, newest first."""
    events, undone = list(history.events(in_session(session))), history.undone()
    own = {name for event in events for name in event.names}
    return [
        event
        for event in events
        if undone.isdisjoint(event.names)
        and own.isdisjoint(event.undoes.split())
        and event.action not in ("init", "sync")
    ]


def undo_operations_of(draft: Draft, session: str) -> None:
    """Revert all of a session's operations that still stand, or none of them."""
    standing = standing_operations(draft.view.history, session)
    try:
        _revert(draft, *standing, skip_deleted=True)
    except Conflict as collision:
        if collision.code == _COLLISION:
            collision.hint += " Or undo that later change, or `rm` the memory, and try again."
        raise
    draft.subject = f"Undo {counted(len(standing), 'operation')} of session {session}"
    draft.former_ids = {
        new: old
        for new, old in draft.former_ids.items()
        if new != old and draft.read(new + EXTENSION) is not None
    }
    if not draft.changes:
        draft.undoes, draft.path = [], None
        draft.notes.append("Nothing that it wrote is still there.")
        return
    draft.undoes = standing
    draft.path = next(iter(draft.changes)) if len(draft.changes) == 1 else None


def _event_named(draft: Draft, name: str) -> Event:
    event = draft.view.history.event_of_commit(commit_named(draft.view, name))
    if event is None:
        message = f"{name} changed no memory of this store on this branch"
        hint = "`gitmem log` lists the commits that did."
        raise GitmemError(message, hint, code="nothing-to-undo")
    if event.action == "init" or not _revertible_steps(draft, event):
        raise InvalidInput(f"{name} made the store", "`gitmem rm ID` deletes a memory.")
    return event


def _own_operations(draft: Draft) -> Iterator[Event]:
    """The operations of this actor and git author that still stand, newest first."""
    me = draft.intent.actor, draft.view.git.author.name, draft.view.git.author.email
    # In manual mode a plain git commit may hold our operations. Skipping it would undo an older
    # one.
    by_plain_git_too = draft.settings.commit == "manual"
    undone = draft.view.history.undone()
    for event in draft.view.history.events():
        # A sync's commits are skipped: no one chose them, and its merge depends on them.
        if event.undoes or event.action == "sync" or not undone.isdisjoint(event.names):
            continue
        if (event.actor, event.author, event.email) == me and event.op and event.action != "init":
            yield event
        elif not event.op and (event.author, event.email) == me[1:] and by_plain_git_too:
            hint = f"`gitmem undo {str(event.commit)[:7]}` reverts all that it did to memories."
            message = f"your latest changes were committed with plain git, as '{event.subject}'"
            raise GitmemError(message, hint, code="nothing-to-undo")


def _revert(draft: Draft, *events: Event, skip_deleted: bool = False) -> None:
    ends = draft.view.layout.repository.shallow_ends()
    # Such a commit seems to have added every memory, so its undo would delete them all.
    if cut := next((event for event in events if event.commit in ends), None):
        raise history_cut_before(f"'{cut.subject}'")
    steps = [(event, step) for event in events for step in _revertible_steps(draft, event)]
    texts = _texts(draft.view, (step for _, step in steps))
    draft.path = None
    for event, step in steps:
        draft.subject, draft.undoes = f'Undo "{event.subject}"', [event]
        if skip_deleted and step.after and draft.read(_path_now(draft, step)) is None:
            continue
        before, after = (texts.get((step.path, blob)) for blob in (step.before, step.after))
        path = _revert_file(draft, event, step, before, after)
        if step.id and (step.id == event.first_id or len(steps) == 1):
            draft.path = path


def _texts(view: View, steps: Iterable[Step]) -> dict[tuple[str, str | None], bytes]:
    """The steps' texts by path and blob. Each call to git reads one version of every file."""
    blobs: dict[str, set[str]] = defaultdict(set)
    for step in steps:
        blobs[step.path].update(filter(None, (step.before, step.after)))
    texts: dict[tuple[str, str | None], bytes] = {}
    while batch := {path: rest.pop() for path, rest in blobs.items() if rest}:
        texts |= {(path, batch[path]): text for path, text in texts_of(view, batch).items()}
    return texts


def _revertible_steps(draft: Draft, event: Event) -> list[Step]:
    """The steps to revert. Creating `gitmem.toml` is never one, as that makes the store."""
    steps = draft.view.history.steps_at(event.position)
    # If memories changed, leave the settings: a project recorded with them may have others by now.
    return [step for step in steps if step.id] or [step for step in steps if step.before]


def _revert_file(
    draft: Draft, event: Event, step: Step, before: bytes | None, after: bytes | None
) -> str:
    """Revert one step, and return the path that its file has afterwards."""
    path = _path_now(draft, step)
    current = draft.read(path)
    if step.former_path and current is None and draft.read(step.former_path) is not None:
        return step.former_path  # It has been moved back already.
    if current in (before, after):
        reverted = before
    elif before is None or after is None or current is None:
        raise _collision(event, path)
    else:
        reverted = revert(before, after, current)
        if reverted is None:
            raise _collision(event, path)
    if not step.former_path:
        draft.put(path, reverted)
        return path
    if path != step.path or draft.read(step.former_path) is not None:
        raise _collision(event, path)
    draft.put(path, None)
    draft.put(step.former_path, reverted)
    draft.former_ids[id_of(step.former_path)] = draft.former_ids.pop(id_of(path), id_of(path))
    return step.former_path


def _path_now(draft: Draft, step: Step) -> str:
    """The present path of a step's file, after later moves and any that the draft has reverted."""
    if not step.id:
        return step.path
    latest = draft.view.history.latest_name(step.id, step.position)
    latest = next((new for new, old in draft.former_ids.items() if old == latest), latest)
    return step.path if latest == id_of(step.path) else latest + EXTENSION


def _collision(event: Event, path: str) -> Conflict:
    message = f"'{event.subject}' cannot be undone: {path} has since changed in the same place"
    name = for_shell(path)
    hint = f"Nothing was saved. See `gitmem log {name}`, then `gitmem restore {name} --at COMMIT`."
    return Conflict(message, hint, code=_COLLISION)
