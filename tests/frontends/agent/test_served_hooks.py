"""A hook is a thin client of the session's server, and gives the same answer without it."""

import json
import os
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from support import PROGRAM, until, write

from gitmem import Store
from gitmem.frontends.agent.hooks import client
from gitmem.frontends.agent.hooks.events import HookProcess
from gitmem.frontends.agent.hooks.running import HookOptions, answer_in_time, event_in
from gitmem.index import refresh
from gitmem.index.cache import locked
from gitmem.model import parsing

ERROR = "ValueError: ledger checksum mismatch in shard 7"
PROMPT = {"hook_event_name": "UserPromptSubmit", "prompt": ERROR}
READ = {"hook_event_name": "PostToolUse", "tool_name": "Read", "tool_input": {"path": "pay.py"}}


@pytest.fixture(autouse=True)
def own_sockets(monkeypatch):
    with tempfile.TemporaryDirectory() as short_path:
        monkeypatch.setenv("TMPDIR", short_path)
        yield


@contextmanager
def serving():
    with subprocess.Popen([PROGRAM, "mcp"], stdin=subprocess.PIPE) as server:
        try:
            until(lambda: list(Path(client.sockets_folder()).glob("*")))
            yield server
        finally:
            server.send_signal(signal.SIGCONT)


def hook(event, session, **variables):
    """What a hook printed, and whether it loaded the library to answer alone."""
    event = {**event, "session_id": session, "cwd": os.path.abspath("src")}
    env = {**os.environ, "PYTHONPROFILEIMPORTTIME": "1", **variables}
    command = [PROGRAM, "hook", "claude-code"]
    done = subprocess.run(command, input=json.dumps(event).encode(), env=env, capture_output=True)
    assert done.returncode == 0
    return done.stdout, b"gitmem.store" in done.stderr


def test_the_server_answers_as_the_hook_would_and_the_hook_does_without_it(store, tmp_path):
    store.add(f"`{ERROR}` means that a replay ran twice", cite="src/pay.py::charge")
    (on_prompt, _), (on_read, _) = hook(PROMPT, "a"), hook(READ, "b")
    assert b"replay" in on_prompt and b"replay" in on_read
    with serving() as server:
        assert hook(PROMPT, "c") == (on_prompt, False)
        assert hook(READ, "d") == (on_read, False)
        assert hook(READ, "d") == (b"", False)
        write(store.path, {"rule.md": "---\napplies_to: src\n---\nNo floats for money\n"})
        assert b"No floats" in hook(READ, "d")[0]

        other = Store.init(tmp_path / "other")
        assert hook(PROMPT, "e", GITMEM_STORE=str(other.path)) == (b"", True)
        server.send_signal(signal.SIGSTOP)
        assert hook(PROMPT, "f") == (on_prompt, True)
        server.kill()
    assert hook(PROMPT, "g") == (on_prompt, True)


def test_a_folder_of_sockets_that_others_can_enter_is_not_used(store):
    with serving():
        os.chmod(client.sockets_folder(), 0o777)
        assert hook(PROMPT, "a") == (b"", True)
    assert os.listdir(client.sockets_folder()) == []


def test_a_hook_that_is_too_late_says_so_and_the_store_is_read_for_the_next(store):
    store.add(ERROR)
    cache = store._gateway.cache
    cache.discard_all()
    event = event_in(json.dumps(PROMPT).encode(), "claude-code", HookProcess.this())
    with locked(cache.folder):
        output = json.loads(answer_in_time(event, HookOptions("claude-code"), seconds=0.1))
    assert list(output) == ["systemMessage"] and "still reading" in output["systemMessage"]
    until(cache.is_built)


@pytest.mark.parametrize("read_before_the_cut", [3, 5])
def test_a_first_reading_that_is_cut_short_resumes(store, monkeypatch, read_before_the_cut):
    write(store.path, {f"n{n}.md": f"See [[n{(n + 1) % 5}]]" for n in range(5)})
    store.commit()
    store._gateway.cache.discard_all()
    parsed, parse, keep = [], parsing.parse, refresh.Refresh._keep_progress

    def keep_at_once_then_die(self):
        self.keep_after = -1
        keep(self)
        if len(parsed) == read_before_the_cut:
            raise KeyboardInterrupt

    monkeypatch.setattr(parsing, "parse", lambda *file: parsed.append(file) or parse(*file))
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(refresh.Refresh, "_keep_progress", keep_at_once_then_die)
        store.list()
    assert store.list().total == len(parsed) == 5
    assert store.check().problems == () and store.show("n0").backlinks
