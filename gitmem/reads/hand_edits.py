"""Finds changes made outside gitmem: on disk, but in no commit or operation awaiting one."""

import os
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from gitmem.files import is_gone, read_bytes
from gitmem.index.cache import View
from gitmem.index.past import texts_of
from gitmem.model.ids import is_memory_path
from gitmem.model.secrets import Secret, find_secrets
from gitmem.vcs.blobs import revision_of
from gitmem.vcs.contents import as_committed
from gitmem.vcs.layout import SETTINGS_FILE

_NEVER_COMMITTED = ("unreadable", "too-large", "conflict-markers")


class HandEdit(NamedTuple):
    path: str
    state: str
    """`added`, `edited` or `deleted`."""
    data: bytes | None
    secret: Secret | None = None
    fault: str | None = None

    def why_held(self, allow_secret: bool = False) -> str | None:
        """Why this edit must stay uncommitted, if it must."""
        if self.secret and not allow_secret:
            where = f"line {self.secret.line}" if self.secret.line else "its name"
            return f"{where} looks like {self.secret.kind}"
        return self.fault


def hand_edits(view: View) -> list[HandEdit]:
    history, layout = view.history, view.layout
    deleted = deleted_by_hand(view)
    edits = [HandEdit(path, "deleted", None) for path in deleted]
    faults: dict[str, str | None] = {}
    for row in view.catalogue.uncommitted():
        if row.revision != history.recorded(row.path):
            problems = view.catalogue.problems(row.number)
            blocking = (one.message for one in problems if one.code in _NEVER_COMMITTED)
            faults[row.path] = next(blocking, None)
    if edited_by_hand(view, {SETTINGS_FILE: read_bytes(layout.file(SETTINGS_FILE))}):
        faults[SETTINGS_FILE] = None
    for path, fault in faults.items():
        state = "edited" if history.recorded(path) else "added"
        if fault:
            edits.append(HandEdit(path, state, None, fault=fault))
        elif (data := read_bytes(layout.file(path))) is not None:
            secret = new_secret(view, data, [path, *deleted]) or secret_in_name(view, path)
            edits.append(HandEdit(path, state, data, secret))
    return sorted(edits, key=lambda edit: edit.path)


def deleted_by_hand(view: View) -> list[str]:
    """Recorded files that are gone, other than those that a sparse checkout leaves out."""
    missing = [
        path
        for path in view.history.paths_without_memory()
        if view.history.recorded(path) and is_gone(view.layout.file(path))
    ]
    entries = set(view.git.run("ls-files", "-t", "-z").split(b"\0")) if missing else set()
    return [path for path in missing if b"S " + os.fsencode(path) not in entries]


def edited_by_hand(view: View, on_disk: Mapping[str, bytes | None]) -> list[str]:
    """The paths in `on_disk` whose bytes differ from what history records for them."""
    recorded = {path: view.history.recorded(path) for path in on_disk}
    differing = [path for path, data in on_disk.items() if revision_of(data) != recorded[path]]
    converted = as_committed(view.git, view.layout, [path for path in differing if recorded[path]])
    same = {path for path, blob in converted.items() if blob == recorded[path]}
    return [path for path in differing if path not in same]


def is_too_large(view: View, path: str, data: bytes) -> bool:
    """Whether this text of a memory passes a limit, and history does not hold it already."""
    from gitmem.model.parsing import parse

    if not is_memory_path(path) or revision_of(data) == view.history.recorded(path):
        return False
    return any(error.code == "too-large" for error in parse(path, data).errors)


def secrets_in_path(path: str) -> list[Secret]:
    return find_secrets(os.fsencode(path))


def secret_in_name(view: View, path: str) -> Secret | None:
    """A secret in the name of a file that history does not have yet. Its line is 0."""
    found = secrets_in_path(path)
    return found[0]._replace(line=0) if found and not view.history.recorded(path) else None


def new_secret(view: View, data: bytes, paths: Iterable[str]) -> Secret | None:
    """A secret in `data` that the recorded text of these files does not already hold."""
    found = find_secrets(data)
    if not found:
        return None
    blobs = {path: blob for path in paths if (blob := view.history.recorded(path))}
    known = {one.token for text in texts_of(view, blobs).values() for one in find_secrets(text)}
    return next((secret for secret in found if secret.token not in known), None)
