"""Adds gitmem to a host's settings, or takes it out. If one file is refused, none is changed."""

from dataclasses import dataclass

from gitmem.activity import sightings
from gitmem.agent.connect.commands import PROGRAM
from gitmem.agent.connect.files import FileChange
from gitmem.agent.connect.places import PLACES
from gitmem.agent.connect.project import Project, project_for
from gitmem.agent.connect.states import state_of
from gitmem.agent.connect.wiring import Wiring
from gitmem.agent.hosts import host_named
from gitmem.home import is_store, personal_folder
from gitmem.store import Store


@dataclass(frozen=True)
class Connection:
    """After a dry run, `files` says what would change, and `changed` is false."""

    host: str
    changed: bool
    store: str
    store_created: bool
    files: tuple[FileChange, ...]
    notes: tuple[str, ...]


def connect(
    host: str,
    store: Store | None = None,
    *,
    folder: str | None = None,
    user: bool = False,
    remind: bool | None = None,
    dry_run: bool = False,
) -> Connection:
    """With `remind` None, the reminder stays as it is. With no store, the project's is made."""
    chosen, project = host_named(host), project_for(store, folder, user)
    wiring = Wiring(chosen, project.files(chosen, user))
    wiring.add(project.launcher(user), remind)
    files = tuple(file.change() for file in wiring.files)
    edits = any(file.diff for file in files)
    is_new = not is_store(project.store) and project.store != personal_folder()
    notes = [PLACES[chosen.key].approval] if edits and not dry_run else []
    if edits and not user and wiring.server[0] != PROGRAM:
        notes.append(
            "The files name gitmem by its full path, as a host may not have it on its PATH. "
            "Teammates need a `gitmem connect` of their own."
        )
    if dry_run:
        return Connection(chosen.key, False, project.store, is_new, files, tuple(notes))
    vouched = _prepare_store(project, is_new, notes)
    for file in wiring.files:
        file.save()
    return Connection(chosen.key, edits or vouched, project.store, is_new, files, tuple(notes))


def disconnect(
    host: str,
    store: Store | None = None,
    *,
    folder: str | None = None,
    user: bool = False,
    dry_run: bool = False,
) -> Connection:
    """The store and its trust stay."""
    chosen, project = host_named(host), project_for(store, folder, user)
    wiring = Wiring(chosen, project.files(chosen, user))
    wiring.remove()
    files = tuple(file.change() for file in wiring.files)
    changed = not dry_run and any(file.diff for file in files)
    if changed:
        for file in wiring.files:
            file.save()
        if opened := project.open():
            sightings.forget(opened._home.layout, chosen.key)
    notes = []
    if not user and "user" in state_of(chosen, project).scopes:
        notes.append("Your own settings still connect it; `--remove --user` ends that.")
    return Connection(chosen.key, changed, project.store, False, files, tuple(notes))


def _prepare_store(project: Project, is_new: bool, notes: list[str]) -> bool:
    """Whether that changed anything."""
    if is_new:
        Store.init(project.store, origin="cli")
        return True
    if (store := project.open()) is None:
        return False
    if vouched := store.trust().changed:
        notes.insert(0, "The store is now trusted: agents will be told what it says.")
    return vouched
