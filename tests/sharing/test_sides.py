"""Choosing a side changes only what is in conflict, however the merge was made."""

import pytest
from sharing.team import meet
from support import code_repository, git, write

from gitmem import Conflict, Store
from gitmem.store.web import conflict_sides, keep_side


def disagree(pair, old, first, second):
    for store, new, who in zip(pair, (first, second), ("ann", "bob"), strict=True):
        store.edit("pool", replace=(old, new), actor=f"human:{who}")


def sides(store, name="pool"):
    found = conflict_sides(store, name).results
    return {" ".join(one.authors): one for one in found}


def shown(store, name="pool"):
    return {who: [one.value for one in side.parts] for who, side in sides(store, name).items()}


@pytest.mark.parametrize("how", ["--no-rebase", "--rebase"])
def test_a_pull_shows_its_own_conflict_and_keeps_what_merged(pair, how):
    first, second = pair
    disagree(pair, "Ten", "Nine", "Twelve")
    meet(first, second)
    keep_side(second, "pool", sides(second)["ann"].side)
    meet(second, first)

    first.edit("pool", replace=("Nine", "Two"), append="By Ann.", tag="a", actor="human:ann")
    first.edit("pool", set={"importance": 8}, actor="human:ann")
    second.edit("pool", replace=("Nine", "Six"), set={"importance": 3}, actor="human:bob")
    first.sync()
    git(second.path, "pull", "-q", "--no-edit", how)
    assert shown(second) == {"ann": ["8", "Two connections."], "bob": ["3", "Six connections."]}

    second.edit("pool", replace=("worker", "process"))
    kept = keep_side(second, "pool", sides(second)["bob"].side)
    memory = second.show("pool")
    assert memory.body == "Six connections.\n\nPer process.\n\nBy Ann."
    assert (memory.tags, memory.importance) == (("x", "a"), 3)
    assert second.status().sharing.conflicts == ()
    second.undo(kept.commit)
    assert set(shown(second)) == {"ann", "bob"}


def test_no_side_can_be_chosen_once_the_lines_were_edited(pair):
    disagree(pair, "Ten", "Nine", "Twelve")
    meet(*pair)
    pair[0].edit("pool", replace=("Nine connections.\n\n", ""))
    assert conflict_sides(pair[0], "pool").edited
    with pytest.raises(Conflict, match="no two sides"):
        keep_side(pair[0], "pool", "theirs")


def test_an_edit_of_one_conflict_leaves_the_others_to_choose(pair):
    for store in pair:
        store.edit("pool", append="Retry thrice.")
    meet(*pair)
    disagree(pair, "Ten", "Nine", "Twelve")
    disagree(pair, "thrice", "once", "twice")
    meet(*pair)
    store = pair[0]
    store.edit("pool", replace=("Nine", "Two"))
    assert shown(store) == {"ann": ["Retry once."], "bob": ["Retry twice."]}
    keep_side(store, "pool", sides(store)["bob"].side)
    body = "Two connections.\n\nTwelve connections.\n\nPer worker.\n\nRetry twice."
    assert store.show("pool").body == body
    assert conflict_sides(store, "pool").edited and store.status().sharing.conflicts


def test_a_later_name_stays(pair):
    disagree(pair, "Ten", "Nine", "Twelve")
    for store, name in zip(pair, ("limits", "db/pool"), strict=True):
        store.mv("pool", name)
    meet(*pair)
    store = pair[0]
    store.mv("limits", "final")
    keep_side(store, "final", "ours")
    assert [one.id for one in store.list().results] == ["final"]


def test_a_side_that_deleted(pair):
    first, second = pair
    first.rm("pool", actor="human:ann")
    second.edit("pool", replace=("Ten", "Six"), actor="human:bob")
    meet(first, second)
    assert {who: side.deleted for who, side in sides(first).items()} == {"ann": True, "bob": False}
    keep_side(first, "pool", sides(first)["ann"].side)
    keep_side(second, "pool", sides(second)["bob"].side)
    assert (first.list().total, second.tidy().total, second.list().total) == (0, 0, 1)


@pytest.mark.parametrize("bobs_name", ["pool", "db/pool"])
def test_sides_that_renamed(pair, bobs_name):
    first, second = pair
    disagree(pair, "Ten", "Nine", "Twelve")
    first.mv("pool", "limits", actor="human:ann")
    second.mv("pool", bobs_name, actor="human:bob")
    meet(first, second)
    keep_side(first, "limits", sides(first, "limits")["bob"].side)
    (entry,) = first.list().results
    assert entry.id == ("limits" if bobs_name == "pool" else bobs_name)
    assert first.show(entry.id).body == "Twelve connections.\n\nPer worker."
    assert first.tidy().total == 0


def test_a_clash_of_names_is_about_both_memories(pair):
    for store, text in zip(pair, ("On Mondays.", "Ask the desk first."), strict=True):
        store.add(text, title="Deploys")
    meet(*pair)
    assert [one.ids for one in pair[0].tidy().results] == [("fact/deploys-2", "fact/deploys")]


def test_a_tracked_store_merged_with_the_code(tmp_path):
    project = code_repository(tmp_path / "project")
    store = Store.init(project / ".gitmem", tracked=True, commit="auto")
    pool = "Ten connections.\r\n\r\nPer worker.\r\n"

    def commit_as(who, text):
        write(store.path, {"pool.md": text})
        git(project, "add", "-A")
        git(project, "commit", "-qm", "By hand", f"--author={who} <{who}@example.com>")

    commit_as("ada", pool)
    git(project, "branch", "other")
    commit_as("ann", pool.replace("Ten", "Two").replace("worker", "process"))
    git(project, "switch", "-q", "other")
    commit_as("bob", pool.replace("Ten", "Six"))
    git(project, "merge", "-q", "--no-edit", "-")
    keep_side(store, "pool", sides(store)["bob"].side)
    assert store.raw("pool") == b"Six connections.\r\n\r\nPer process.\r\n"
