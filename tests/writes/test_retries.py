"""Op ids and revisions: what makes a write safe to repeat or to race."""

import pytest
from support import git, write

from gitmem import Conflict, StaleRevision, Store

WRITES = {
    "edit": lambda store, **options: store.edit("a", append="More", **options),
    "link": lambda store, **options: store.link("a", "part_of", "b", **options),
    "unlink": lambda store, **options: store.unlink("a", "supports", "b", **options),
    "mv": lambda store, **options: store.mv("a", "c", **options),
    "rm": lambda store, **options: store.rm("a", **options),
    "retire": lambda store, **options: store.retire("a", reason="Past", **options),
    "restore": lambda store, **options: store.restore("a", at="HEAD~1", **options),
    "review": lambda store, **options: store.review("a", "accept", **options),
}


@pytest.fixture
def revisions(store):
    write(store.path, {"a.md": "A\n", "b.md": "B\n"})
    store.commit()
    return store.show("a").revision, store.link("a", "supports", "b", actor="human:Bo").revision


@pytest.mark.parametrize("name", WRITES)
def test_a_stale_revision_is_refused_and_a_retry_returns_the_first_result(store, revisions, name):
    stale, current = revisions
    with pytest.raises(StaleRevision, match="human:Bo changed a"):
        WRITES[name](store, if_revision=stale)
    first = WRITES[name](store, if_revision=current, op_id="op")
    assert WRITES[name](store, if_revision=current, op_id="op") == first
    assert git(store.path, "rev-parse", "HEAD") == first.commit


def test_a_hand_edit_makes_a_revision_stale(store, revisions):
    write(store.path, {"a.md": "By hand"})
    with pytest.raises(StaleRevision):
        store.rm("a", if_revision=revisions[1])


def test_a_repeated_undo_does_not_go_further_back(store):
    store.add("One")
    store.add("Two")
    assert store.undo(op_id="op") == store.undo(op_id="op")
    assert store.list().total == 1


def test_an_op_id_with_another_payload_is_a_conflict(store):
    store.add("One", op_id="op")
    with pytest.raises(Conflict):
        store.add("Two", op_id="op")
    assert store.list().total == 1


def test_a_failed_write_does_not_use_up_its_op_id(store, revisions):
    with pytest.raises(StaleRevision):
        store.rm("a", op_id="op", if_revision=revisions[0])
    assert store.rm("a", op_id="op").changed


def test_a_clone_recognises_an_op_id(store, revisions, tmp_path):
    first = store.edit("a", append="More", op_id="op")
    git(tmp_path, "clone", "-q", store.path, "clone")
    again = Store.open(tmp_path / "clone").edit("a", append="More", op_id="op")
    assert (again.id, again.revision, again.commit) == (first.id, first.revision, first.commit)
