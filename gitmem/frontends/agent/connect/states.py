"""How far each host is connected, by its settings and by what it was seen to do."""

from dataclasses import dataclass

from gitmem.activity.sightings import sightings
from gitmem.agent.connect.commands import starts_gitmem
from gitmem.agent.connect.places import is_detected
from gitmem.agent.connect.project import Project, project_for
from gitmem.agent.connect.wiring import Wiring
from gitmem.agent.hosts import CLAUDE_CODE, HOSTS, STOP, Host
from gitmem.errors import GitmemError
from gitmem.reads.pages import Page
from gitmem.store import Store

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


def hosts(store: Store | None = None, *, folder: str | None = None) -> Page[HostState]:
    """Every host, detected or not."""
    project = project_for(store, folder, user=True)
    return Page(tuple(state_of(host, project) for host in HOSTS.values()), len(HOSTS), False)


def state_of(host: Host, project: Project) -> HostState:
    found, problem = wirings(host, project)
    store = project.open()
    seen = sightings(store._home.layout) if store else ()
    last_seen = max((one.last_fired for one in seen if one.host == host.key), default=None)
    if found and PLUGIN not in found:
        problem = _fault(next(iter(found.values()))) or problem
    if found and store and not store._home.is_trusted:
        problem = problem or "the store is not trusted, so agents are told nothing"
    working = SEEN_WORKING if last_seen else CONFIGURED
    state = NOT_CONNECTED if not found else INCOMPLETE if problem else working
    detected = bool(found) or is_detected(host, project.folder)
    return HostState(host.key, host.name, detected, state, tuple(found), last_seen, problem)


def wirings(host: Host, project: Project) -> tuple[dict[str, Wiring], str | None]:
    """By scope, the settings that name gitmem; and why a file could not be read."""
    found, problem = {}, None
    for scope in ("project", "user") if project.folder else ("user",):
        try:
            wiring = Wiring(host, project.files(host, scope == "user"))
            if wiring.is_present:
                found[scope] = wiring
            if host is CLAUDE_CODE and wiring.has_plugin:
                found[PLUGIN] = wiring
        except (GitmemError, OSError) as error:
            problem = str(error)
    return found, problem


def _fault(wiring: Wiring) -> str | None:
    hooks = (moment for moment in wiring.host.events if moment != STOP)
    parts = [("the server", wiring.server, "mcp")]
    parts += [(f"the {moment} hook", wiring.hook(moment), "hook") for moment in hooks]
    for name, words, subcommand in parts:
        if not words:
            return f"{name} is missing"
        if not starts_gitmem(words, subcommand):
            return f"{name} runs {words[0]}, which is not this gitmem"
    return None
