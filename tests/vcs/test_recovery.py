"""Cuts a write short at each of its steps in turn.

A step is a call that changes a file, runs git or moves the branch. The writer is a forked
process, which either dies there with no clean-up or sees that call fail.
"""

import builtins
import errno
import os
import shutil
import signal
import subprocess
from itertools import count

import pygit2
import pytest
from support import git, ids, write

from gitmem import GitmemError, Store

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork"),
    pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning"),
]

NOTES = {"db/pool.md": "Ten connections.\n", "a.md": "[[pool]]\n", "b.md": "[p](db/pool.md)\n"}
STAMP = {"created": "2026-03-02", "generated": {"by": "bot/1"}}
OPERATIONS = {
    "add": lambda store: store.add("Fresh", set=STAMP),
    "edit": lambda store: store.edit("pool", append="Or twelve."),
    "mv": lambda store: store.mv("db/pool", "infra/connections"),
}
STEPS = [
    *((os, name) for name in ("replace", "unlink", "link", "fsync", "rmdir")),
    *((subprocess, "run"), (builtins, "open"), (shutil, "copy2")),
    *((pygit2.Repository, "create_commit"), (pygit2.Repository, "TreeBuilder")),
]
FINISHED, INTERRUPTED, FAILED = 10, 11, 12


def die():
    os._exit(INTERRUPTED)


def fail():
    raise OSError(errno.EIO, "Input/output error")


def changes_nothing(name, arguments):
    if name == "open":
        return len(arguments) < 2 or "r" in arguments[1]
    return name == "unlink" and not os.path.exists(arguments[0])


def interrupt(operation, folder, at, how):
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    steps = count()

    def counted(name, call):
        def step(*arguments, **keywords):
            if not changes_nothing(name, arguments) and next(steps) == at:
                how()
            return call(*arguments, **keywords)

        return step

    try:
        for owner, name in STEPS:
            setattr(owner, name, counted(name, getattr(owner, name)))
        operation(Store.open(folder))
        os._exit(FINISHED if next(steps) <= at else INTERRUPTED)
    except (OSError, GitmemError):
        os._exit(FAILED)
    finally:
        os._exit(1)


def work_tree(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def litter(folder):
    names = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    return [
        name
        for name in names
        if name.endswith(".tmp")
        or "/underway/" in name
        or (name.endswith(".lock") and "/gitmem/" not in name)
    ]


def outcome(folder):
    return work_tree(folder), git(folder, "log", "--format=%s")


@pytest.fixture
def original(tmp_path):
    write(tmp_path / "original", NOTES)
    return Store.init(tmp_path / "original").path


@pytest.mark.parametrize("how", [die, fail])
@pytest.mark.parametrize("name", OPERATIONS)
def test_an_interrupted_write_is_whole_or_absent(original, tmp_path, name, how):
    operation = OPERATIONS[name]
    complete = shutil.copytree(original, tmp_path / "complete")
    operation(Store.open(complete))
    absent, whole = outcome(original), outcome(complete)
    for step in count():
        folder = shutil.copytree(original, tmp_path / f"step-{step}")
        status = interrupt(operation, folder, step, how)
        assert status in (FINISHED, INTERRUPTED, FAILED)
        listed = ids(Store.open(folder).list())
        files, log = outcome(folder)
        assert (files, log) in (absent, whole), step
        assert sorted(listed) == sorted(path[:-3] for path in files if path.endswith(".md"))
        assert (litter(folder), git(folder, "status", "--porcelain")) == ([], ""), step
        git(folder, "fsck", "--strict")
        if status == FINISHED:
            break
    assert step > 10
    assert (files, log) == whole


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
