"""Kills that land inside git, and what a person types between the kill and the next command."""

import os
import signal
import subprocess

import pytest
from faults import steps
from faults.writes import litter
from sharing.team import script
from support import PROGRAM, git

from gitmem import Store

pytestmark = [
    pytest.mark.parametrize("name", ["sync"]),
    pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning"),
]


@pytest.mark.parametrize("during", ["checkout", "push"])
def test_killed_with_its_children(trial, tmp_path, during):
    trial.start_over()
    trap = f"rm $0; kill -KILL -$(cat '{tmp_path}/pid'); exit 1"
    if during == "push":
        script(trial.folder / "remote.git/hooks/pre-receive", trap)
    else:
        smudge = script(tmp_path / "smudge", trap)
        git(trial.path, "config", "filter.trap.smudge", f"test -x {smudge} && {smudge}; cat")
        with open(trial.path / ".git/info/attributes", "a") as rules:
            rules.write("fact/* filter=trap\n")
    start = ["sh", "-c", f"echo $$ > '{tmp_path}/pid'; exec '{PROGRAM}' sync"]
    assert subprocess.run(start, cwd=trial.path, process_group=0).returncode == -signal.SIGKILL
    trial.verify(acknowledged=False)


def test_what_is_typed_into_a_half_applied_merge_is_merged_in_its_turn(trial):
    def die_before_the_index_is_published():
        rename = os.replace
        os.replace = lambda old, new: steps.kill() if is_merged(new) else rename(old, new)
        trial.write()

    def is_merged(target):
        return str(target).endswith(".git/index") and (trial.path / "moved/b.md").exists()

    trial.start_over()
    assert not steps.run(die_before_the_index_is_published, how=steps.kill).acknowledged
    with open(trial.path / "db/pool.md", "a") as file:
        file.write("\nTyped after the crash.\n")
    store = Store.open(trial.path)
    assert store.sync().conflicts == ()
    whole = trial.whole[0]
    assert trial.files() == {
        **whole,
        "db/pool.md": whole["db/pool.md"] + "\nTyped after the crash.\n",
    }
    assert (litter(trial.path), git(trial.path, "status", "--porcelain")) == ([], "")
