from datetime import UTC, datetime, timedelta

import pytest
from support import git, ids, write

from gitmem import GitmemError, InvalidInput, NotFound


def test_the_file_holds_no_defaults(store):
    added = store.add("Pool size\n\nTen.", tier="working", importance=5, scope="global")
    memory = store.show(added.id)
    assert (added.id, memory.body) == ("fact/pool-size", "Pool size\n\nTen.")
    assert added.revision == git(store.path, "rev-parse", "HEAD:fact/pool-size.md")
    assert memory.fields == {
        "type": "fact",
        "title": "Pool size",
        "created": memory.created,
        "generated": {"by": "process:python", "at": memory.created},
    }


def test_the_commit_reads_as_an_audit_trail(store):
    write(store.path, {"unrelated.md": "x"})
    store.add("Pool", reason="It came up twice.", actor="codex/1.0", session="s1", op_id="op1")
    lines = git(store.path, "log", "-1", "--format=%B").splitlines()
    assert lines[:4] == ["Add fact/pool", "", "It came up twice.", ""]
    assert set(lines[4:]) >= {
        "Gitmem-Action: add",
        "Gitmem-Memory: fact/pool",
        "Gitmem-Actor: codex/1.0",
        "Gitmem-Origin: python",
        "Gitmem-Session: s1",
        "Gitmem-Op: op1",
    }
    assert git(store.path, "status", "--porcelain") == "?? unrelated.md"


def test_text_that_looks_like_a_header_is_still_the_body(store):
    text = "---\ntier: core\n---\nWalrus"
    memory = store.show(store.add(text).id)
    assert (memory.body, memory.tier) == (text, "working")


def test_a_heading_becomes_the_title_without_its_marks(store):
    assert store.show(store.add("\n## Release steps\nTag it.").id).title == "Release steps"


def test_expiry_is_a_date_or_a_span_from_now(store):
    memory = store.show(store.add("Offer", expires="30d").id)
    until = datetime.fromisoformat(memory.fields["stale_after"])
    assert until - datetime.fromisoformat(memory.created) == timedelta(days=30)
    past = (datetime.now(UTC) - timedelta(days=2)).date().isoformat()
    assert store.show(store.add("Sale", expires=past).id).inactive == ("expired",)


@pytest.mark.parametrize(
    "options",
    [
        {"importance": 11},
        {"confidence": "high"},
        {"tier": "top"},
        {"expires": "03/04/2026"},
        {"actor": "two\nlines"},
        {"set": {"": "x"}},
    ],
)
def test_a_bad_value_saves_nothing(store, options):
    with pytest.raises(InvalidInput):
        store.add("Pool", **options)
    assert store.list(inactive=True).total == 0


@pytest.mark.parametrize(
    ("text", "code"), [(" \n", "invalid-input"), ("x" * 2**20, "too-large")], ids=["blank", "huge"]
)
def test_blank_and_huge_texts_are_refused(store, text, code):
    with pytest.raises(GitmemError) as caught:
        store.add(text)
    assert caught.value.code == code


def test_a_link_to_an_unknown_memory_saves_nothing(store):
    with pytest.raises(NotFound):
        store.add("Pool", link={"part_of": "nowhere"})
    assert store.list().total == 0


def test_a_repeat_merges_new_tags_links_and_sources(store):
    store.add("Database")
    store.add("Pool", tag="a")
    again = store.add("pool", tag=["A", "b"], link={"part_of": "database"}, cite="src/db.py")
    memory = store.show("pool")
    assert (again.id, again.changed, memory.tags) == ("fact/pool", True, ("a", "b"))
    assert [link.target for link in memory.links] == ["fact/database"]
    assert [source.resource for source in memory.sources] == ["src/db.py"]


def test_the_same_text_is_new_in_another_scope_or_after_retirement(store):
    store.retire(store.add("Pool").id, reason="Past")
    assert store.add("Pool").id == "fact/pool-2"
    assert store.add("Pool", scope="shop").id == "fact/pool-3"


def test_a_successor_may_keep_the_title(store):
    old = store.add("Ten.", title="Pool size").id
    new = store.add("Twenty.", title="Pool size", supersedes=old)
    assert (ids(store.list()), new.similar) == ([new.id], ())


def test_repeating_an_add_that_supersedes_changes_nothing(store):
    old = store.add("Ten.", title="Pool size").id
    new = store.add("Twenty.", title="Pool size", supersedes=old).id
    again = store.add("Twenty.", title="Pool size", supersedes=old)
    assert (again.id, again.changed) == (new, False)


def test_reserved_deleted_and_former_names_are_not_used(store):
    store.rm(store.add("Gone").id)
    store.mv(store.add("Moved").id, "elsewhere")
    write(store.path, {"docs/TAKEN.md": "x"})
    titles = ("Index", "Log", "Gone", "Moved", "Taken")
    added = [store.add(f"{title}\n\nAgain").id for title in titles]
    assert added == [f"fact/{title.lower()}-2" for title in titles]


def test_a_type_cannot_lead_out_of_the_store(store):
    assert store.add("Pool", type="../.git").id == "git/pool"


def test_a_full_folder_overflows_into_dated_ones(store):
    write(store.path, {f"fact/n{number}.md": "" for number in range(500)})
    memory = store.show(store.add("Pool").id)
    assert memory.id == f"fact/{memory.created[:7]}/pool"


def test_a_place_where_it_would_not_be_read_is_refused(store, tmp_path):
    write(store.path, {".gitignore": "task/\n"})
    (store.path / "event").symlink_to(tmp_path / "home")
    for kind in ("task", "event"):
        with pytest.raises(InvalidInput):
            store.add("Pool", type=kind)
    assert list(tmp_path.rglob("pool.md")) == []


def test_a_file_where_the_folder_should_be_is_named(store):
    write(store.path, {"fact": "not a folder"})
    with pytest.raises(GitmemError, match="fact"):
        store.add("Pool")


def test_a_repeat_says_which_fields_it_left_alone(store):
    store.add("The key rotates", importance=3, tier="core")
    again = store.add("The key rotates", importance=9, tier="core")
    assert not again.changed
    assert again.notes[-1].startswith("Its importance stayed as before")


def test_a_pasted_note_gives_its_title(store):
    assert store.add("---\ntitle: Mine\n---\nText").id == "fact/mine"
