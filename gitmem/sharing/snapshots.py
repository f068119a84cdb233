"""Snapshots: named states of the store, kept as refs that are not branches and are never pushed."""

import os
import re
import time
from dataclasses import replace

from gitmem.errors import Conflict, InvalidInput, NotFound, some_of
from gitmem.index.cache import View
from gitmem.index.past import texts_of
from gitmem.index.refresh import ignore_matcher
from gitmem.model.dates import iso
from gitmem.model.ids import EXTENSION, id_of, is_memory_path
from gitmem.model.printable import for_shell
from gitmem.model.secrets import refuse_secret
from gitmem.model.slugs import numbered
from gitmem.reads.pages import Page, cut, page_of
from gitmem.sharing.results import Snapshot
from gitmem.sharing.side_commit import side_commit
from gitmem.vcs.blobs import blob_id
from gitmem.vcs.layout import SETTINGS_FILE, Layout
from gitmem.vcs.log import read_tree, tree_changes
from gitmem.vcs.program import decode
from gitmem.writes.draft import Draft

NAMESPACE = "refs/gitmem/snapshots/"

_NAME = re.compile(r"\w[\w+-]*(\.[\w+-]+)*")
_LONGEST_NAME_BYTES = 200


def namespace_of(layout: Layout) -> str:
    """The prefix of a store's snapshot refs. Each store in a code repository has its own."""
    folder = blob_id(os.fsencode(layout.prefix))[:8]
    return f"refs/gitmem/snapshots-{folder}/" if layout.prefix else NAMESPACE


def take(view: View, name: str | None, allow_secret: bool) -> Snapshot:
    known = _by_name(view)
    name = _unused_name(known) if name is None else _checked_name(name)
    if not allow_secret:
        refuse_secret(name, "the snapshot's name")
    subject = f"Record what was uncommitted at snapshot {name}"
    now = side_commit(view, view.git, subject, allow_secret)
    if name not in known:
        view.git.run("update-ref", namespace_of(view.layout) + name, now.commit, "")
    elif tree_changes(view.git, view.layout.prefix, known[name].commit, now.commit):
        hint = f"Choose another name, or free it: `gitmem snapshot --delete {for_shell(name)}`."
        raise Conflict(f"the snapshot {name} names another state", hint, code="name-taken")
    taken = _by_name(view)[name]
    return replace(taken, changed=name not in known, held=tuple(now.held), notes=now.notes)


def delete(view: View, name: str | None) -> Snapshot:
    if name is None:
        raise InvalidInput("there is no name to delete", "`gitmem snapshot --list` shows them.")
    snapshot = _named(view, name)
    view.git.run("update-ref", "-d", snapshot.ref, snapshot.commit)
    return replace(snapshot, changed=True)


def listed(view: View, limit: int, offset: int) -> Page[Snapshot]:
    known = list(_by_name(view).values()) if os.path.isdir(view.layout.root) else []
    return page_of(cut(known, limit, offset), len(known), offset)


def restore_snapshot(draft: Draft, name: str) -> None:
    """Put memories and settings back as the snapshot has them. Other files stay as they are."""
    view = draft.view
    snapshot = _named(view, name)
    excluded = ignore_matcher(list(draft.settings.ignore))
    then = {p: blob for p, blob in read_tree(view.git, snapshot.commit).items() if not excluded(p)}
    now = view.catalogue.revisions()
    differing = {path: blob for path, blob in then.items() if now.get(path) != blob}
    for path, data in texts_of(view, differing).items():
        draft.put(path, data)
    gone = now.keys() - then.keys() - {SETTINGS_FILE}
    for path in sorted(gone):
        draft.put(path, None)
    for memory_id in map(id_of, filter(is_memory_path, differing.keys() - now.keys())):
        if (latest := view.history.latest_name(memory_id)) + EXTENSION in gone:
            draft.former_ids[memory_id] = latest
    draft.subject = f"Restore snapshot {snapshot.name}"
    if draft.changes:
        draft.notes.append("History keeps what was replaced: `gitmem undo` returns to it.")


def _by_name(view: View) -> dict[str, Snapshot]:
    """The store's snapshots by name, newest first."""
    namespace = namespace_of(view.layout)
    columns = "--format=%(refname) %(objectname) %(committerdate:unix)"
    order = ("--sort=-refname", "--sort=-committerdate")
    lines = decode(view.git.run("for-each-ref", *order, columns, namespace)).split("\n")
    snapshots = {}
    for ref, commit, seconds in (line.split(" ") for line in lines if line):
        name = ref.removeprefix(namespace)
        snapshots[name] = Snapshot(name, ref, commit, iso(int(seconds or 0)))
    return snapshots


def _named(view: View, name: str) -> Snapshot:
    known = _by_name(view)
    if name not in known:
        hint = f"There are: {some_of(list(known))}." if known else "`gitmem snapshot` takes one."
        raise NotFound(f"there is no snapshot '{name}'", hint, code="no-such-snapshot")
    return known[name]


def _checked_name(name: str) -> str:
    is_ref_name = _NAME.fullmatch(name) and not name.endswith(".lock")
    if not is_ref_name or len(name.encode()) > _LONGEST_NAME_BYTES:
        hint = "Use letters, digits, hyphens and dots, as in before-import."
        raise InvalidInput(f"{name!r} cannot name a snapshot", hint)
    return name


def _unused_name(known: dict[str, Snapshot]) -> str:
    stem = iso(time.time()).replace(":", "")
    return next(name for name in numbered(stem) if name not in known)
