import pytest
from support import git, ids, write

from gitmem import Conflict, GitmemError


@pytest.mark.parametrize(
    "operation",
    [
        lambda store: store.add("New"),
        lambda store: store.edit("a", append="More", tag="x"),
        lambda store: store.link("a", "supports", "b"),
        lambda store: store.mv("b", "deep/c"),
        lambda store: store.mv("db/", "ops/"),
        lambda store: store.rm("b"),
        lambda store: store.retire("b", reason="Past"),
        lambda store: store.review("b", "accept"),
        lambda store: store.config("commit_prefix", "docs:"),
        lambda store: store.config("commit", "manual"),
    ],
    ids=["add", "edit", "link", "mv", "folder", "rm", "retire", "review", "prefix", "manual"],
)
def test_each_operation_is_reverted_by_a_new_commit(store, operation):
    write(store.path, {"a.md": "[b](db/b.md)\n", "db/b.md": "B\n"})
    start = store.commit().commit
    done = operation(store).commit
    assert store.undo().reverted == done
    assert git(store.path, "rev-parse", "HEAD~1") == done
    assert git(store.path, "diff", start, "HEAD") == git(store.path, "status", "-s") == ""


def test_again_goes_further_back_until_nothing_is_left(store):
    store.add("One")
    store.add("Two")
    assert [store.undo().id, store.undo().id] == ["fact/two", "fact/one"]
    with pytest.raises(GitmemError) as caught:
        store.undo()
    assert caught.value.code == "nothing-to-undo"


def test_it_passes_over_other_actors_and_other_authors(store):
    store.add("Mine", actor="codex/1.0")
    store.add("Other actor", actor="human:Bo")
    git(store.path, "config", "user.email", "cy@example.com")
    store.add("Other author", actor="codex/1.0")
    git(store.path, "config", "--unset", "user.email")
    assert store.undo(actor="codex/1.0").id == "fact/mine"


def test_undoing_an_undo_makes_the_operation_undoable_again(store):
    store.add("One")
    store.add("Two")
    store.undo(store.undo().commit)
    assert store.list().total == 2
    assert store.undo().id == "fact/two"


def test_later_edits_to_other_lines_and_a_later_move_are_kept(store):
    write(store.path, {"a.md": "one\ntwo\nthree\n"})
    first = store.edit("a", replace=("one", "1")).commit
    store.edit("a", replace=("three", "3"))
    store.mv("a", "b")
    store.undo(first)
    assert store.raw("b") == b"one\ntwo\n3\n"


def test_a_later_edit_to_the_same_line_is_a_conflict(store):
    write(store.path, {"a.md": "one\n"})
    store.edit("a", replace=("one", "1"))
    write(store.path, {"a.md": "uno\n"})
    with pytest.raises(Conflict):
        store.undo()
    assert store.raw("a") == b"uno\n"


def test_an_add_that_someone_built_on_is_a_conflict(store):
    store.add("Pool")
    store.edit("pool", append="More", actor="human:Bo")
    with pytest.raises(Conflict):
        store.undo()


def test_a_dry_run_only_tells(store):
    added = store.add("Pool")
    result = store.undo(dry_run=True)
    assert (result.reverted, result.ids, result.changed) == (added.commit, (added.id,), False)
    assert (git(store.path, "rev-parse", "HEAD"), ids(store.list())) == (added.commit, [added.id])


def test_undoing_a_plain_commit_touches_only_memories(store):
    write(store.path, {"a.md": "x", "script.py": "y"})
    git(store.path, "add", ".")
    git(store.path, "commit", "-qm", "Both")
    store.undo("HEAD")
    assert git(store.path, "ls-files").split() == ["gitmem.toml", "script.py"]
