import pytest
from support import write

from gitmem import GitmemError, InvalidInput, NotFound


@pytest.fixture(autouse=True)
def notes(store):
    write(store.path, {"a.md": "A\n", "db/b.md": "B\n", "c.md": "C\n"})


def test_a_link_is_written_as_a_full_id_and_only_once(store):
    store.link("a", "depends_on", "b")
    assert store.show("a").fields == {"depends_on": ["[[db/b]]"]}
    assert not store.link("a", "Depends-On", "db/b").changed


def test_unlink_removes_just_that_link(store):
    for rel, target in [("supports", "b"), ("supports", "c"), ("part_of", "b")]:
        store.link("a", rel, target)
    store.unlink("a", "supports", "b")
    assert store.show("a").fields == {"supports": ["[[c]]"], "part_of": ["[[db/b]]"]}
    assert not store.unlink("a", "supports", "b").changed


@pytest.mark.parametrize(
    "text",
    [
        "---\nsupports: [[b]]\n---\nA\n",
        '---\nSupports:\n  - "[[b|label]]"\n---\nA\n',
        '---\nsupports: "[[b#Part]]"\n---\nA\n',
        "A\n- supports [[b]]\n",
        "A\nsupports:: [[b]]\n",
    ],
)
def test_unlink_removes_a_link_however_it_was_typed(store, text):
    write(store.path, {"a.md": text})
    store.unlink("a", "supports", "b")
    assert (store.show("a").links, store.show("a").body) == ((), "A")


def test_a_link_inside_a_sentence_is_left_to_the_author(store):
    write(store.path, {"a.md": "See [[b]] first."})
    with pytest.raises(GitmemError, match=r"a\.md:1"):
        store.unlink("a", "links_to", "b")


def test_a_link_to_a_deleted_or_unknown_memory_can_be_removed(store):
    write(store.path, {"a.md": '---\nsupports: ["[[b]]", "[[lost]]"]\n---\n'})
    store.rm("b")
    store.unlink("a", "supports", "b")
    store.unlink("a", "supports", "lost")
    assert store.show("a").links == ()


@pytest.mark.parametrize(("rel", "target"), [("tags", "b"), ("a: b", "b"), ("supports", "a")])
def test_a_field_name_or_a_link_to_itself_is_refused(store, rel, target):
    with pytest.raises(InvalidInput):
        store.link("a", rel, target)


def test_an_unknown_target_is_not_found(store):
    with pytest.raises(NotFound):
        store.link("a", "supports", "nowhere")


def test_supersession_lasts_while_the_successor_is_linked_and_unretired(store):
    store.link("a", "supersedes", "b")
    assert store.show("b").inactive == ("superseded",)
    store.retire("a", reason="Wrong")
    assert store.show("b").inactive == ()
    store.restore("a")
    store.unlink("a", "supersedes", "b")
    assert store.show("b").inactive == ()


def test_a_narrower_scope_cannot_hide_a_wider_one(store):
    added = store.add("Only here", scope="shop", supersedes="b")
    assert store.show("b").inactive == ()
    assert "db/b stays active" in added.notes[0]
