"""Operations, while the user also stages, stashes, discards, commits and merges."""

import pytest
from support import code_repository, git, ids, write

from gitmem import Conflict, GitmemError, Store


@pytest.fixture
def tracked(tmp_path):
    store = Store.init(code_repository(tmp_path / "app") / "memory", tracked=True)
    store.add("Amber")
    store.commit()
    return store


def subjects(store):
    return [entry.subject for entry in store.log().results]


def test_a_tracked_store_is_committed_before_its_first_memory(tracked):
    assert subjects(tracked) == ["Add fact/amber", "Start a gitmem store"]


def test_undo_does_not_pass_over_operations_that_plain_git_committed(tracked):
    tracked.add("Birch")
    git(tracked.path, "add", ".")
    git(tracked.path, "commit", "-qm", "Notes")
    with pytest.raises(GitmemError, match="plain git, as 'Notes'"):
        tracked.undo()
    assert tracked.undo("HEAD").ids == ("fact/birch",)


def test_a_stashed_operation_keeps_its_reason_and_actor(tracked):
    tracked.add("Birch", reason="Why", actor="bot/1")
    git(tracked.path, "stash", "-u")
    tracked.add("Cedar")
    tracked.commit()
    git(tracked.path, "stash", "pop")
    tracked.commit()
    (entry,) = tracked.log("birch").results
    assert (entry.reason, entry.actor, bool(entry.commit)) == ("Why", "bot/1", True)


def test_a_discarded_operation_is_not_committed_with_a_later_hand_edit(tracked):
    tracked.edit("amber", append="Discarded")
    git(tracked.path, "checkout", "--", ".")
    with (tracked.path / "fact/amber.md").open("a") as file:
        file.write("By hand\n")
    tracked.commit()
    assert subjects(tracked)[:2] == ["Edit fact/amber by hand", "Add fact/amber"]
    assert "Discarded" not in git(tracked.path, "log", "-p")


def test_a_version_that_was_only_staged_is_kept(store):
    store.add("Amber")
    committed = store.raw("amber")
    write(store.path, {"fact/amber.md": b"Only staged"})
    git(store.path, "add", ".")
    write(store.path, {"fact/amber.md": committed})
    store.edit("amber", tag="x")
    kept = (store.path / ".git/gitmem/local").rglob("amber.md")
    assert [path.read_bytes() for path in kept] == [b"Only staged"]


def test_history_after_a_merge_is_in_the_order_of_a_new_cache(store, monkeypatch):
    git(store.path, "switch", "-qc", "other")
    for branch, day in (("other", 1), ("main", 2), ("other", 3), ("main", 4)):
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"2090-01-0{day}T00:00:00Z")
        git(store.path, "switch", "-q", branch)
        store.add(f"Day {day}")
    store.list()
    git(store.path, "merge", "-q", "--no-edit", "other")
    caught_up = subjects(store)
    store.reindex()
    assert caught_up == subjects(store)
    assert caught_up[:4] == [f"Add fact/day-{day}" for day in (4, 3, 2, 1)]


def test_a_rename_by_hand_is_named(store):
    store.add("Amber")
    (store.path / "fact/amber.md").rename(store.path / "gem.md")
    assert store.commit().summary == "Move fact/amber to gem by hand"


def test_a_new_store_may_not_hide_the_projects(tmp_path):
    inner = Store.init(code_repository(tmp_path / "app") / ".gitmem")
    inner.add("Amber")
    with pytest.raises(Conflict, match="would hide"):
        Store.init(tmp_path / "app")
    assert ids(Store.open(tmp_path / "app").list()) == ["fact/amber"]
