"""What arrives with a clone can run nothing, and reach nothing outside the store."""

import pytest
from support import code_repository, git, ids, write

from gitmem import GitmemError, InvalidInput, Store


def test_a_store_that_poses_as_a_repository_is_not_taken_for_one(tmp_path):
    project, mark = code_repository(tmp_path / "app"), tmp_path / "ran"
    config = f'[core]\nbare = false\nworktree = .\nfsmonitor = "touch {mark}; false"\n'
    files = {"HEAD": "ref: refs/heads/main\n", "objects/.k": "", "refs/.k": "", "config": config}
    write(project / ".gitmem", {**files, "gitmem.toml": "format = 1\n", "a.md": "Amber"})
    git(project, "add", ".")
    git(project, "commit", "-qm", "Notes")
    store = Store.open(project)
    assert (ids(store.list()), store.log().results[0].subject) == (["a"], "Notes")
    assert not mark.exists()


def test_settings_that_are_a_link_are_refused(store, tmp_path):
    write(tmp_path, {"private.toml": 'format = 1\ntoken = "mine"\n'})
    (store.path / "gitmem.toml").unlink()
    (store.path / "gitmem.toml").symlink_to(tmp_path / "private.toml")
    with pytest.raises(GitmemError, match="symbolic link"):
        store.config("commit_prefix", "docs:")


def test_an_undo_does_not_delete_through_a_link(store, tmp_path):
    store.add("Amber")
    (store.path / "fact").rename(tmp_path / "outside")
    (store.path / "fact").symlink_to(tmp_path / "outside")
    with pytest.raises(InvalidInput, match="symbolic link"):
        store.undo()
    assert (tmp_path / "outside/amber.md").exists()


def test_a_bare_init_does_not_follow_a_link(tmp_path, monkeypatch):
    write(tmp_path, {"private/diary.md": "Mine"})
    monkeypatch.chdir(code_repository(tmp_path / "app"))
    (tmp_path / "app/.gitmem").symlink_to(tmp_path / "private")
    with pytest.raises(InvalidInput, match="symbolic link"):
        Store.init()
    assert [path.name for path in (tmp_path / "private").iterdir()] == ["diary.md"]


def test_aliases_cannot_multiply_a_long_text(store):
    header = f"a: &a {'x' * 30000}\nb: &b [{'*a, ' * 90}]\nc: [{'*b, ' * 90}]\n"
    write(store.path, {"bomb.md": f"---\n{header}---\nAmber"})
    assert [problem.code for problem in store.check().problems] == ["too-large"]
    assert ids(store.search("amber")) == ["bomb"]
