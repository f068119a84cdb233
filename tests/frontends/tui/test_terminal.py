"""The installed program in a real terminal."""

import os
import shutil
import subprocess
import time

import pytest
from support import PROGRAM, write


@pytest.fixture
def tmux(tmp_path_factory):
    if not shutil.which("tmux"):
        (pytest.fail if "CI_TOOLS" in os.environ else pytest.skip)("tmux is not installed")
    socket = tmp_path_factory.mktemp("tmux") / "socket"

    def run(*arguments):
        command = ["tmux", "-u", "-S", socket, "-f", os.devnull, *arguments]
        # Not the process's own environment, in which readline has fixed LINES and COLUMNS.
        return subprocess.check_output(command, encoding="utf-8", env=dict(os.environ))

    yield run
    run("kill-server")


def start(tmux, store, variables=""):
    line = f"{variables} '{PROGRAM}' --store '{store.path}' browse; echo status $?; sleep 60"
    tmux("new-session", "-d", "-x", "80", "-y", "24", line)


def wait_for(tmux, text):
    deadline = time.monotonic() + 30
    while text not in (screen := tmux("capture-pane", "-p")):
        assert time.monotonic() < deadline, screen
        time.sleep(0.1)
    return screen


def test_at_80_by_24_and_larger(tmux, studio):
    start(tmux, studio)
    screen = wait_for(tmux, "Never open it hot.")
    assert "2026-03-05 The kiln fires at 1…" in screen and "q Quit" in screen.splitlines()[23]
    tmux("resize-window", "-x", "170", "-y", "45")
    wait_for(tmux, "2026-03-05 The kiln fires at 1200 degrees and takes all night to cool")
    tmux("send-keys", "i/pans are", "Enter")  # In one burst, as when it is typed ahead.
    wait_for(tmux, "1/5 match")
    wait_for(tmux, "They take any HEAT.")
    tmux("send-keys", "q")
    wait_for(tmux, "status 0")


def test_without_the_extra_it_says_how_to_get_it(tmux, studio, tmp_path):
    write(tmp_path, {"textual.py": "raise ModuleNotFoundError(name='textual')"})
    start(tmux, studio, f"PYTHONPATH='{tmp_path}'")
    assert 'pip install ".[tui]"' in wait_for(tmux, "status 1")
