import pytest
from support import code_repository, git, ids, write

from gitmem import Conflict, InvalidInput, Store


def test_a_new_folder_becomes_a_repository_and_again_changes_nothing(tmp_path):
    store = Store.init(tmp_path / "a/b")
    assert git(store.path, "ls-files") == "gitmem.toml"
    assert not Store.init(store.path).initialized.changed
    assert git(store.path, "rev-list", "--count", "HEAD") == "1"


def test_notes_are_adopted_without_changing_a_byte(tmp_path):
    notes = {"a b.md": b"\xef\xbb\xbfx\r\n", "d/bad.md": b"---\n: [\n---\n", "old.md": b"\xe9"}
    write(tmp_path / "notes", {**notes, "p.png": "x"})
    store = Store.init(tmp_path / "notes")
    assert {path: (store.path / path).read_bytes() for path in notes} == notes
    assert sorted(ids(store.list())) == ["a b", "d/bad", "old"]
    assert git(store.path, "status", "--porcelain") == "?? p.png"


def test_a_vault_that_is_a_repository_keeps_its_history(tmp_path):
    vault = code_repository(tmp_path / "vault")
    write(vault, {"a.md": "x"})
    status = Store.init(vault).status()
    assert (status.tracked, status.commit_mode) == (False, "auto")
    assert git(vault, "log", "--format=%s") == "Start a gitmem store with 1 memory\nStart"


def test_inside_a_project_it_nests_without_leaving_a_trace(tmp_path, monkeypatch):
    project = code_repository(tmp_path / "app")
    monkeypatch.chdir(project / "src")
    store = Store.init()
    assert store.path == Store.init().path == project / ".gitmem"
    assert store.add("Pool").commit == git(store.path, "rev-parse", "HEAD")
    assert git(project, "status", "--porcelain") == ""
    assert git(project, "log", "--format=%s") == "Start"


def test_an_untracked_folder_of_a_project_gets_its_own_repository(tmp_path):
    project = code_repository(tmp_path / "app")
    write(project, {"my [notes]/a.md": "x"})
    assert not Store.init(project / "my [notes]").status().tracked
    assert git(project, "status", "--porcelain") == ""


def test_a_folder_with_tracked_files_becomes_a_tracked_store(tmp_path):
    project = code_repository(tmp_path / "app")
    status = Store.init(project / "src").status()
    assert (status.tracked, status.commit_mode) == (True, "manual")
    assert git(project, "status", "--porcelain") == "?? src/gitmem.toml"


def test_a_tracked_store_is_made_only_once(tmp_path):
    project = code_repository(tmp_path / "app")
    assert Store.init(project / "memory", tracked=True).initialized.changed
    again = Store.init(project / "memory")
    assert (again.initialized.changed, again.status().tracked) == (False, True)


def test_the_commit_mode_can_be_chosen_and_changed(tmp_path):
    assert Store.init(tmp_path / "s", commit="manual").add("One").commit is None
    again = Store.init(tmp_path / "s", commit="auto")
    assert again.initialized.changed
    assert again.add("Two").commit


def test_a_store_that_lost_its_repository_gets_a_new_one(tmp_path):
    write(tmp_path / "copy", {"gitmem.toml": "format = 1\n", "a.md": "x"})
    assert Store.init(tmp_path / "copy").log("a").total == 1


def test_it_works_without_a_git_identity(tmp_path, home):
    (home / ".gitconfig").unlink()
    assert Store.init(tmp_path / "s").add("Pool").commit


def test_impossible_requests_make_nothing(tmp_path, home):
    write(tmp_path, {"file": "x"})
    for path, tracked in [(None, False), (tmp_path / "file", False), (tmp_path / "new", True)]:
        with pytest.raises(InvalidInput):
            Store.init(path, tracked=tracked)
    assert sorted(path.name for path in tmp_path.rglob("*")) == [".gitconfig", "file", "home"]


def test_a_store_inside_a_store_keeps_its_memories_to_itself(store):
    inner = Store.init(store.path / "inner")
    inner.add("Inside")
    store.add("Outside")
    assert (ids(store.list()), ids(inner.list())) == (["fact/outside"], ["fact/inside"])
    assert git(store.path, "status", "--porcelain") == ""
    with pytest.raises(InvalidInput):
        store.mv("outside", "inner/")


def test_the_sample_is_clean_varied_and_has_a_history(tmp_path):
    store = Store.init(tmp_path / "demo", sample=True)
    entries = store.list(limit=0, inactive=True).results
    assert len(entries) >= 30
    assert {entry.tier for entry in entries} == {"core", "working", "archival"}
    states = {state for entry in entries for state in entry.inactive}
    assert states == {"retired", "superseded", "disputed", "expired", "obsolete"}
    assert store.check().problems == store.status().faults == ()
    assert {one.action for one in store.log(limit=0).results} >= {"add", "edit", "rm", "retire"}
    assert store.restore(ids(store.list(deleted=True))[0]).changed


def test_the_sample_never_mixes_with_notes(tmp_path):
    write(tmp_path / "notes", {"a.md": "x"})
    with pytest.raises(Conflict):
        Store.init(tmp_path / "notes", sample=True)
