import json
from contextlib import asynccontextmanager

import pytest
from mcp import Client
from mcp.types import Implementation
from support import PROGRAM, code_repository, git, write

from gitmem import Store
from gitmem.frontends.agent.hooks.events import HookProcess
from gitmem.frontends.agent.hooks.running import HookOptions, answer_in_time, event_in
from gitmem.frontends.agent.mcp import STDIO
from gitmem.frontends.agent.mcp.server import build_server

PAY = "def charge(order):\n    return provider.charge(order.total, key=order.key)\n"


@pytest.fixture(autouse=True)
def no_host_around(monkeypatch):
    """The tests may themselves be run by an agent, or in an activated environment."""
    inherited = "CLAUDE_PROJECT_DIR CLAUDE_CODE_SESSION_ID CLAUDE_ENV_FILE CLAUDE_CONFIG_DIR"
    for name in [*inherited.split(), "CODEX_HOME", "GEMINI_CLI_HOME", "VIRTUAL_ENV"]:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PATH", str(PROGRAM.parent), prepend=":")


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A code repository with no store, as the current folder."""
    folder = tmp_path / "shop"
    write(folder, {"src/pay.py": PAY})
    monkeypatch.chdir(code_repository(folder))
    return folder


@pytest.fixture
def store(project):
    return Store.init()


@pytest.fixture
def clone(store, tmp_path, monkeypatch):
    """Makes the store of a teammate's clone, which nobody has trusted, and moves there."""

    def make():
        folder = code_repository(tmp_path / "theirs")
        git(folder, "clone", "-q", str(store.path), ".gitmem")
        monkeypatch.chdir(folder)
        return Store.open()

    return make


@pytest.fixture
def fire():
    """Gives a hook's output for a payload, without the cost of a process."""

    def run(host, payload, remind=False):
        event = event_in(json.dumps(payload).encode(), host, HookProcess.this())
        return json.loads(answer_in_time(event, HookOptions(host, remind=remind), 300) or "null")

    return run


class Agent:
    def __init__(self, client):
        self.client = client

    async def __call__(self, tool, fails=False, meta=None, **arguments):
        result = await self.client.call_tool(tool, arguments, meta=meta)
        (content,) = result.content
        assert result.is_error == fails, content.text
        return content.text


@pytest.fixture
def connected():
    """Connects the SDK's client to a server for the current folder, or to the one given."""

    @asynccontextmanager
    async def connect(name="test-agent", server=None, read_only=False, **options):
        server = server or build_server(Store.open(), origin=STDIO, read_only=read_only)
        info = Implementation(name=name, version="1.2")
        async with Client(server, client_info=info, **options) as client:
            yield Agent(client)

    return connect
