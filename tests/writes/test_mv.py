import pytest
from support import git, ids, write

from gitmem import Conflict, InvalidInput, NotFound, Store


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[[old]] ![[old]] [[old#Top|label]]", "[[new]] ![[new]] [[new#Top|label]]"),
        ("[[db/old]]", "[[ops/new]]"),
        ("[x](../db/old.md) [y](../db/old)", "[x](../ops/new.md) [y](../ops/new)"),
        ('[x](/db/old.md#top "Tip")', '[x](/ops/new.md#top "Tip")'),
        ("[x][r]\n\n[r]: ../db/old.md", "[x][r]\n\n[r]: ../ops/new.md"),
        ('---\npart_of: "[[db/old]]" # why\n---\n', '---\npart_of: "[[ops/new]]" # why\n---\n'),
        ("| [[old\\|label]] |\n|-|", "| [[new\\|label]] |\n|-|"),
        ("\ufeff🐛 [[old]]\r\n`[[old]]` old", "\ufeff🐛 [[new]]\r\n`[[old]]` old"),
        ("[[Top]]", "[[Top]]"),
    ],
)
def test_a_link_is_rewritten_in_its_own_style(store, before, after):
    write(store.path, {"db/old.md": "# Top", "notes/a.md": before})
    store.mv("old", "ops/new")
    assert store.raw("a").decode() == after


def test_the_move_and_its_links_are_one_commit(store):
    write(store.path, {"old.md": "Text", "a.md": "[[old]]", "b.md": "x"})
    store.commit()
    result = store.mv("old", "new")
    assert (result.id, store.show("old").id) == ("new", "new")
    assert git(store.path, "show", "--name-status", "--format=") == "M\ta.md\nR100\told.md\tnew.md"
    assert git(store.path, "status", "--porcelain") == ""


def test_the_moved_memorys_own_relative_links_are_mended(store):
    write(store.path, {"a.md": "[b](b.md) ![p](p.png) [me](a.md)", "b.md": "", "p.png": ""})
    store.mv("a", "deep/")
    assert store.raw("deep/a") == b"[b](../b.md) ![p](../p.png) [me](a.md)"


def test_a_new_name_does_not_capture_other_links(store):
    write(store.path, {"db/pool.md": "", "x.md": "", "a.md": "[[pool]]"})
    store.mv("x", "web/pool")
    assert store.raw("a") == b"[[db/pool]]"


def test_spaces_in_a_new_name_are_escaped_in_markdown_links(store):
    write(store.path, {"old.md": "", "a.md": "[x](old.md)"})
    store.mv("old", "new (one)")
    assert store.raw("a") == b"[x](new%20%28one%29.md)"


def test_a_folder_moves_with_everything_below_it(store):
    files = {"db/a.md": "[b](sub/b.md)", "db/sub/b.md": "", "dbx/c.md": "[[db/a]]"}
    write(store.path, files)
    store.mv("db", "ops/data")
    assert sorted(ids(store.list())) == ["dbx/c", "ops/data/a", "ops/data/sub/b"]
    assert store.raw("a") == b"[b](sub/b.md)"
    assert store.show("c").links[0].target == "ops/data/a"
    assert not (store.path / "db").exists()


def test_a_clash_stops_the_whole_folder(store):
    write(store.path, {"db/a.md": "1", "db/b.md": "2", "ops/b.md": "3"})
    with pytest.raises(Conflict, match="ops/b"):
        store.mv("db/", "ops/")
    assert sorted(ids(store.list())) == ["db/a", "db/b", "ops/b"]


def test_a_memory_can_move_to_the_top_of_the_store(store):
    write(store.path, {"db/a.md": "1", "db/b.md": "2"})
    assert store.mv("a", "./").id == "a"
    assert store.mv("b", ".").id == "b"


def test_a_revision_cannot_guard_a_folder(store):
    write(store.path, {"db/a.md": "1"})
    with pytest.raises(InvalidInput):
        store.mv("db/", "ops/", if_revision="0" * 40)


def test_only_the_case_can_change_and_a_move_can_go_back(store):
    store.add("Pool")
    assert store.mv("pool", "fact/Pool.md").id == "fact/Pool"
    store.mv("fact/Pool", "other")
    assert store.mv("other", "fact/pool").id == "fact/pool"


@pytest.mark.parametrize("new", ["fact/kept", "FACT/Kept", "fact/gone"])
def test_a_present_or_deleted_id_is_taken(store, new):
    store.rm(store.add("Gone").id)
    write(store.path, {"fact/kept.md": "1", "a.md": "2"})
    with pytest.raises(Conflict):
        store.mv("a", new)


def test_a_destination_must_be_a_portable_place_inside_the_store(store):
    write(store.path, {"a.md": "1"})
    for new in ("../out", "/abs", ".git/x", ".hidden/x", "nul", "a?b", "a//b", "", "x" * 300):
        with pytest.raises(InvalidInput):
            store.mv("a", new)
    assert ids(store.list()) == ["a"]


def test_to_store_hands_the_same_bytes_over(store, tmp_path):
    other = Store.init(tmp_path / "other")
    text = store.raw(store.add("Pool").id)
    result = store.mv("pool", to_store=other.path, op_id="once")
    assert (result.id, result.store, other.raw("pool")) == ("fact/pool", str(other.path), text)
    assert (ids(store.list()), ids(store.list(deleted=True))) == ([], ["fact/pool"])
    assert store.mv("pool", to_store=other.path, op_id="once").commit == result.commit
    other.mv("pool", to_store=store.path)
    assert store.raw("pool") == text


def test_to_store_keeps_the_memory_if_the_other_store_refuses(store, tmp_path):
    other = Store.init(tmp_path / "other")
    store.add("Ours", title="Pool")
    other.add("Theirs", title="Pool")
    with pytest.raises(Conflict):
        store.mv("pool", to_store=other.path)
    assert (store.show("pool").body, other.show("pool").body) == ("Ours", "Theirs")


def test_an_unknown_folder_is_not_found(store):
    with pytest.raises(NotFound):
        store.mv("nowhere/", "x/")


def test_a_memory_moves_into_a_folder_that_exists(store):
    write(store.path, {"pool.md": "Ten.", "fact/queue.md": "One."})
    assert store.mv("pool", "fact").id == "fact/pool"
