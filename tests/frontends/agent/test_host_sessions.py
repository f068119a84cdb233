"""A whole session of each host's real program, against a scripted model: what reached the model?"""

import pytest
from host_programs import host_environment, needs_hosts, run_turn
from mock_model import Call, MockModel
from support import git, write

from gitmem import Store
from gitmem.frontends.agent.connect import connect

pytestmark = needs_hosts

CORE = "Never deploy on a Friday"
ERROR = "ValueError: ledger checksum mismatch in shard 7"
CAUSE = f"`{ERROR}` means that a replay ran twice. See it with `make replay 2>&1`."
CITING = "Charges carry the key of their order"
SAVED = "The provider drops repeats for a day"
EDIT = "sed -i s/order.total/order.net/ src/pay.py"


def calls_of(host):
    """How this host's model runs a command, and calls one of our tools."""
    return {
        "claude-code": (
            lambda line: Call("Bash", {"command": line}),
            lambda name, **given: Call(f"mcp__gitmem__{name}", given),
        ),
        "codex": (
            lambda line: Call("exec_command", {"cmd": line, "login": False}),
            lambda name, **given: Call(name, given, "mcp__gitmem"),
        ),
        "gemini": (
            lambda line: Call("run_shell_command", {"command": line}),
            lambda name, **given: Call(f"mcp_gitmem_{name}", given),
        ),
    }[host]


@pytest.fixture
def model():
    with MockModel() as mock:
        yield mock


@pytest.mark.parametrize("host", ["claude-code", "codex", "gemini"])
def test_a_whole_session(host, project, tmp_path, model):
    # The store is found only by a variable, which the host must pass to the server too.
    store = Store.init(tmp_path / "elsewhere")
    environment = host_environment(model, project) | {"GITMEM_STORE": str(store.path)}
    connect(host, user=True)
    store.add(f"{CORE}\n\nNobody is on call then.", tier="core")
    store.add(CAUSE, title="Replays that run twice")
    citing = store.add(f"{CITING}\n\nSo a retry is safe.", cite="src/pay.py::charge").id
    shell, tool = calls_of(host)
    steps = [
        shell("cat src/pay.py"),
        shell(EDIT),
        tool("still_holds", id=citing),
        tool("remember", text=SAVED, tags=["payments"], title=""),
    ]
    model.script(*steps)
    flags = ["--dangerously-bypass-hook-trust"] if host == "codex" else []
    run_turn(host, f"What is this? {ERROR}", project, environment, *flags)

    first, after_read, after_edit, _, last = (request.text for request in model.requests)
    assert "Nobody is on call" in first and "a replay ran twice" in first
    assert "&lt;" not in first[first.index("This project has gitmem") :] and "2&gt;" not in first
    assert "a retry is safe" not in first and "a retry is safe" in after_read
    assert "made them stale" not in after_read and "made them stale" in after_edit
    assert last.count("Nobody is on call") == 1 and "Saved fact/the-provider" in last

    assert not store.show(citing).stale
    assert store.list(tag="payments").results[0].title == SAVED
    (session,) = store.past_sessions().results
    assert f"Gitmem-Session: {session.session}" in git(store.path, "log", "-1")


def test_claude_code_hears_a_rule_of_agents_md_once(store, project, model):
    environment = host_environment(model, project)
    connect("claude-code", user=True)
    write(project, {"AGENTS.md": CORE})
    store.import_(project / "AGENTS.md")
    store.add(SAVED, tier="core")
    run_turn("claude-code", "Go", project, environment)
    assert [model.requests[0].text.count(text) for text in (CORE, SAVED)] == [1, 1]


@pytest.mark.long
def test_geminis_subagent_does_not_use_up_a_memory(store, project, model):
    environment = host_environment(model, project)
    connect("gemini", user=True)
    store.add(f"{CITING}\n\nSo a retry is safe.", cite="src/pay.py::charge")
    read = Call("read_file", {"file_path": "src/pay.py"})
    hand_over = Call("invoke_agent", {"agent_name": "generalist", "prompt": "Read pay.py"})
    model.script(
        hand_over, read, Call("complete_task", {"result": {"response": "It charges."}}), read
    )
    run_turn("gemini", "Go", project, environment)
    heard = ["a retry is safe" in request.text for request in model.requests]
    assert heard == [False, False, True, False, True]
