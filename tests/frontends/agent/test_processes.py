"""What only a real process shows: exit statuses, time limits, standard input, and parents."""

import json
import os
import subprocess

import pytest
from mcp import StdioServerParameters
from support import PROGRAM, Cli, git

from gitmem.frontends.agent.connect.host_settings import HOOK_TIMEOUT_SECONDS
from gitmem.frontends.agent.hooks.client import PATIENCE_SECONDS

KAFKA = "Kafka consumers rebalance slowly"
EVENT = json.dumps(
    {"hook_event_name": "UserPromptSubmit", "session_id": "s1", "prompt": "kafka consumers?"}
)


@pytest.mark.parametrize(
    ("line", "stdin"),
    [
        ("hook claude-code", ""),
        ("hook claude-code", "{not json"),
        ("hook claude-code", '{"hook_event_name": "Notification"}'),
        ("hook", EVENT),
        ("hook emacs", EVENT),
        ("--json --bogus hook codex", EVENT),
        ("--store nowhere hook gemini", EVENT),
    ],
)
def test_a_hook_that_cannot_answer_prints_nothing_and_exits_0(line, stdin, store, project):
    assert Cli(project)(*line.split(), stdin=stdin).stdout == ""


def test_with_no_store_a_hook_makes_none(project, home):
    start = json.dumps({"hook_event_name": "SessionStart", "session_id": "s1"})
    done = Cli(project)("hook", "claude-code", stdin=start)
    assert (done.stdout, done.stderr, os.listdir(home)) == ("", "", [".gitconfig"])


def test_a_hook_answers_despite_an_unknown_flag_and_a_byte_order_mark(store, project):
    store.add(KAFKA)
    output = Cli(project)("hook", "--new", "codex", "-x", stdin=f"\ufeff{EVENT}\r\n").stdout
    assert KAFKA in json.loads(output)["hookSpecificOutput"]["additionalContext"]


def test_hooks_that_run_at_once_tell_a_memory_once(store, home):
    store.add(KAFKA)
    (home / "event").write_text(EVENT)
    line = f"{PROGRAM} hook claude-code < {home / 'event'}"
    output = subprocess.check_output(f"{line} & {line} & {line} & wait", shell=True, text=True)
    assert output.count("additionalContext") == 1


def test_a_hook_gives_up_when_its_input_never_ends(store):
    assert PATIENCE_SECONDS < HOOK_TIMEOUT_SECONDS
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen([PROGRAM, "hook", "claude-code"], **pipes) as hook:
        assert (hook.wait(timeout=60), hook.stdout.read()) == (0, b"")


def test_the_server_ends_when_its_input_closes(store, project):
    assert Cli(project)("mcp").stdout == ""


def test_the_server_ends_when_it_is_terminated(store):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([PROGRAM, "mcp"], **pipes) as server:
        server.stdin.write(b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
        server.stdin.flush()
        assert json.loads(server.stdout.readline())["id"] == 1
        server.terminate()
        server.wait(timeout=30)
        assert b"Traceback" not in server.stderr.read()


@pytest.mark.anyio
async def test_a_hosts_hooks_and_server_make_one_session_also_after_clear(
    store, project, home, connected
):
    def start(session):
        event = json.dumps({"hook_event_name": "SessionStart", "session_id": session})
        line = f"{PROGRAM} hook claude-code; true"
        subprocess.run(line, shell=True, input=event, text=True, check=True, capture_output=True)

    env = {**os.environ, "GITMEM_PROJECT": str(project), "GITMEM_ACTOR": "human:Ada"}
    server = StdioServerParameters(command=str(PROGRAM), args=["mcp"], cwd=home, env=env)
    async with connected("claude-code", server, mode="legacy") as agent:
        for session in ("first", "cleared"):
            start(session)
            await agent("remember", text=f"Learned in the {session} session")
            assert git(store.path, "log", "-1", "--format=%(trailers)").splitlines()[2:5] == [
                "Gitmem-Actor: claude-code/1.2",
                "Gitmem-Origin: mcp-stdio",
                f"Gitmem-Session: {session}",
            ]


def test_the_trust_command(store, clone):
    cli = Cli(clone().path)
    assert "now trusted" in cli("trust").stdout
    assert cli.json("trust", "--revoke") == {
        "store": str(cli.folder),
        "trusted": False,
        "changed": True,
    }
    assert "always trusted" in cli.error("--personal", "trust", "--revoke", status=2)["message"]
