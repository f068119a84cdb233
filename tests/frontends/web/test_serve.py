"""The command, as a process."""

import json
import os
import re
import signal
import socket
import stat
import subprocess
from contextlib import contextmanager
from pathlib import Path

import httpx2
import pytest
from support import PROGRAM

from gitmem import GitmemError, Store
from gitmem.frontends.web.server import listening
from gitmem.settings.locations import data_folder


@contextmanager
def serving(store, *arguments, **env):
    command = [PROGRAM, "serve", "--port", "0", *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=store.path, env=os.environ | env, text=True, **pipes) as run:
        try:
            yield run
        finally:
            run.kill()


def test_the_first_line_is_the_address_and_status_repeats_it_until_the_end(store, home):
    with serving(store) as run:
        address = run.stdout.readline().strip()
        base, token = re.fullmatch(
            r"(http://127\.0\.0\.1:\d+)/\?token=([\w-]{32})", address
        ).groups()
        assert store.status().servers == (address,)
        (record,) = home.rglob("servers/*/*[0-9]")
        assert stat.S_IMODE(record.stat().st_mode) == 0o600

        with httpx2.stream("GET", f"{base}/api/events?token={token}", timeout=60) as events:
            lines = events.iter_lines()
            assert next(lines).startswith("data: ")
            run.send_signal(signal.SIGTERM)
            assert list(filter(None, lines)) == []
        assert run.wait() == 0
        assert run.stderr.read().splitlines()[1:] == []
    assert store.status().servers == ()


def test_json_a_lasting_token_a_named_store_and_a_kill(store, tmp_path):
    Store.init(tmp_path / "other")
    env = {"GITMEM_TOKEN": "a-token-that-lasts", "GITMEM_STORE": str(store.path)}
    with serving(store, "--json", "--read-only", **env) as run:
        said = json.loads(run.stdout.readline())
        assert said["url"] == f"http://127.0.0.1:{said['port']}/?token=a-token-that-lasts"
        assert (said["store"], said["read_only"]) == (str(store.path), True)
        assert store.status().servers == (said["url"],)
        offered = httpx2.get(said["url"].replace("/?", "/api/stores?"), timeout=60).json()
        assert [one["path"] for one in offered["results"]] == [str(store.path)]
    assert store.status().servers == ()


def refusal(store, port):
    with pytest.raises(GitmemError) as caught, listening(store, port, read_only=False, alone=True):
        pass
    return caught.value


def test_a_port_in_use_is_named_with_a_way_on(store, serve):
    with socket.create_server(("127.0.0.1", 0)) as other:
        error = refusal(store, other.getsockname()[1])
    assert (error.code, error.hint) == ("port-in-use", "`--port 0` takes any free one.")
    first = serve(store).serving
    assert first.url in refusal(store, first.port).hint


def test_a_token_that_could_be_guessed_is_refused(store, monkeypatch):
    monkeypatch.setenv("GITMEM_TOKEN", "secret")
    assert "GITMEM_TOKEN" in refusal(store, 0).message


def test_damaged_records_of_servers_stop_nothing(store, serve):
    Path(data_folder(), "servers").write_text("not a folder")
    assert serve(store).get("/api/status").json()["servers"] == []
