import shlex

import pytest
from support import git, ids, write

from gitmem import InvalidInput, NotFound


def test_rm_then_restore_gives_back_the_same_bytes(store):
    text = store.raw(store.add("Pool").id)
    removed = store.rm("pool")
    assert (removed.id, removed.revision, ids(store.search("pool"))) == ("fact/pool", None, [])
    assert store.restore("pool").id == "fact/pool"
    assert store.raw("pool") == text
    assert git(store.path, "status", "--porcelain") == ""


def test_rm_names_the_memories_whose_links_it_breaks(store):
    write(store.path, {"a.md": "[[b]]", "b.md": ""})
    assert "Links to it now lead nowhere in a." in store.rm("b").notes


def test_the_way_back_can_be_pasted_into_a_shell(store):
    write(store.path, {"Ada's notes.md": "x"})
    note = store.rm("Ada's notes").notes[0]
    with pytest.raises(NotFound) as caught:
        store.show("Ada's notes")
    for hint in (note, caught.value.hint):
        assert shlex.split(hint.split("`")[1]) == ["gitmem", "restore", "Ada's notes"]


def test_a_file_deleted_by_hand_can_be_restored(store):
    text = store.raw(store.add("Pool").id)
    (store.path / "fact/pool.md").unlink()
    store.restore("pool")
    assert store.raw("pool") == text
    assert git(store.path, "status", "--porcelain") == ""


def test_retiring_needs_a_reason_and_records_it(store):
    store.add("Fix it", type="task")
    with pytest.raises(InvalidInput):
        store.retire("fix-it", reason=" ")
    store.retire("fix-it", reason="Not ours: see #4", actor="human:Bo")
    memory = store.show("fix-it")
    mark = memory.fields["retired"]
    assert (mark["by"], mark["reason"]) == ("human:Bo", "Not ours: see #4")
    assert (memory.inactive, memory.status) == (("retired",), None)
    assert not store.retire("fix-it", reason="Again").changed


def test_restore_takes_back_a_retirement_and_its_successor(store):
    text = store.raw(store.add("Old").id)
    store.add("New")
    store.retire("old", superseded_by="new", reason="Replaced")
    assert store.show("old").inactive == ("retired", "superseded")
    store.restore("old")
    assert store.raw("old") == text


def test_restore_leaves_a_dispute_and_an_expiry(store):
    store.add("Offer", expires="2020-01-01")
    store.review("offer", "dispute", reason="Doubtful")
    store.retire("offer", reason="Past")
    assert len(store.restore("offer").notes) == 2
    assert store.show("offer").inactive == ("disputed", "expired")


def test_restore_at_brings_an_earlier_text_to_the_present_name(store):
    first = store.add("Ten", title="Pool")
    store.edit("pool", body="Twenty")
    store.mv("pool", "db/size")
    restored = store.restore("size", at=first.commit)
    assert (restored.id, restored.revision) == ("db/size", first.revision)


def test_restore_at_also_undeletes(store):
    first = store.add("Ten", title="Pool")
    store.edit("pool", body="Twenty")
    store.rm("pool")
    assert store.restore("pool", at=first.commit).revision == first.revision


def test_restoring_an_active_memory_changes_nothing(store):
    assert not store.restore(store.add("Pool").id).changed


def test_rm_of_a_folder_does_not_delete_a_memory_of_that_name(store):
    write(store.path, {"db.md": "", "db/a.md": "", "web/index.md": ""})
    for folder in ("db/", "web/"):
        with pytest.raises(NotFound, match="folder"):
            store.rm(folder)


def test_a_retired_successor_is_not_named(store):
    for text in ("Old", "Other"):
        store.add(text)
    store.add("New", supersedes="old")
    store.retire("new", reason="Wrong")
    store.retire("old", reason="Outdated", superseded_by="other")
    assert store.show("old").successors == ("fact/other",)
    assert store.restore("old").notes == ()
