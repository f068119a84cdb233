"""Adds gitmem to a host's settings, or takes it out. If one file is refused, none is changed."""

from dataclasses import dataclass, replace

from gitmem.frontends.agent.connect.commands import PROGRAM
from gitmem.frontends.agent.connect.entries import HostEntries
from gitmem.frontends.agent.connect.files import FileChange
from gitmem.frontends.agent.connect.host_settings import SETTINGS
from gitmem.frontends.agent.connect.learning import about_auto_memory, about_learning
from gitmem.frontends.agent.connect.project import ConnectedProject, project_for
from gitmem.frontends.agent.connect.skill import SkillFile
from gitmem.frontends.agent.connect.states import PLUGIN, state_of
from gitmem.frontends.agent.hosts import CLAUDE_CODE, host_named
from gitmem.settings.finding import is_store
from gitmem.settings.locations import personal_folder
from gitmem.settings.projects import working_folder, working_in
from gitmem.store import Store
from gitmem.store.clone import Clone
from gitmem.store.welcome import ProjectPast, require_askable


@dataclass(frozen=True)
class Connection:
    """After a dry run, `files` says what would change, and `changed` is false."""

    host: str
    changed: bool
    store: str
    store_created: bool
    files: tuple[FileChange, ...]
    notes: tuple[str, ...]
    skills: tuple[FileChange, ...] = ()
    """The skill's file, if it changed. `files` has the settings."""
    found: str = ""
    """In words, the past sessions and the notes that gitmem does not have yet."""
    next: str = ""
    """The command to run next, if there is one."""


def connect(
    host: str,
    store: Store | None = None,
    *,
    folder: str | None = None,
    user: bool = False,
    remind: bool | None = None,
    sync: bool | None = None,
    learn: bool | None = None,
    dry_run: bool = False,
) -> Connection:
    """Connect a host, and make or trust the store. None leaves a choice as it is."""
    chosen, project = host_named(host), project_for(store, folder, user)
    entries = HostEntries(chosen, project.files(chosen, user))
    is_first = not entries.is_present
    if learn:
        require_askable(chosen.key)
    entries.add(project.launcher(user), remind)
    has_plugin = PLUGIN in state_of(chosen, project).scopes
    skill = SkillFile(project.files(chosen, user).hooks, chosen is CLAUDE_CODE and not has_plugin)
    files, skills = entries.changes(), skill.changes()
    edits = any(file.diff for file in (*files, *skills))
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
            notes[:0] = _about_new_store(Store.init(project.store, origin="cli"))
        elif (opened := project.open()) and opened.trust().changed:
            notes.insert(0, "The store is now trusted: agents will be told what it says.")
            changed = True
        entries.save()
        if is_first:
            entries.note_leftovers()
        skill.save()
        if sync is not None:
            chosen_store = project.open() or Store.open(personal=True)
            changed |= chosen_store.config("auto_sync", sync).changed
            notes.append(_about_auto_sync(chosen_store) if sync else "Automatic sync is off.")
    if opened := project.open():
        notes += [f"{one.message}: `{one.fix}`" for one in Clone(opened).faults_of_place()]
    connection = Connection(chosen.key, changed, project.store, is_new, files, tuple(notes), skills)
    return connection if dry_run else _with_past(connection, project, learn)


def _with_past(connection: Connection, project: ConnectedProject, learn: bool | None) -> Connection:
    """Turn learning after each session on or off, and add what there is to learn from."""
    host, notes, changed = host_named(connection.host), connection.notes, connection.changed
    with working_in(project.folder or working_folder()):
        past = ProjectPast(project.open() or Store.open(personal=True))
        if learn is not None:
            changed |= past.learn_after_sessions(host.key, learn)
            notes += (about_learning(host, learn),)
        notes = (*about_auto_memory(host, project.folder, past), *notes)
        found, command = past.found() if project.folder else ("", "")
    return replace(connection, changed=changed, notes=notes, found=found, next=command)


def _about_new_store(store: Store) -> list[str]:
    sharing = store.status().sharing
    where = (
        f"The store has the memories that are shared at {sharing.remote}."
        if sharing and sharing.remote
        else "The store lives only in that folder until it is pushed or backed up."
    )
    return [where, *(store.initialized.notes if store.initialized else ())]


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
    skill = SkillFile(project.files(chosen, user).hooks, is_wanted=False)
    files, skills = entries.changes(), skill.changes()
    changed = not dry_run and any(file.diff for file in (*files, *skills))
    if changed:
        skill.save()
        entries.save()
        if opened := project.open():
            Clone(opened).forget_host(chosen.key)
            ProjectPast(opened).learn_after_sessions(chosen.key, is_on=False)
    notes = []
    if not user and "user" in state_of(chosen, project).scopes:
        notes.append("Your own settings still connect it; `--remove --user` ends that.")
    return Connection(chosen.key, changed, project.store, False, files, tuple(notes), skills)
