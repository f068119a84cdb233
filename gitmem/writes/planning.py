"""Turns a filled draft into the operations that carry it out, or refuses it.

A hand edit of a file that an operation changes gets a commit of its own first, so that
neither its text nor its authorship is lost in the operation's.
"""

import os
import time
from collections.abc import Mapping
from typing import NamedTuple

from gitmem.files import mode_of
from gitmem.index.cache import View
from gitmem.model.ids import id_of, is_memory_path, without_extension
from gitmem.model.written import Written
from gitmem.reads.hand_edits import edited_by_hand, is_too_large, new_secret, secret_in_name
from gitmem.settings.config import Settings, commits_automatically, load_settings
from gitmem.vcs import operations
from gitmem.vcs.blobs import revision_of
from gitmem.vcs.layout import SETTINGS_FILE
from gitmem.vcs.message import Message
from gitmem.vcs.operations import FileWrite, Operation
from gitmem.vcs.program import Git
from gitmem.writes import guards
from gitmem.writes.draft import Draft
from gitmem.writes.intent import GIT_USER, Intent

# How long an operation that is missing from the files may still come back from a stash.
_STASH_SECONDS = 30 * 86400


class Plan(NamedTuple):
    git: Git
    commits: bool
    waiting: dict[str, Operation]
    obsolete: dict[str, Operation | None]
    """Records of waiting operations that plain git has since committed or discarded."""
    to_keep: dict[str, bytes]
    on_disk: list[Operation]
    """Hand edits, which need a commit but no writing."""
    operation: Operation | None
    result: Written


def new_draft(view: View, intent: Intent) -> Draft:
    now = intent.backdating.time if intent.backdating else int(time.time())
    return Draft(view, load_settings(view.layout), signed(intent, view.git), now)


def signed(intent: Intent, git: Git) -> Intent:
    """The intent with the git user's name filled in, if its actor is `GIT_USER`."""
    return intent._replace(actor=GIT_USER + git.author.name) if intent.actor == GIT_USER else intent


def plan_of(draft: Draft, action: str, payload: str) -> Plan:
    view, changes = draft.view, draft.changes
    if (settings := changes.get(SETTINGS_FILE)) and commits_automatically(settings):
        # The write that sets `commit = "auto"` is itself committed.
        draft.settings = draft.settings._replace(commit="auto")
    commits = draft.must_commit or draft.settings.commit == "auto"
    if commits and (obstacle := view.layout.repository.obstacle()):
        guards.refuse_during(obstacle, draft)
        draft.notes.append(f"The commit waits for the next write, because {obstacle}.")
        commits = False
    guards.refuse_secrets(draft)
    guards.refuse_hidden_places(draft)
    records = operations.waiting_records(view.layout)
    waiting = operations.still_waiting(view.layout, records, view.history.committed)
    obsolete = {
        record: operation
        for record, operation in records.items()
        if record not in waiting and not (operation and _may_be_stashed(operation, draft))
    }
    hand_edit, to_keep = _hand_edits_in_the_way(draft)
    own = _operation(draft, _own_message(draft, action, payload), changes or draft.adopted)
    guards.refuse_secrets_around(draft, [own, *([hand_edit] if hand_edit.files else [])])
    ids = own.message.ids
    if draft.must_commit:
        waiting_ids = [id_ for one in waiting.values() for id_ in one.message.ids]
        ids = tuple(dict.fromkeys([*waiting_ids, *ids]))
    result = Written(
        id=draft.path and id_of(draft.path),
        revision=revision_of(draft.read(draft.path)) if draft.path else None,
        commit=None,
        changed=bool(own.files or (draft.must_commit and waiting)),
        store=view.layout.root,
        summary=draft.subject,
        ids=ids,
        similar=tuple(dict.fromkeys([*draft.conflicts, *draft.similar])),
        conflicts=tuple(draft.conflicts),
        held=tuple(draft.held),
        reverted=draft.undoes[0].commit if draft.undoes else None,
        notes=tuple(draft.notes),
    )
    on_disk = [one for one in (hand_edit, None if changes else own) if one and one.files]
    operation = own if changes else None
    return Plan(view.git, commits, waiting, obsolete, to_keep, on_disk, operation, result)


def with_prefix(settings: Settings, subject: str) -> str:
    return f"{settings.commit_prefix.rstrip()} {subject}".lstrip()


def hand_edit_subject(view: View, edits: Mapping[str, bytes | None]) -> str:
    recorded = view.history.recorded
    match sorted(edits, key=lambda path: edits[path] is not None):
        case [path]:
            verb = "Delete" if edits[path] is None else "Edit" if recorded(path) else "Add"
            return f"{verb} {without_extension(path)} by hand"
        case [old, new] if edits[old] is None and revision_of(edits[new]) == recorded(old):
            return f"Move {without_extension(old)} to {without_extension(new)} by hand"
    return f"Record {len(edits):,} hand edits"


def _may_be_stashed(operation: Operation, draft: Draft) -> bool:
    return (
        operations.is_uncommitted(operation, draft.view.history.committed)
        and operation.files.keys().isdisjoint([*draft.changes, *draft.adopted])
        and draft.now - operation.time < _STASH_SECONDS
    )


def _hand_edits_in_the_way(draft: Draft) -> tuple[Operation, dict[str, bytes]]:
    """The hand edits to commit first, and the texts to keep aside as no commit may hold them."""
    view, intent = draft.view, draft.intent
    edits, to_keep = {}, {}
    for path in edited_by_hand(view, {path: draft.before[path] for path in draft.changes}):
        data = draft.before[path]
        if data and is_too_large(view, path, data):
            guards.refuse_to_carry(draft, path, data)
            to_keep[path] = data
        elif data is not None and (new_secret(view, data, [path]) or secret_in_name(view, path)):
            to_keep[path] = data
        else:
            edits[path] = data
    message = Message(
        subject=hand_edit_subject(view, edits),
        action="commit",
        actor=GIT_USER + view.git.author.name,
        origin=intent.origin,
    )
    return _operation(draft, message, edits), to_keep


def _own_message(draft: Draft, action: str, payload: str) -> Message:
    intent = draft.intent
    return Message(
        subject=draft.subject,
        action=action,
        reason=intent.reason,
        former_ids=draft.former_ids,
        actor=intent.actor,
        origin=intent.origin,
        session=intent.session,
        op=intent.op_id,
        payload=payload,
        undoes=" ".join(event.commit or event.op for event in draft.undoes),
    )


def _modes(draft: Draft) -> dict[str, int | None]:
    """The permissions that each moved file had at its old path."""
    paths = (
        {id_of(path): path for path in draft.after if is_memory_path(path)}
        if draft.former_ids
        else {}
    )
    moved = {
        paths[new]: paths[old]
        for new, old in draft.former_ids.items()
        if {new, old} <= paths.keys()
    }
    return draft.modes | {new: mode_of(draft.view.layout.file(old)) for new, old in moved.items()}


def _operation(draft: Draft, message: Message, files: Mapping[str, bytes | None]) -> Operation:
    view = draft.view
    paths = sorted(filter(is_memory_path, files), key=lambda path: path != draft.path)
    former_ids = set(message.former_ids.values())
    message = message._replace(
        subject=with_prefix(draft.settings, message.subject),
        ids=tuple(id_ for id_ in map(id_of, paths) if id_ not in former_ids),
        op=message.op or os.urandom(16).hex(),
    )
    writes, modes = {}, _modes(draft)
    for path, data in files.items():
        before = draft.before.get(path, data)
        previous = view.history.recorded(path) if before == data else revision_of(before)
        # These reveal a write that the user discarded with git, which happens only in manual mode.
        added = operations.lines_added(before, data) if draft.settings.commit == "manual" else []
        writes[path] = FileWrite(
            data, previous, view.history.committed(path), added, modes.get(path)
        )
    author = draft.intent.backdating or view.git.author
    return Operation(message, writes, author.time, author.name, author.email)
