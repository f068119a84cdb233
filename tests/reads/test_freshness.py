import os
import shutil

from support import git, ids, write


def test_an_edit_of_the_same_size_and_time_is_seen(store):
    write(store.path, {"a.md": "walrus"})
    before = os.stat(store.path / "a.md")
    assert ids(store.search("walrus")) == ["a"]
    write(store.path, {"a.md": "badger"})
    os.utime(store.path / "a.md", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (ids(store.search("badger")), ids(store.search("walrus"))) == (["a"], [])


def test_switching_branches_switches_memories(store):
    git(store.path, "switch", "-qc", "side")
    store.add("Walrus")
    git(store.path, "switch", "-q", "main")
    assert (store.search("walrus").total, store.list(deleted=True).total) == (0, 0)
    git(store.path, "switch", "-q", "side")
    assert ids(store.search("walrus")) == ["fact/walrus"]


def test_a_renamed_folder_is_seen(store):
    store.add("Walrus")
    (store.path / "fact").rename(store.path / "zoo")
    assert ids(store.search("walrus")) == ["zoo/walrus"]


def test_a_link_follows_its_target_coming_and_going(store):
    write(store.path, {"a.md": "- supersedes [[b]]"})
    assert store.show("a").links[0].target is None
    write(store.path, {"b.md": ""})
    assert store.show("b").inactive == ("superseded",)
    (store.path / "a.md").unlink()
    assert (store.show("b").inactive, store.show("b").backlinks) == ((), ())


def test_losing_or_rebuilding_the_cache_changes_no_answer(store):
    store.add("Walrus")
    store.mv("walrus", "zoo/walrus")
    before = store.show("walrus"), store.log(), ids(store.search("walrus"))
    shutil.rmtree(store.path / ".git/gitmem/cache")
    assert (store.show("walrus"), store.log(), ids(store.search("walrus"))) == before
    assert store.reindex().indexed == 1
    assert (store.show("walrus"), store.log(), ids(store.search("walrus"))) == before
