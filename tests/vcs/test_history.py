"""History made with plain git. Each test reads before it, so the cache has to follow."""

import pytest
from support import git, ids, write

TEXT = "".join(f"Line {number} of a note.\n" for number in range(20))


def commit(store, subject, files=None, *options):
    write(store.path, files or {})
    git(store.path, "add", "-A")
    git(store.path, "commit", "-qm", subject, *options)


def subjects(store, name=None):
    followed = store.log(name).results
    store.reindex()
    assert store.log(name).results == followed
    return [entry.subject for entry in followed]


@pytest.fixture(autouse=True)
def first_note(store):
    commit(store, "First", {"a.md": TEXT}, "--date=2020-01-02T00:00:00Z")
    store.list()


def test_the_author_of_a_plain_commit_is_its_actor(store):
    commit(store, "Second", {"a.md": "New"}, "--author=Bo <bo@example.com>")
    entry = store.log().results[0]
    assert (entry.actor, entry.action, entry.ids) == ("human:Bo", "edit", ("a",))


@pytest.mark.parametrize("text", [TEXT, TEXT + "One more.\n"])
def test_history_follows_git_mv(store, text):
    git(store.path, "mv", "a.md", "b.md")
    commit(store, "Rename", {"b.md": text})
    assert subjects(store, "b") == ["Rename", "First"]
    assert (store.show("a").id, store.show("b").created) == ("b", "2020-01-02T00:00:00Z")


def test_two_unrelated_short_memories_are_not_a_move(store):
    store.add("Use tabs")
    text = store.raw("use-tabs").replace(b"Use tabs", b"Ship it")
    git(store.path, "rm", "-q", "fact/use-tabs.md")
    commit(store, "Swap", {"fact/ship-it.md": text})
    assert subjects(store, "ship-it") == ["Swap"]


def test_a_branch_switch_changes_memories_and_history(store):
    git(store.path, "switch", "-qc", "topic")
    store.add("Topical")
    assert ids(store.search("topical")) == ["fact/topical"]
    git(store.path, "switch", "-q", "main")
    assert ids(store.search("topical")) == ids(store.list(deleted=True)) == []
    assert subjects(store) == ["First", "Start a gitmem store"]


def test_a_merge_brings_the_commits_of_both_sides(store):
    git(store.path, "switch", "-qc", "topic")
    commit(store, "Top", {"a.md": "Top\n" + TEXT})
    git(store.path, "switch", "-q", "main")
    commit(store, "Bottom", {"a.md": TEXT + "Bottom\n"})
    store.list()
    git(store.path, "merge", "-q", "-m", "Merge", "topic")
    merge, *sides, first = (entry.subject for entry in store.log("a").results)
    assert (merge, sorted(sides), first) == ("Merge", ["Bottom", "Top"], "First")
    store.rm("a")
    store.restore("a")
    assert store.show("a").body == f"Top\n{TEXT}Bottom"


def test_a_reset_takes_commits_out_of_history(store):
    store.edit("a", body="Regretted")
    store.list()
    git(store.path, "reset", "-q", "--hard", "HEAD~")
    assert ids(store.search("regretted")) == []
    assert subjects(store, "a") == ["First"]


def test_an_amended_commit_replaces_the_old_even_once_that_is_pruned(store):
    commit(store, "Reworded", None, "--amend")
    git(store.path, "reflog", "expire", "--expire=now", "--all")
    git(store.path, "gc", "-q", "--prune=now")
    assert subjects(store, "a") == ["Reworded"]
