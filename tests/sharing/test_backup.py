import subprocess

import pytest
from support import code_repository, git, ids, write

from gitmem import Conflict, InvalidInput, Store

SECRET = "ghp_" + "a1" * 18


def restored(tmp_path, bundle):
    git(tmp_path, "clone", "-q", bundle, "restored")
    git(tmp_path / "restored", "fetch", "-q", "origin", "refs/gitmem/*:refs/gitmem/*")
    git(tmp_path / "restored", "fsck", "--strict")
    return Store.open(tmp_path / "restored")


def test_a_clone_of_it_has_history_uncommitted_text_and_snapshots(cli, store, team, tmp_path):
    store.add("Old", reason="Why")
    store.add("Deleted by hand")
    store.snapshot("early")
    write(store.path, {"typed.md": "<<<<<<< a\n=======\n>>>>>>> b\n", "pic.png": b"\0"})
    (store.path / "fact/deleted-by-hand.md").unlink()
    before = git(store.path, "status", "--porcelain", "--branch"), git(store.path, "count-objects")
    result = cli.json("backup", "../saved.bundle")
    assert result["uncommitted"] == ["fact/deleted-by-hand.md", "pic.png", "typed.md"]
    assert before == (
        git(store.path, "status", "--porcelain", "-b"),
        git(store.path, "count-objects"),
    )
    copy = restored(tmp_path, result["file"])
    assert sorted(ids(copy.list())) == ["fact/old", "typed"]
    assert copy.log("old").results[0].reason == "Why"
    assert [one.name for one in copy.snapshots().results] == ["early"]
    assert copy.sync(to=team.remote).pushed == result["commits"] == 4


def test_a_secret_is_left_out_and_named_unless_allowed(store, tmp_path):
    write(store.path, {"key.md": SECRET})
    assert store.backup(tmp_path / "b").held == ("key.md",)
    assert store.backup(tmp_path / "b", allow_secret=True).uncommitted == ("key.md",)


def test_a_tracked_stores_bundle_holds_none_of_the_code(tmp_path):
    project = code_repository(tmp_path / "app")
    git(project, "branch", "before-the-store")
    store = Store.init(project / "docs/notes", tracked=True)
    store.add("First")
    store.commit()
    git(project, "switch", "-qc", "topic")
    store.add("On a branch")
    write(project, {"src/app.py": "proprietary"})
    git(project, "add", "-A")
    git(project, "commit", "-qm", "Both")
    git(project, "switch", "-q", "main")
    store.add("Second")
    store.commit()
    git(project, "merge", "-q", "topic")
    git(project, "commit", "-q", "--allow-empty", "-m", "Code only")
    store.snapshot("merged")
    store.add("Waiting")
    write(project, {"src/new.py": "proprietary"})
    copy = restored(tmp_path, store.backup(tmp_path / "saved.bundle").file)
    assert sorted(ids(copy.list())) == sorted(ids(store.list()))
    assert [entry.subject for entry in copy.log("on-a-branch").results] == ["Both"]
    dump = ["git", "-C", copy.path, "cat-file", "--batch-all-objects", "--batch"]
    everything = subprocess.check_output(dump)
    assert [word for word in (b"proprietary", b"app.py", b"Code only") if word in everything] == []
    assert copy.restore(snapshot="merged").ids == ("fact/waiting",)


def test_status_counts_what_is_not_backed_up(store, tmp_path):
    assert (store.status().sharing.backup, store.status().sharing.not_backed_up) == (None, 1)
    file = store.backup(tmp_path / "b").file
    store.add("Later")
    store.add("Later still")
    assert (store.status().sharing.backup, store.status().sharing.not_backed_up) == (file, 2)
    for damage in ("", "[]", '{"place": 1, "commit": 2, "time": 3}'):
        write(store.path, {".git/gitmem/local/store/backup/last.json": damage})
        assert store.status().sharing.backup is None


def test_only_a_bundle_is_overwritten(store, tmp_path):
    write(tmp_path, {"thesis.txt": "Mine"})
    with pytest.raises(Conflict):
        store.backup(tmp_path / "thesis.txt")
    for place in (tmp_path, tmp_path / "no/such", store.path / ".git/b"):
        with pytest.raises(InvalidInput):
            store.backup(place)
    assert (tmp_path / "thesis.txt").read_text() == "Mine"


def test_a_bundle_in_the_store_is_not_put_into_the_next(store):
    store.backup(store.path / "saved.bundle")
    assert store.backup(store.path / "other.bundle").uncommitted == ()


def test_a_damaged_repository_never_replaces_a_good_bundle(cli, store, tmp_path):
    blob = store.add("Old").revision
    store.rm("old")
    store.backup(tmp_path / "b")
    good = (tmp_path / "b").read_bytes()
    (store.path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    cli("backup", tmp_path / "b", status=1)
    assert (tmp_path / "b").read_bytes() == good
    assert list(tmp_path.glob(".gitmem-*")) == []


def test_a_backup_whose_file_is_gone_counts_as_none(store, tmp_path):
    file = tmp_path / "gone.bundle"
    store.backup(file)
    file.unlink()
    sharing = store.status().sharing
    assert (sharing.backup, sharing.last_backup, sharing.missing_backup) == (None, None, str(file))
    assert sharing.not_backed_up > 0
