"""Reports how far each host is connected, by its settings and by what it was seen to do."""

from dataclasses import dataclass

from gitmem.errors import GitmemError
from gitmem.frontends.agent.connect.commands import starts_gitmem
from gitmem.frontends.agent.connect.entries import HostEntries
from gitmem.frontends.agent.connect.host_settings import is_detected
from gitmem.frontends.agent.connect.project import ConnectedProject, project_for
from gitmem.frontends.agent.hosts import CLAUDE_CODE, HOSTS, STOP, Host
from gitmem.reads.pages import Page
from gitmem.store import Store
from gitmem.store.clone import Clone

NOT_CONNECTED, INCOMPLETE = "not connected", "incomplete"
CONFIGURED, SEEN_WORKING = "configured", "seen working"
PLUGIN = "plugin"


@dataclass(frozen=True)
class HostState:
    """`scopes` are where it is connected: project, user, plugin. `problem` says what is amiss."""

    host: str
    name: str
    detected: bool
    state: str
    scopes: tuple[str, ...]
    last_seen: str | None
    problem: str | None
    has_project: bool = True
    """Without a project, as for the personal store, only the user's settings can connect it."""


def hosts(store: Store | None = None, *, folder: str | None = None) -> Page[HostState]:
    """The state of every host, detected or not."""
    project = project_for(store, folder, user=True)
    return Page(tuple(state_of(host, project) for host in HOSTS.values()), len(HOSTS), False)


def state_of(host: Host, project: ConnectedProject) -> HostState:
    found, problem = entries_of(host, project)
    store = project.open()
    last_seen = Clone(store).last_seen(host.key) if store else None
    if found and PLUGIN not in found:
        problem = _fault(next(iter(found.values()))) or problem
    if found and store and not Clone(store).is_trusted:
        problem = problem or "the store is not trusted, so agents are told nothing"
    if not store and any(
        {"--store", "--personal"}.isdisjoint(one.server) for one in found.values()
    ):
        problem = problem or project.why_unjoined()
    working = SEEN_WORKING if last_seen else CONFIGURED
    state = NOT_CONNECTED if not found else INCOMPLETE if problem else working
    detected = bool(found) or is_detected(host, project.folder)
    scopes, has_project = tuple(found), project.folder is not None
    return HostState(host.key, host.name, detected, state, scopes, last_seen, problem, has_project)


def entries_of(host: Host, project: ConnectedProject) -> tuple[dict[str, HostEntries], str | None]:
    """gitmem's entries by scope, and the error if a settings file could not be read."""
    found, problem = {}, None
    for scope in ("project", "user") if project.folder else ("user",):
        try:
            entries = HostEntries(host, project.files(host, scope == "user"))
            if entries.is_present:
                found[scope] = entries
            if host is CLAUDE_CODE and entries.has_plugin:
                found[PLUGIN] = entries
        except (GitmemError, OSError) as error:
            problem = str(error)
    return found, problem


def _fault(entries: HostEntries) -> str | None:
    hooks = (moment for moment in entries.host.events if moment != STOP)
    parts = [("the server", entries.server, "mcp")]
    parts += [(f"the {moment} hook", entries.hook(moment), "hook") for moment in hooks]
    for name, words, subcommand in parts:
        if not words:
            return f"{name} is missing"
        if not starts_gitmem(words, subcommand):
            return f"{name} runs {words[0]}, which is not this gitmem"
    return "an earlier gitmem wrote its settings" if entries.is_outdated else None
