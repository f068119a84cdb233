"""A store that is a folder of a code repository."""

import pytest
from support import code_repository, git, ids, write

from gitmem import GitmemError, Store


@pytest.fixture
def project(tmp_path):
    """A project in the middle of work: one change staged, and another on top of it."""
    folder = code_repository(tmp_path / "app")
    write(folder, {"src/app.py": "staged\n", "README.md": "walrus"})
    git(folder, "add", ".")
    write(folder, {"src/app.py": "unstaged\n"})
    return folder


@pytest.fixture
def store(project):
    return Store.init(project / "memory", tracked=True)


def test_manual_writes_wait_and_show_in_the_log(store, project):
    added = store.add("Walrus", reason="Why")
    assert (added.changed, added.commit, store.status().waiting) == (True, None, 2)
    assert ids(store.search("walrus")) == [added.id]
    assert [(one.commit, one.action, one.reason) for one in store.log().results] == [
        (None, "add", "Why"),
        (None, "init", None),
    ]
    assert git(project, "status", "--porcelain") == "A  README.md\nMM src/app.py\n?? memory/"


def test_commit_gives_each_waiting_operation_its_own_commit(store, project):
    store.add("Pool", actor="codex/1.0", reason="First")
    store.edit("pool", append="More", actor="human:Bo", reason="Second")
    store.commit()
    entries = store.log("pool").results
    assert [(one.actor, one.reason) for one in entries] == [
        ("human:Bo", "Second"),
        ("codex/1.0", "First"),
    ]
    assert store.show("pool", at=entries[1].commit).body == "Pool"
    assert git(project, "status", "--porcelain") == "A  README.md\nMM src/app.py"


def test_auto_commits_leave_what_the_user_staged(project):
    store = Store.init(project / "memory", tracked=True, commit="auto")
    store.mv(store.add("Pool").id, "size")
    store.undo()
    assert git(project, "diff", "--name-only", "HEAD~4", "HEAD").split() == [
        "memory/fact/pool.md",
        "memory/gitmem.toml",
    ]
    assert git(project, "status", "--porcelain") == "A  README.md\nMM src/app.py"
    assert git(project, "show", ":src/app.py") == "staged"


def test_plain_git_can_record_what_waits(store, project):
    store.add("Pool")
    git(project, "add", "memory")
    git(project, "commit", "-qm", "Code and memory")
    assert (store.status().waiting, store.commit().changed) == (0, False)
    assert [one.subject for one in store.log().results] == ["Code and memory"]


def test_waiting_operations_can_be_undone_and_restored(store):
    store.add("Pool")
    store.edit("pool", append="More")
    store.undo()
    store.rm("pool")
    store.restore("pool")
    assert store.show("pool").body == "Pool"


def test_a_waiting_edit_has_a_diff_and_is_not_repeated(store):
    write(store.path, {"a.md": "one\n"})
    for _ in range(2):
        store.edit("a", replace=("one", "two"), op_id="op")
    assert store.diff("a").diff.splitlines()[3:] == ["-one", "+two"]


def test_a_waiting_add_that_the_user_discards_does_not_come_back(store, project):
    store.add("Pool")
    git(project, "clean", "-qfd", "memory/fact")
    store.commit()
    assert git(project, "ls-files", "memory") == "memory/gitmem.toml"
    assert ids(store.list()) == []


def test_undo_never_removes_the_settings_file(store):
    first = store.commit().commit
    for commit in (None, first):
        with pytest.raises(GitmemError):
            store.undo(commit)
    assert (store.path / "gitmem.toml").exists()
