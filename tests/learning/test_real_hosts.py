"""Each host's own program writes a transcript, and is then asked about it, against a mock model."""

import json
import os

import pytest
from host_programs import host_environment, needs_hosts, run_turn
from mock_model import HANG, Call, Failure
from support import until, write
from transcripts import claude_session

from gitmem.frontends.agent.connect import connect

pytestmark = needs_hosts

CAT = "cat ports.txt"
PATCH = "*** Begin Patch\n*** Add File: ports.txt\n+8080\n*** End Patch\n"
MEMORY = {"title": "Ports", "text": r"See \@ports.", "type": "fact", "quote": "It was missing"}
ANSWER = {"memories": [MEMORY]}


def calls_of(host, project):
    file = {"file_path": str(project / "ports.txt"), "content": "8080"}
    return {
        "claude-code": (Call("Bash", {"command": CAT}), Call("Write", file)),
        "codex": (Call("exec_command", {"cmd": CAT}), Call("apply_patch", PATCH)),
        "gemini": (Call("run_shell_command", {"command": CAT}), Call("write_file", file)),
    }[host]


def use_only(environment, monkeypatch):
    for name in list(os.environ):
        monkeypatch.delenv(name)
    for name, value in environment.items():
        monkeypatch.setenv(name, value)


@pytest.mark.parametrize("host", ["claude-code", "codex", "gemini"])
def test_a_session_is_read_and_drawn_from(store, project, home, model, monkeypatch, host):
    environment = host_environment(model, project)
    shell, edit = calls_of(host, project)
    write(home, {"private.txt": "a private line"})
    closing = f"It was missing. See @{home}/private.txt too."
    model.script(shell, edit, shell, closing)
    run_turn(host, "Make the cat pass", project, environment)

    use_only(environment, monkeypatch)
    model.requests.clear()
    model.script(Call("StructuredOutput", ANSWER) if host == "claude-code" else json.dumps(ANSWER))
    learned = store.learn(with_=host, yes=True)
    assert (learned.hosts, learned.reasons, learned.drawn.failed) == ({host: 1}, (), ())
    (lesson,) = store.lessons().results
    assert lesson.text == "See @ports."
    turn = store.sessions(lesson.session).session.turns[-1]
    assert (turn.prompt, turn.answer, turn.files) == ("Make the cat pass", closing, ("ports.txt",))
    (failure,) = turn.failures
    assert (failure.command, failure.passed) == (CAT, CAT) and "No such file" in failure.error

    (request,) = model.requests
    assert "Make the cat pass" in request.text and "a private line" not in request.text
    assert {shell.name, "Read", "read_file", "view_image", "web_search"}.isdisjoint(request.tools)
    assert [path for path in home.rglob("*.jsonl") if "<person>" in path.read_text()] == []


def test_codex_gets_no_server_and_cannot_write(store, project, model, monkeypatch):
    use_only(host_environment(model, project), monkeypatch)
    connect("codex", user=True)
    claude_session("one", ("Where are the ports?", "It was missing."))
    model.script(Call("apply_patch", PATCH.replace("ports.txt", f"{project}/ports.txt")))
    model.script(json.dumps(ANSWER))
    assert store.learn(with_="codex", yes=True).drawn.saved == 1
    assert not (project / "ports.txt").exists() and "remember`" not in model.requests[0].text


def test_connect_learn_saves_after_a_session_ends(store, project, model, monkeypatch):
    environment = host_environment(model, project)
    use_only(environment, monkeypatch)
    claude_session("earlier", ("Never agreed to send this", "No."))
    connect("claude-code", learn=True)
    model.script("It was missing.", Call("StructuredOutput", ANSWER))
    run_turn("claude-code", "Where are the ports?", project, environment)
    until(lambda: store.lessons().total)
    assert "remembering" in model.requests[0].text  # The skill.
    assert len(model.requests) == 2 and "Never agreed" not in model.requests[1].text


def test_a_hang_is_ended_and_a_rate_limit_stops_the_run(store, project, model, monkeypatch):
    use_only(host_environment(model, project), monkeypatch)
    claude_session("one", ("Where are the ports?", "It was missing."))
    model.otherwise = HANG
    (failure,) = store.learn(with_="claude-code", yes=True, timeout=1).drawn.failed
    assert failure.reason == "no answer in 1 seconds"
    model.otherwise = Failure(429)
    assert "429" in store.learn(with_="claude-code", yes=True).drawn.stopped
