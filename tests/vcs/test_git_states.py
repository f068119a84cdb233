import pytest
from support import git, ids, write

from gitmem import Conflict
from gitmem.vcs import commits, index_lock


@pytest.mark.parametrize("name", ["index.lock", "refs/heads/main.lock"])
def test_a_lock_of_gits_is_named_and_never_removed(store, monkeypatch, name):
    for module in (commits, index_lock):
        monkeypatch.setattr(module, "RETRY_SECONDS", 0.05)
    lock = store.path / ".git" / name
    lock.touch()
    with pytest.raises(Conflict) as refusal:
        store.add("One")
    assert str(lock) in refusal.value.message
    assert ids(store.list()) == []
    lock.unlink()
    assert git(store.path, "status", "--porcelain") == ""
    assert store.add("One").id == "fact/one"


def detach(folder):
    git(folder, "switch", "-q", "--detach")
    return "switch", "-q", "main"


def start_merge(folder):
    git(folder, "switch", "-qc", "topic")
    git(folder, "commit", "-q", "--allow-empty", "-m", "Topic")
    git(folder, "switch", "-q", "main")
    git(folder, "merge", "-q", "--no-ff", "--no-commit", "topic")
    return "merge", "--abort"


def start_rebase(folder):
    git(folder, "rebase", "-qi", "HEAD~", env={"GIT_SEQUENCE_EDITOR": "echo break >>"})
    return "rebase", "--continue"


@pytest.mark.parametrize("enter", [detach, start_merge, start_rebase])
def test_no_commit_is_made_where_it_could_vanish(store, enter):
    store.add("Old")
    leave = enter(store.path)
    head = git(store.path, "rev-parse", "HEAD")
    assert store.add("New", reason="Seen meanwhile").commit is None
    with pytest.raises(Conflict):
        store.edit("old", append="More")
    assert git(store.path, "rev-parse", "HEAD") == head
    assert ids(store.search("new")) == ["fact/new"]

    git(store.path, *leave)
    store.add("Next")
    assert git(store.path, "log", "-2", "--format=%s") == "Add fact/next\nAdd fact/new"
    assert store.log("new").results[0].reason == "Seen meanwhile"
    assert git(store.path, "status", "--porcelain") == ""


def test_what_the_user_staged_stays_staged_and_uncommitted(store):
    write(store.path, {"staged.md": "Staged"})
    git(store.path, "add", "staged.md")
    write(store.path, {"staged.md": "Changed again"})
    store.add("One")
    assert git(store.path, "show", "--format=", "--name-only") == "fact/one.md"
    assert git(store.path, "status", "--porcelain") == "AM staged.md"


def test_a_hand_edit_gets_its_own_commit_before_the_write(store):
    store.add("One")
    write(store.path, {"fact/one.md": "By hand"})
    store.rm("one", actor="bot/1")
    assert [entry.actor for entry in store.log(limit=2).results] == ["bot/1", "human:Ada Tester"]
    assert git(store.path, "show", "HEAD~:fact/one.md") == "By hand"
