"""On a full disk or a read-only one, reads work, and a write is whole or absent."""

import os
import shutil
import subprocess
import sys

import pytest
from faults.writes import WRITES
from support import LONG, ROOT

OWN_MOUNTS = ("unshare", "--map-root-user", "--mount")


@pytest.fixture
def on_a_disk(tmp_path):
    if not shutil.which("unshare") or subprocess.run([*OWN_MOUNTS, "true"]).returncode:
        pytest.skip("needs Linux, with user namespaces allowed")

    def run(fault, name):
        command = [*OWN_MOUNTS, sys.executable, "-m", "faults.disks", fault, name, tmp_path]
        env = {**os.environ, "PYTHONPATH": str(ROOT / "tests")}
        done = subprocess.run(command, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr

    return run


@pytest.mark.parametrize("name", WRITES if LONG else ["mv", "sync"])
def test_a_full_disk(on_a_disk, name):
    on_a_disk("full", name)


@pytest.mark.parametrize("name", ["add", "sync"] if LONG else ["add"])
def test_a_read_only_store(on_a_disk, name):
    on_a_disk("read-only", name)
