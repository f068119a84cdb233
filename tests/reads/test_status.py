import shlex

from support import git, write


def test_a_healthy_store_has_counts_and_no_faults(store):
    store.add("Fix it", type="task")
    store.retire(store.add("Old").id, reason="Past")
    store.rm(store.add("Gone").id)
    status = store.status()
    counts = status.counts
    assert (counts.memories, counts.active, counts.inactive, counts.deleted) == (2, 1, 1, 1)
    assert (counts.open_tasks, counts.to_review, status.index.indexed) == (1, 1, 2)
    assert (status.branch, status.tracked, status.faults) == ("main", False, ())


def test_hand_edits_are_listed_with_the_command_that_records_them(store):
    write(store.path, {"a.md": "1", "b.md": "2"})
    store.commit()
    (store.path / "a.md").unlink()
    write(store.path, {"b.md": "changed", "c.md": "3", "picture.png": "4"})
    status = store.status()
    edits = [(edit.path, edit.state) for edit in status.uncommitted]
    assert edits == [("a.md", "deleted"), ("b.md", "edited"), ("c.md", "added")]
    assert [fault.fix for fault in status.faults] == ["gitmem commit"]


def test_a_broken_file_points_to_check(store):
    write(store.path, {"a.md": "---\na: b: c\n---\n"})
    store.commit()
    assert [fault.fix for fault in store.status().faults] == ["gitmem check"]


def test_a_fix_can_be_pasted_into_a_shell(store):
    write(store.path, {"Ada's $(notes).md": "ghp_" + "a" * 36})
    [fault] = store.status().faults
    assert shlex.split(fault.fix) == ["gitmem", "edit", "Ada's $(notes).md"]


def test_a_detached_head_is_a_fault(store):
    git(store.path, "switch", "-q", "--detach")
    status = store.status()
    assert (status.branch, [fault.fix for fault in status.faults]) == (None, ["git status"])


def test_what_a_sparse_checkout_leaves_out_is_not_deleted(store):
    store.add("Here")
    store.add("Elsewhere", type="event")
    git(store.path, "sparse-checkout", "set", "fact")
    status = store.status()
    assert (status.counts.deleted, status.uncommitted, store.commit().changed) == (0, (), False)
