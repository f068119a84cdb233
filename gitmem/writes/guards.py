"""What no write may do, whichever operation drafted it."""

import os

from gitmem.errors import Conflict, InvalidInput, SecretFound
from gitmem.index.refresh import matching
from gitmem.model.ids import is_memory_path
from gitmem.model.secrets import find_secrets
from gitmem.reads.hand_edits import new_secret
from gitmem.vcs.ignores import would_ignore
from gitmem.vcs.layout import find_repository, folders_upward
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
    for path, _ in changes:
        if os.path.realpath(layout.file(path)) != layout.file(path):
            raise InvalidInput(f"{path} leads through a symbolic link", "Choose another folder.")
    for path in new:
        file = layout.file(path)
        for folder in folders_upward(os.path.dirname(file)):
            if os.path.isfile(folder):
                raise InvalidInput(f"{folder} is a file, not a folder", "Choose another folder.")
        if find_repository(os.path.dirname(file)) != layout.repository:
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


def refuse_during(obstacle: str, draft: Draft) -> None:
    """While a commit could vanish, only memories that no commit holds may change."""
    if draft.must_commit or any(map(draft.view.history.committed, draft.changes)):
        hint = "Nothing was saved. Finish that in git first; new memories can be added meanwhile."
        raise Conflict(f"{obstacle}, and a commit made now could be lost", hint, code="git-state")
