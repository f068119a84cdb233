"""What no write may do, whichever operation drafted it."""

import os
from collections.abc import Iterable

from gitmem.errors import Conflict, InvalidInput, SecretFound
from gitmem.index.refresh import matching
from gitmem.model.ids import is_memory_path
from gitmem.model.secrets import find_secrets
from gitmem.reads.hand_edits import new_secret
from gitmem.vcs.ignores import would_ignore
from gitmem.vcs.layout import Layout, find_repository, folders_upward
from gitmem.writes.draft import Draft

# Enough to find a token in a text, and too little to use it.
_SHOWN_BYTES = 6


def refuse_secrets(draft: Draft) -> None:
    intent = draft.intent
    if intent.allow_secret:
        return
    changes = draft.changes
    for path, data in changes.items():
        if secret := data and new_secret(draft.view, data, changes):
            # A new file's name is made from its text, and so may hold the secret too.
            where = "the text" if draft.before[path] is None else f"line {secret.line} of {path}"
            raise SecretFound(where, f"{secret.kind} ({secret.token[:_SHOWN_BYTES].decode()}…)")
    message = "\n".join([intent.reason, intent.actor, intent.session, intent.op_id, draft.subject])
    for secret in find_secrets(message.encode(errors="replace")):
        raise SecretFound("the commit message", secret.kind)


def refuse_hidden_places(draft: Draft) -> None:
    """A write stays inside the store, and a new file lands where the next read will find it."""
    layout = draft.view.layout
    changes = draft.changes.items()
    new = [path for path, data in changes if data is not None and draft.before[path] is None]
    folders = _one_in_each_folder(layout, draft.changes).items()
    linked = [path for folder, path in folders if os.path.realpath(folder) != folder]
    for path in linked or [path for path, _ in changes if os.path.islink(layout.file(path))]:
        raise InvalidInput(f"{path} leads through a symbolic link", "Choose another folder.")
    for folder, path in _one_in_each_folder(layout, new).items():
        for file in filter(os.path.isfile, folders_upward(folder)):
            raise InvalidInput(f"{file} is a file, not a folder", "Choose another folder.")
        if find_repository(folder) != layout.repository:
            raise InvalidInput(f"{path} is inside another repository", "Choose another folder.")
    unknown = [
        path for path in new if is_memory_path(path) and not draft.view.history.committed(path)
    ]
    if unknown:
        excluded = filter(matching(list(draft.settings.ignore)), unknown)
        for path in (*excluded, *would_ignore(draft.view.git, unknown)):
            hint = "Choose another type or name, or change `.gitignore` or the `ignore` setting."
            raise InvalidInput(
                f"{path} would be ignored, and so be no memory", hint, code="ignored"
            )


def _one_in_each_folder(layout: Layout, paths: Iterable[str]) -> dict[str, str]:
    return {os.path.dirname(layout.file(path)): path for path in paths}


def refuse_during(obstacle: str, draft: Draft) -> None:
    """While a commit could vanish, only memories that no commit holds may change."""
    if draft.must_commit or any(map(draft.view.history.committed, draft.changes)):
        hint = "Nothing was saved. Finish that in git first; new memories can be added meanwhile."
        raise Conflict(f"{obstacle}, and a commit made now could be lost", hint, code="git-state")
