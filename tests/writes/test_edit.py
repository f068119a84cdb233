from datetime import UTC, datetime, timedelta

import pytest
from support import git, write

from gitmem import GitmemError, InvalidInput, NotFound

HEADER = "---\ntitle: Pool size  # short\naliases: [dbpool]\ntags: [a, b]\n---\n"


@pytest.fixture(autouse=True)
def pool(store):
    write(store.path, {"pool.md": HEADER + "Ten, not ten thousand.\n"})
    store.commit()


@pytest.mark.parametrize(
    ("change", "body"),
    [
        ({"body": "Twenty."}, "Twenty."),
        ({"body": ""}, ""),
        ({"replace": ("Ten", r"\1 Nine")}, r"\1 Nine, not ten thousand."),
        ({"replace": (", not ten thousand", "")}, "Ten."),
    ],
)
def test_a_change_to_the_body_leaves_the_header(store, change, body):
    store.edit("pool", **change)
    assert store.raw("pool").decode().startswith(HEADER)
    assert store.show("pool").body == body


def test_append_starts_a_new_line(store):
    store.edit("pool", append="More.")
    lines = store.show("pool").body.splitlines()
    assert (lines[0], lines[-1]) == ("Ten, not ten thousand.", "More.")


@pytest.mark.parametrize(
    ("old", "code"), [("en", "many-matches"), ("Pool size", "no-match"), ("", "no-match")]
)
def test_replace_needs_exactly_one_match_in_the_body(store, old, code):
    with pytest.raises(GitmemError) as caught:
        store.edit("pool", replace=(old, "x"))
    assert caught.value.code == code


def test_tags_come_and_go_in_the_style_of_the_list(store):
    store.edit("pool", tag=["#c", "B"], untag="A")
    assert store.raw("pool").decode().startswith(HEADER.replace("[a, b]", "[b, c]"))


def test_set_and_unset_match_keys_in_any_case(store):
    store.edit("pool", set={"TITLE": "Pool", "owners": "[ada, bo]"}, unset=["Aliases", "tags"])
    assert store.show("pool").fields == {"title": "Pool", "owners": ["ada", "bo"]}


def test_a_value_that_only_looks_like_a_list_is_kept_whole(store):
    for value in ("[WIP] fix [later]", "[a]  # [b]", "{{date}}", "[x](y) and [z]"):
        store.edit("pool", set={"note": value})
        assert store.show("pool").fields["note"] == value


def test_setting_a_wikilink_makes_a_relation(store):
    store.add("Database")
    store.edit("pool", set={"part_of": "[[database]]"})
    assert [(one.rel, one.target) for one in store.show("pool").links] == [
        ("part_of", "fact/database")
    ]


def test_cite_and_uncite(store):
    store.edit("pool", cite=["a.py#L1-L2", "https://x.example/a?b#c", "a.py#L1-L2"])
    store.edit("pool", uncite="a.py#L1-L2")
    assert [one.resource for one in store.show("pool").sources] == ["https://x.example/a?b#c"]


def test_an_empty_source_is_refused(store):
    with pytest.raises(InvalidInput):
        store.edit("pool", cite=" ")


def test_an_edit_that_changes_nothing_makes_no_commit(store):
    result = store.edit("pool", tag="a", untag="z", unset="none", set={"title": "Pool size"})
    assert (result.id, result.changed, result.commit) == ("pool", False, None)


def test_one_bad_part_stops_the_whole_edit(store):
    with pytest.raises(InvalidInput):
        store.edit("pool", append="More.", set={"importance": "high"})
    assert git(store.path, "status", "--porcelain") == ""


def test_changing_type_or_title_moves_no_file(store):
    assert store.edit("pool", set={"type": "decision", "title": "Other"}).id == "pool"


@pytest.mark.parametrize("name", ["Pool size", "dbpool"])
def test_a_write_does_not_go_by_title_or_alias(store, name):
    with pytest.raises(NotFound) as caught:
        store.edit(name, append="x")
    assert "Did you mean pool?" in caught.value.hint


def test_a_deleted_id_does_not_fall_through_to_a_namesake(store):
    write(store.path, {"db/pool.md": "Another"})
    store.rm("pool")
    with pytest.raises(NotFound, match="pool was deleted"):
        store.edit("pool", append="x")


def test_a_new_body_renews_generated_and_a_derived_title(store):
    name = store.add("CI runs 3.11", actor="codex/1.0").id
    store.edit(name, tag="ci", actor="human:Bo")
    assert store.show(name).fields["generated"]["by"] == "codex/1.0"
    store.edit(name, replace=("3.11", "3.13"), actor="human:Bo")
    memory = store.show(name)
    assert (memory.title, memory.fields["generated"]["by"]) == ("CI runs 3.13", "human:Bo")


@pytest.mark.parametrize("text", ["# CI runs 3.11", "#42 needs 3.11", "CI runs 3.11\r\nSee docs"])
def test_a_derived_title_follows_whatever_the_first_line_looks_like(store, text):
    name = store.add(text).id
    before = store.show(name).title
    store.edit(name, replace=("3.11", "3.13"))
    assert store.show(name).title == before.replace("3.11", "3.13")


def test_a_body_cannot_become_a_header(store):
    write(store.path, {"bare.md": "x"})
    store.edit("bare", body="---\ntier: core\n---\ny")
    assert store.show("bare").tier == "working"


def test_a_file_in_another_encoding_is_never_rewritten(store):
    write(store.path, {"old.md": b"caf\xe9"})
    with pytest.raises(GitmemError, match="UTF-8"):
        store.edit("old", append="x")
    assert store.raw("old") == b"caf\xe9"


def test_an_expiry_may_be_set_as_a_span_from_now(store):
    saved = store.add("The staging key rotates soon")
    store.edit(saved.id, set={"stale_after": "30d"})
    expiry = datetime.fromisoformat(store.show(saved.id).fields["stale_after"])
    assert round((expiry - datetime.now(UTC)) / timedelta(days=1)) == 30
