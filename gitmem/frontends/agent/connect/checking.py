"""Acts as the host: starts the server and fires a hook, with the commands in its settings."""

import json
import os
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass

from gitmem.errors import GitmemError
from gitmem.frontends.agent.connect import states
from gitmem.frontends.agent.connect.commands import PROGRAM, starts_gitmem
from gitmem.frontends.agent.connect.host_settings import (
    HOOK_TIMEOUT_SECONDS,
    SERVER_TIMEOUT_SECONDS,
)
from gitmem.frontends.agent.connect.project import ConnectedProject, project_for
from gitmem.frontends.agent.hosts import CHECKING, HOSTS, START, Host, host_named
from gitmem.store import Store
from gitmem.store.clone import Clone


@dataclass(frozen=True)
class Probe:
    """The result of checking a host's settings, server or hook, and when the host last used it."""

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
    """Check one host, or every connected host if `host` is None."""
    project = project_for(store, folder, user=True)
    connected = (one for one in HOSTS.values() if states.entries_of(one, project)[0])
    chosen = [host_named(host)] if host else list(connected)
    if not chosen:
        raise GitmemError("no host is connected", "`gitmem connect` lists them.", code="no-host")
    results = tuple(probe for one in chosen for probe in _probes(one, project))
    return Checkup(all(probe.ok for probe in results), results)


def _probes(host: Host, project: ConnectedProject) -> list[Probe]:
    state, store = states.state_of(host, project), project.open()
    if state.state not in (states.CONFIGURED, states.SEEN_WORKING):
        detail = state.problem or "no settings name gitmem"
        return [Probe(host.key, "settings", False, state.state, detail, state.last_seen)]
    found = states.entries_of(host, project)[0]
    server, hook = [PROGRAM, "mcp"], [PROGRAM, "hook", host.key]
    if states.PLUGIN not in found:
        entries = next(iter(found.values()))
        server, hook = entries.server, entries.hook(START)

    def probe(part: str, attempt: Callable[[], str]) -> Probe:
        last = Clone(store).last_seen(host.key, part) if store else None
        working = states.SEEN_WORKING if last else states.CONFIGURED
        try:
            return Probe(host.key, part, True, working, attempt(), last)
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
