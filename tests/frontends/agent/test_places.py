"""Hooks and servers keep their project, wherever the agent goes and whatever becomes of it."""

import shutil

import pytest
from support import code_repository, git, ids, write

from gitmem import Store
from gitmem.frontends.agent.mcp import STDIO
from gitmem.frontends.agent.mcp.server import ToolService
from gitmem.frontends.agent.opening import open_store

KILN = "The glaze kiln cools for eleven hours"


def prompt(folder, session="s"):
    question = "how long does the glaze kiln cool"
    event = {"hook_event_name": "UserPromptSubmit", "prompt": question}
    return {**event, "session_id": session, "cwd": str(folder)}


def start(folder):
    return {"hook_event_name": "SessionStart", "session_id": "s", "cwd": str(folder)}


def shell(folder, command):
    event = {"hook_event_name": "PostToolUse", "session_id": "s", "cwd": str(folder)}
    return {**event, "tool_name": "Bash", "tool_input": {"command": command}, "tool_response": ""}


@pytest.mark.parametrize("place", ["../other", ".claude/worktrees/other"])
def test_a_file_of_another_worktree_is_told_what_holds_there(
    fire, store, project, monkeypatch, place
):
    old = store.add("Charges carry the order's key", cite="src/pay.py::charge").id
    git(project, "worktree", "add", "-q", "-b", "other", other := project / place)
    write(other, {"src/pay.py": "def charge(order):\n    return provider.charge(order.total)\n"})
    git(other, "commit", "-qam", "Drop the key")
    monkeypatch.chdir(other)
    Store.open().add("Charges are sent bare", cite="src/pay.py::charge", supersedes=old)
    monkeypatch.chdir(project)
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(project))
    for folder, told, untold in (
        (other, "> Charges are", "> Charges carry"),
        (project, "> Charges carry", "> Charges are"),
    ):
        read = {"tool_name": "Read", "tool_input": {"file_path": str(folder / "src/pay.py")}}
        output = str(fire("claude-code", shell(project, "") | read))
        assert told in output and untold not in output


@pytest.fixture
def lib(project, tmp_path):
    source = code_repository(tmp_path / "lib")
    git(project, "-c", "protocol.file.allow=always", "submodule", "add", "-q", source, "lib")
    return project / "lib"


def test_a_submodule_is_told_its_own_memories_and_its_superprojects(fire, lib, monkeypatch):
    Store.open(personal=True).add(KILN)
    monkeypatch.chdir(lib)
    Store.open(personal=True).add("The glaze kiln must cool with its vents shut")
    told = str(fire("claude-code", prompt(lib)))
    assert "eleven" in told and "vents" in told


def test_a_submodules_own_store_does_not_take_the_sessions(fire, store, project, lib, monkeypatch):
    store.add(KILN)
    Store.init(lib / ".gitmem")
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(project))
    assert "eleven" in str(fire("claude-code", prompt(lib)))


@pytest.mark.parametrize("is_repository", [False, True])
def test_codex_keeps_its_project_when_a_command_runs_outside(
    fire, store, project, tmp_path, monkeypatch, is_repository
):
    store.add("Charges carry the order's key", cite="src/pay.py")
    fire("codex", start(project))
    write(outside := tmp_path / "outside", {"src/pay.py": "Another file"})
    monkeypatch.chdir(code_repository(outside) if is_repository else outside)
    assert fire("codex", shell(outside, "cat src/pay.py")) is None
    assert "order's key" in str(fire("codex", shell(outside, "cat ../shop/src/pay.py")))


def test_another_project_answers_for_itself_only_if_trusted(
    fire, store, project, tmp_path, monkeypatch
):
    store.add(KILN)
    other = Store.init(code_repository(tmp_path / "other") / ".gitmem")
    other.add("The glaze kiln cools for twelve hours")
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(project))
    assert "twelve" in str(fire("claude-code", prompt(other.path.parent, "first")))
    other.trust(revoke=True)
    told = str(fire("claude-code", prompt(other.path.parent, "second")))
    assert "eleven" in told and "twelve" not in told


def test_with_several_stores_the_person_is_asked_and_personal_memories_are_told(fire, project):
    for name in ("api", "web"):
        Store.init(project / name, tracked=True)
    Store.open(personal=True).add(KILN)
    assert "several stores" in fire("claude-code", start(project))["systemMessage"]
    assert "eleven" in str(fire("claude-code", prompt(project)))


@pytest.fixture
def server():
    def find(folder):
        return open_store(folder, None, False, STDIO, folder)

    return lambda folder: ToolService(find(str(folder)), False, find).server


@pytest.mark.anyio
async def test_a_server_follows_its_renamed_project(connected, server, store, project, tmp_path):
    store.add(KILN)
    async with connected(server=server(project)) as agent:
        project.rename(moved := tmp_path / "renamed")
        assert "eleven" in await agent("recall", query="kiln")
        await agent("remember", text="Saved after the move", cite=["src/pay.py"])
        assert not project.exists() and len(ids(Store.open(moved).list())) == 2
        shutil.rmtree(moved / ".gitmem")
        assert "deleted" in await agent("remember", fails=True, text="Nowhere")
    assert not Store.open(personal=True).path.exists()


@pytest.mark.anyio
async def test_a_server_takes_up_a_store_that_is_made_meanwhile(connected, server, project):
    async with connected(server=server(project)) as agent:
        assert "personal store" in await agent("remember", text="Before")
        Store.init()
        assert "project's store" in await agent("remember", text="After")
