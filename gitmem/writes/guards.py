"""The checks that refuse a draft, whichever operation filled it."""

import os
from collections.abc import Callable, Iterable

from gitmem.errors import Conflict, GitmemError, InvalidInput, SecretFound, UnsavedEdits
from gitmem.files import folders_upward
from gitmem.index.refresh import ignore_matcher
from gitmem.model.ids import is_memory_path
from gitmem.model.secrets import refuse_secret
from gitmem.reads.hand_edits import new_secret, secrets_in_path
from gitmem.vcs.ignores import would_ignore
from gitmem.vcs.layout import Layout, find_repository
from gitmem.vcs.message import compose
from gitmem.vcs.operations import Operation
from gitmem.writes.draft import Draft

# How much of a secret an error shows: enough to find it in a text, and too little to use it.
_SHOWN_BYTES = 6


def refuse_secrets(draft: Draft) -> None:
    if draft.intent.allow_secret:
        return
    changes = draft.changes
    for path, data in changes.items():
        if secret := data and new_secret(draft.view, data, changes):
            # A new file's name is made from its text, and so may hold the secret too.
            where = "the text" if draft.before[path] is None else f"line {secret.line} of {path}"
            raise SecretFound(where, f"{secret.kind} ({secret.token[:_SHOWN_BYTES].decode()}…)")


def refuse_secrets_around(draft: Draft, operations: Iterable[Operation]) -> None:
    """Check all else that the commits would hold: the files' names, the message and the author."""
    for operation in () if draft.intent.allow_secret else operations:
        # A name that history has already must not keep its file from being renamed or deleted.
        named = {path: found for path in operation.files if (found := secrets_in_path(path))}
        recorded = filter(draft.view.history.recorded, named)
        known = {secret.token for path in recorded for secret in named[path]}
        refuse_secret("\n".join(named), "a file's name", known)
        refuse_secret(compose(operation.message), "the commit message", known)
        refuse_secret(f"{operation.author}\n{operation.email}", "the author's name")


def refuse_to_carry(draft: Draft, path: str, too_large: bytes) -> None:
    """Refuse to commit, under a new name, a text that is too large to commit under its own."""
    if too_large in draft.changes.values():
        hint = "Nothing was saved. `gitmem check` names the limit."
        raise GitmemError(f"{path} is too large to be committed", hint, code="too-large")


def refuse_hidden_places(draft: Draft) -> None:
    """Refuse a write that leaves the store, or a new file that the next read would not find."""
    layout = draft.view.layout
    changes = draft.changes.items()
    new = [path for path, data in changes if data is not None and draft.before[path] is None]
    folders = _one_in_each_folder(layout, draft.changes).items()
    linked = [path for folder, path in folders if os.path.realpath(folder) != folder]
    if linked := linked or [path for path, _ in changes if os.path.islink(layout.file(path))]:
        raise InvalidInput(f"{linked[0]} leads through a symbolic link", "Choose another folder.")
    for folder, path in _one_in_each_folder(layout, new).items():
        if file := next(filter(os.path.isfile, folders_upward(folder)), None):
            raise InvalidInput(f"{file} is a file, not a folder", "Choose another folder.")
        if find_repository(folder) != layout.repository:
            raise InvalidInput(f"{path} is inside another repository", "Choose another folder.")
    committed = draft.view.history.committed
    if unknown := [path for path in new if is_memory_path(path) and not committed(path)]:
        excluded = filter(ignore_matcher(list(draft.settings.ignore)), unknown)
        if ignored := [*excluded, *would_ignore(draft.view.git, unknown)]:
            hint = "Choose another type or name, or change `.gitignore` or the `ignore` setting."
            message = f"{ignored[0]} would be ignored, and so be no memory"
            raise InvalidInput(message, hint, code="ignored")


def _one_in_each_folder(layout: Layout, paths: Iterable[str]) -> dict[str, str]:
    return {os.path.dirname(layout.file(path)): path for path in paths}


def refuse_unsaved(draft: Draft, is_unsaved: Callable[[str], bool]) -> None:
    """Refuse to write a file for which an editor has unsaved text."""
    for path in draft.after:
        if is_unsaved(draft.view.layout.file(path)):
            raise UnsavedEdits(path)


def refuse_during(obstacle: str, draft: Draft) -> None:
    """Refuse to commit, or to change a committed file, during an `obstacle` such as a merge.

    Git could lose a commit that is made then.
    """
    if draft.must_commit or any(map(draft.view.history.committed, draft.changes)):
        hint = "Nothing was saved. Finish that in git first; new memories can be added meanwhile."
        raise Conflict(f"{obstacle}, and a commit made now could be lost", hint, code="git-state")
