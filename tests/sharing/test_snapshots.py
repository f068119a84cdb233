import pytest
from sharing.team import tree
from support import code_repository, git, ids, write

from gitmem import Conflict, InvalidInput, NotFound, Store


def test_restoring_is_one_new_commit_that_can_be_undone(cli, store):
    for text in ("Edited", "Moved", "Deleted"):
        store.add(text)
    then = tree(store)
    assert cli.json("snapshot", "before")["ref"] == "refs/gitmem/snapshots/before"
    store.edit("edited", append="More")
    store.mv("moved", "elsewhere")
    store.rm("deleted")
    store.config("commit_prefix", "docs:")
    write(store.path, {"typed.md": "Never committed"})
    assert cli.json("restore", "--snapshot", "before", "--actor", "bot/1")["changed"]
    assert (tree(store), git(store.path, "status", "--porcelain")) == (then, "")
    assert [entry.action for entry in store.log("moved").results] == ["restore", "mv", "add"]
    assert store.restore(snapshot="before").changed is False
    store.undo(actor="bot/1")
    assert sorted(ids(store.list())) == ["elsewhere", "fact/edited", "typed"]


def test_it_holds_uncommitted_text_and_leaves_the_code_and_its_branch_alone(tmp_path):
    project = code_repository(tmp_path / "app")
    store, other = (Store.init(project / name, tracked=True) for name in ("notes", "more"))
    store.add("Waiting")
    store.snapshot("s")
    store.rm("waiting")
    write(project, {"src/app.py": "Changed"})
    store.restore(snapshot="s")
    assert ids(store.list()) == ["fact/waiting"]
    assert (git(project, "log", "--format=%s"), other.snapshots().total) == ("Start", 0)
    assert (project / "src/app.py").read_text() == "Changed"


def test_a_name_means_one_state_until_it_is_deleted(cli, store):
    assert store.snapshot().name != store.snapshot().name
    assert [store.snapshot("v1.0").changed for _ in range(2)] == [True, False]
    store.add("One")
    with pytest.raises(Conflict):
        store.snapshot("v1.0")
    assert "v1.0" in cli("snapshot", "--list").stdout
    store.snapshot("v1.0", delete=True)
    with pytest.raises(NotFound):
        store.restore(snapshot="v1.0")


def test_names_that_git_or_a_shell_would_misread(store):
    for name in ("", "../heads/main", "a b", "-f", "a..b", "x.lock", "a/b", "a\n", "語" * 100):
        with pytest.raises(InvalidInput):
            store.snapshot(name)


def test_sync_does_not_publish_them(team, pair):
    pair[0].snapshot("private")
    pair[0].add("One")
    pair[0].sync()
    assert git(team.remote, "for-each-ref", "--format=%(refname)") == "refs/heads/main"
