"""Plays the host: starts the server and fires a hook, with the commands in its settings."""

import json
import os
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass

from gitmem.activity.sightings import SERVER, sightings
from gitmem.agent.connect.commands import PROGRAM, starts_gitmem
from gitmem.agent.connect.places import HOOK_TIMEOUT_SECONDS, SERVER_TIMEOUT_SECONDS
from gitmem.agent.connect.project import Project, project_for
from gitmem.agent.connect.states import CONFIGURED, PLUGIN, SEEN_WORKING, state_of, wirings
from gitmem.agent.hosts import CHECKING, HOSTS, START, Host, host_named
from gitmem.errors import GitmemError
from gitmem.store import Store


@dataclass(frozen=True)
class Probe:
    """`part` is settings, server or hook. `last_seen` is when the host itself last used it."""

    host: str
    part: str
    ok: bool
    state: str
    detail: str
    last_seen: str | None


@dataclass(frozen=True)
class Checkup:
    ok: bool
    results: tuple[Probe, ...]


def check(host: str | None, store: Store | None = None, *, folder: str | None = None) -> Checkup:
    """With no host, each one that is connected."""
    project = project_for(store, folder, user=True)
    connected = (one for one in HOSTS.values() if wirings(one, project)[0])
    chosen = [host_named(host)] if host else list(connected)
    if not chosen:
        raise GitmemError("no host is connected", "`gitmem connect` lists them.", code="no-host")
    results = tuple(probe for one in chosen for probe in _probes(one, project))
    return Checkup(all(probe.ok for probe in results), results)


def _probes(host: Host, project: Project) -> list[Probe]:
    state, store = state_of(host, project), project.open()
    if state.state not in (CONFIGURED, SEEN_WORKING):
        detail = state.problem or "no settings name gitmem"
        return [Probe(host.key, "settings", False, state.state, detail, state.last_seen)]
    seen = [one for one in (sightings(store._home.layout) if store else ()) if one.host == host.key]
    found = wirings(host, project)[0]
    server, hook = [PROGRAM, "mcp"], [PROGRAM, "hook", host.key]
    if PLUGIN not in found:
        wiring = next(iter(found.values()))
        server, hook = wiring.server, wiring.hook(START)

    def probe(part: str, attempt: Callable[[], str]) -> Probe:
        times = (one.last_fired for one in seen if (one.event == SERVER) == (part == "server"))
        last = max(times, default=None)
        try:
            return Probe(
                host.key, part, True, SEEN_WORKING if last else CONFIGURED, attempt(), last
            )
        except (GitmemError, OSError, subprocess.SubprocessError) as error:
            return Probe(host.key, part, False, "failed", str(error), last)

    folder = project.folder or os.getcwd()
    if not starts_gitmem(server, "mcp"):
        return [Probe(host.key, "settings", False, "failed", "gitmem is not on the PATH", None)]
    return [
        probe("server", lambda: _start_server(server, folder)),
        probe("hook", lambda: _fire_hook(host, hook, folder, has_store=bool(store))),
    ]


def _start_server(words: list[str], folder: str) -> str:
    import anyio
    from mcp import Client, MCPError, StdioServerParameters, stdio_client

    start = StdioServerParameters(command=words[0], args=words[1:], cwd=folder, env=_environment())

    async def ask() -> tuple[int, bool]:
        with anyio.fail_after(SERVER_TIMEOUT_SECONDS):
            async with Client(stdio_client(start, errlog=log)) as client:
                tools = (await client.list_tools()).tools
                return len(tools), (await client.call_tool("open_tasks", {})).is_error

    with tempfile.TemporaryFile("w+", encoding="utf-8") as log:
        try:
            count, refused = anyio.run(ask)
        except (MCPError, TimeoutError, ExceptionGroup):
            log.seek(0)
            raise GitmemError(_first_line(log.read()) or "it did not answer") from None
    if refused:
        raise GitmemError("it started, but cannot read the store; see `gitmem status`")
    return f"it started, listed {count} tools and answered a call"


def _fire_hook(host: Host, words: list[str], folder: str, has_store: bool) -> str:
    done = subprocess.run(
        words,
        input=json.dumps({"hook_event_name": host.events[START], "cwd": folder}),
        cwd=folder,
        env=_environment(),
        capture_output=True,
        encoding="utf-8",
        timeout=HOOK_TIMEOUT_SECONDS,
    )
    if done.stdout.startswith("{"):
        return f"{host.events[START]} gave the brief"
    if has_store or done.stderr or done.returncode:
        raise GitmemError(_first_line(done.stderr) or "it printed nothing")
    return f"{host.events[START]} ran, and there is no memory yet"


def _environment() -> dict[str, str]:
    return {**os.environ, CHECKING: "1"}


def _first_line(text: str) -> str:
    return text.strip().partition("\n")[0].removeprefix("error: ")
