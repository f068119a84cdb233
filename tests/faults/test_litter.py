import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from sharing.team import script
from support import write

from gitmem.scratch import scratch_folder

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals and folder locks")

KILLED = """
import os, sys
from gitmem.scratch import scratch_folder
with scratch_folder(sys.argv[1]):
    os.kill(os.getpid(), 9)
"""


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


def test_only_the_folder_of_a_dead_process_is_cleared(temporary):
    with scratch_folder(str(temporary)) as in_use:
        subprocess.run([sys.executable, "-c", KILLED, temporary])
        assert len(os.listdir(temporary)) == 2
        with scratch_folder(str(temporary)) as new:
            assert set(temporary.iterdir()) == {Path(in_use), Path(new)}
    assert os.listdir(temporary) == []


@pytest.mark.parametrize("name", ["HUP", "KILL"])
def test_typed_text_is_named_after_a_kill_and_nothing_else_stays(cli, store, temporary, name):
    def edit(commands, status):
        editor = script(temporary.parent / "editor", commands)
        return cli("edit", "a", status=status, env={"VISUAL": str(editor)}).stderr

    write(store.path, {"a.md": "one\n"})
    status = -signal.SIGKILL if name == "KILL" else 130
    said = edit(f'echo precious >> "$1"; kill -{name} $PPID', status) + edit("exit 1", 1)
    (typed,) = temporary.glob("*/*")
    assert (typed.read_text(), said.count(str(typed))) == ("one\nprecious\n", 1)
    assert len(os.listdir(temporary)) == 1
