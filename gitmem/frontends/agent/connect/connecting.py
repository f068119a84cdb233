"""Adds gitmem to a host's settings, or takes it out. If one file is refused, none is changed."""

from dataclasses import dataclass

from gitmem.frontends.agent.connect.commands import PROGRAM
from gitmem.frontends.agent.connect.entries import HostEntries
from gitmem.frontends.agent.connect.files import FileChange
from gitmem.frontends.agent.connect.host_settings import SETTINGS
from gitmem.frontends.agent.connect.project import project_for
from gitmem.frontends.agent.connect.states import state_of
from gitmem.frontends.agent.hosts import host_named
from gitmem.settings.finding import is_store
from gitmem.settings.locations import personal_folder
from gitmem.store import Store
from gitmem.store.clone import Clone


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
    sync: bool | None = None,
    dry_run: bool = False,
) -> Connection:
    """Connect a host, and make or trust the store. None leaves `remind` or `sync` as it is."""
    chosen, project = host_named(host), project_for(store, folder, user)
    entries = HostEntries(chosen, project.files(chosen, user))
    is_first = not entries.is_present
    entries.add(project.launcher(user), remind)
    files = entries.changes()
    edits = any(file.diff for file in files)
    is_new = not is_store(project.store) and project.store != personal_folder()
    changed = not dry_run and (edits or is_new)
    notes = [SETTINGS[chosen.key].approval] if edits and not dry_run else []
    if edits and not user and entries.server[0] != PROGRAM:
        notes.append(
            "The files name gitmem by its full path, as a host may not have it on its PATH. "
            "Teammates need a `gitmem connect` of their own."
        )
    if not dry_run:
        if is_new:
            Store.init(project.store, origin="cli")
        elif (opened := project.open()) and opened.trust().changed:
            notes.insert(0, "The store is now trusted: agents will be told what it says.")
            changed = True
        entries.save()
        if is_first:
            entries.note_leftovers()
        if sync is not None:
            chosen_store = project.open() or Store.open(personal=True)
            changed |= chosen_store.config("auto_sync", sync).changed
            notes.append(_about_auto_sync(chosen_store) if sync else "Automatic sync is off.")
    if opened := project.open():
        notes += [f"{one.message}: `{one.fix}`" for one in Clone(opened).faults_of_place()]
    return Connection(chosen.key, changed, project.store, is_new, files, tuple(notes))


def _about_auto_sync(store: Store) -> str:
    status = store.status()
    if status.tracked:
        return "A tracked store goes with the code's commits, so --sync does nothing for it."
    if status.sharing and status.sharing.remote:
        return f"The store now syncs with {status.sharing.remote} in the background."
    return "Automatic sync needs a remote: run `gitmem sync --with-code` or `--to URL` once."


def disconnect(
    host: str,
    store: Store | None = None,
    *,
    folder: str | None = None,
    user: bool = False,
    dry_run: bool = False,
) -> Connection:
    """Take gitmem out of a host's settings. The store and its trust stay."""
    chosen, project = host_named(host), project_for(store, folder, user)
    entries = HostEntries(chosen, project.files(chosen, user))
    entries.remove()
    files = entries.changes()
    changed = not dry_run and any(file.diff for file in files)
    if changed:
        entries.save()
        if opened := project.open():
            Clone(opened).forget_host(chosen.key)
    notes = []
    if not user and "user" in state_of(chosen, project).scopes:
        notes.append("Your own settings still connect it; `--remove --user` ends that.")
    return Connection(chosen.key, changed, project.store, False, files, tuple(notes))
