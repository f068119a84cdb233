"""What follows a kill at a chosen point. `tests/faults` tries each point in turn."""

import os
import signal

import pygit2
import pytest
from faults.writes import NOTES, litter
from support import git, write

from gitmem import Store

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork"),
    pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning"),
]

STAMP = {"created": "2026-03-02", "generated": {"by": "bot/1"}}
OPERATIONS = {
    "add": lambda store: store.add("Fresh", set=STAMP),
    "edit": lambda store: store.edit("pool", append="Or twelve."),
    "mv": lambda store: store.mv("db/pool", "infra/connections"),
}


@pytest.fixture
def original(tmp_path):
    write(tmp_path / "original", NOTES)
    return Store.init(tmp_path / "original").path


def kill(operation, folder, owner=pygit2.Repository, name="create_commit", ending=""):
    """Send SIGKILL at the first such call whose first argument ends so."""
    if child := os.fork():
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL
        return
    call = getattr(owner, name)

    def fatal(first, *rest):
        if str(first).endswith(ending):
            os.kill(os.getpid(), signal.SIGKILL)
        return call(first, *rest)

    try:
        setattr(owner, name, fatal)
        operation(Store.open(folder))
    finally:
        os._exit(1)


def test_the_next_write_finishes_the_killed_one_first(original):
    kill(OPERATIONS["mv"], original)
    Store.open(original).add("Next")
    subjects = git(original, "log", "-2", "--format=%s").splitlines()
    assert subjects == ["Add fact/next", "Move db/pool to infra/connections"]
    assert git(original, "status", "--porcelain") == ""


def test_what_was_typed_after_the_crash_survives_recovery(original):
    kill(OPERATIONS["edit"], original)
    write(original, {"db/pool.md": "Typed later.\n"})
    assert Store.open(original).show("pool").body == "Typed later."
    assert git(original, "show", "HEAD:db/pool.md") == "Ten connections.\n\nOr twelve."


def test_a_retry_after_the_crash_does_not_repeat_the_write(original):
    def append(store):
        return store.edit("pool", append="Or twelve.", op_id="once")

    kill(append, original)
    result = append(Store.open(original))
    assert git(original, "show", "HEAD:db/pool.md") == "Ten connections.\n\nOr twelve."
    assert result.commit == git(original, "rev-parse", "HEAD")
    assert git(original, "status", "--porcelain") == ""


def test_a_lock_taken_by_git_after_the_crash_is_left_alone(original):
    kill(OPERATIONS["add"], original)
    lock = original / ".git/index.lock"
    lock.unlink()
    lock.write_text("git's")
    assert Store.open(original).show("fresh").body == "Fresh"
    assert lock.read_text() == "git's"
    lock.unlink()
    Store.open(original).add("Next")
    assert git(original, "log", "-2", "--format=%s") == "Add fact/next\nAdd fact/fresh"


def test_a_branch_lock_taken_by_git_after_the_crash_is_left_alone(original):
    kill(OPERATIONS["add"], original, os, "unlink", "branch-lock")
    write(original, {".git/refs/heads/main.lock": ""})
    assert Store.open(original).show("fresh").body == "Fresh"
    assert litter(original) == [".git/refs/heads/main.lock"]


def test_the_branch_lock_of_the_killed_write_is_removed(original):
    kill(OPERATIONS["add"], original, os, "unlink", "branch-lock")
    # As it stands while libgit2 moves the branch.
    branch, parent = original / ".git/refs/heads/main", git(original, "rev-parse", "HEAD~")
    branch.rename(branch.with_suffix(".lock"))
    branch.write_text(parent + "\n")
    assert Store.open(original).log().results[0].subject == "Add fact/fresh"
    assert (litter(original), git(original, "status", "--porcelain")) == ([], "")
