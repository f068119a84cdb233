"""Helpers that drive the real program and real git."""

import json
import os
import re
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PROGRAM = Path(sys.executable).with_name("gitmem")
LONG = bool(os.environ.get("GITMEM_LONG_TESTS"))


def shared(path):
    """A file or folder of the material beside the checkout, or a skip."""
    found = ROOT.parent / "shared" / path
    if not found.exists():
        pytest.skip(f"../shared/{path} is not here")
    return found


def git(folder, *arguments, env=None):
    done = subprocess.run(
        ["git", "-C", folder, "-c", "core.quotePath=false", *arguments],
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, **(env or {})},
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.rstrip("\n")


def code_repository(folder):
    """A project with one commit, which no other project shares."""
    write(folder, {"src/app.py": f"print({str(folder)!r})\n"})
    git(folder, "init", "-q")
    git(folder, "add", ".")
    git(folder, "commit", "-qm", "Start")
    return Path(folder)


def write(folder, files):
    """Write a dict of paths to text or bytes, or one string of `=== path` sections."""
    if isinstance(files, str):
        _, *parts = re.split(r"(?m)^=== (.+)\n", textwrap.dedent(files))
        files = dict(zip(parts[::2], parts[1::2], strict=True))
    for path, content in files.items():
        file = Path(folder, path)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())


def ids(page):
    """The ids of a page from Python or from JSON."""
    if isinstance(page, dict):
        return [result["id"] for result in page["results"]]
    return [result.id for result in page.results]


def until(condition):
    """Wait for what another thread or process does."""
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


class Cli:
    def __init__(self, folder):
        self.folder = Path(folder)

    def __call__(self, *arguments, status=0, stdin="", env=None):
        """Run a command, check its exit status, and give the finished process."""
        done = subprocess.run(
            [PROGRAM, *arguments],
            cwd=self.folder,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            env={**os.environ, **(env or {})},
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def json(self, *arguments, **keywords):
        return json.loads(self("--json", *arguments, **keywords).stdout)

    def error(self, *arguments, status, **keywords):
        return self.json(*arguments, status=status, **keywords)["error"]
