import pytest
from frontends.editor.editor import Refused
from support import git

NOTES = """
=== old.md
Old.
=== db/new.md
---
supersedes: "[[old]]"
---
=== db/newest.md
---
supersedes: "[[new]]"
---
=== api/setup.md
=== web/setup.md
=== sub/a.md
---
scope: shop
---
$0Text.
"""


def test_pointing_a_link_elsewhere(editing):
    editor = editing(NOTES)
    for before, title, after in [
        ("[[o$0ld|it]]", "Point at the successor, db/newest", "[[db/newest|it]]"),
        ("[x](../o$0ld.md)", "Point at the successor, db/newest", "[x](../db/newest.md)"),
        ("[[set$0up]]", "Point at web/setup", "[[web/setup]]"),
        ("[[new$0est2]]", "Point at db/newest", "[[db/newest]]"),
    ]:
        editor.open("sub/a.md", before).act(title)
        assert editor.text("sub/a.md") == after
    editor.store.mv("old", "older")
    assert "Point at older" in editor.open("sub/a.md", "[[o$0ld]]").actions()


@pytest.mark.parametrize(
    ("link", "made"),
    [("[[Re$0try plan]]", "sub/Retry plan"), ("[[task/$0x]]", "task/x"), ("[x](../$0y.md)", "y")],
)
def test_creating_the_missing_memory(editing, link, made):
    editor = editing(NOTES)
    editor.open("sub/a.md", f"---\nscope: shop\n---\n{link}").act(f"Create {made}")
    assert editor.shown == f"{made}.md"
    assert editor.definition() == [f"{made}.md: «»---"]
    assert editor.store.show(made).scope == "shop"


def test_restoring_a_deleted_memory(editing):
    editor = editing(NOTES)
    editor.store.rm("api/setup")
    editor.open("sub/a.md", "[[api/$0setup]]").act("Restore api/setup")
    assert editor.store.log("api/setup").results[0].action == "restore"


def test_accept_retire_and_restore_are_the_git_users(editing, monkeypatch):
    editor = editing(NOTES)
    monkeypatch.setenv("GITMEM_ACTOR", "some-agent/1")
    editor.act("Accept this memory as reviewed")
    assert editor.store.show("a").trust == "human-reviewed"
    editor.open("sub/a.md", (editor.root / "sub/a.md").read_text())
    editor.act("Retire this memory", reason="We moved on")
    editor.open("sub/a.md", (editor.root / "sub/a.md").read_text()).act("Restore this memory")
    log = editor.store.log("a", limit=3).results
    assert [(one.action, one.reason) for one in log] == [
        ("restore", None),
        ("retire", "We moved on"),
        ("review", None),
    ]
    assert {(one.actor, one.origin) for one in log} == {("human:Ada Tester", "editor")}


def test_no_command_touches_a_file_with_unsaved_edits(editing):
    editor = editing(NOTES)
    editor.open("db/new.md", editor.text("db/new.md") + "Typed.")
    refusals = [
        editor.act("Accept this memory as reviewed"),
        editor.act("Retire this memory"),
        editor.command("move", uri=editor.uri("old.md"), name="older"),
    ]
    assert [one["error"]["code"] for one in refusals] == ["unsaved"] * 3
    assert editor.messages[-1].startswith("gitmem: db/new.md has unsaved edits.")
    assert git(editor.root, "status", "--porcelain") == ""
    assert editor.store.log().total == 1


def test_a_selection_becomes_a_memory_and_a_link(editing):
    editor = editing(NOTES)
    editor.open(
        "sub/a.md", "---\nscope: shop\n---\nKeep. $0Use UTC\nSee [it](../old.md) [me](a.md)\n$1End"
    )
    editor.act("Make the selection a new memory")
    assert editor.text("sub/a.md").endswith("Keep. [[fact/use-utc]]\nEnd")
    made = editor.store.show("fact/use-utc")
    assert (made.scope, made.body) == ("shop", "Use UTC\nSee [it](../old.md) [me](../sub/a.md)")


def test_a_table_of_contents_is_made_and_kept_up(editing):
    editor = editing({"a.md": "# T\n$0## One\n### Two 2\n"})
    editor.act("Insert a table of contents")
    assert "<!-- toc -->\n- [One](#one)\n  - [Two 2](#two-2)\n<!-- /toc -->" in editor.text("a.md")
    assert "Update the table of contents" not in editor.actions()
    editor.open("a.md", editor.text("a.md") + "## One\n").act("Update the table of contents")
    assert "- [One](#one-1)" in editor.text("a.md")
    assert editor.findings() == []


def test_the_client_gets_only_what_it_asks_for_and_understands(editing, start):
    editor = editing(NOTES).open("sub/a.md", "[[set$0up]]")
    fixes = editor.here("codeAction", context={"diagnostics": [], "only": ["quickfix"]})
    assert [one["title"] for one in fixes] == ["Point at api/setup", "Point at web/setup"]
    plain = start(editor.root, capabilities={}).open("sub/a.md").actions()
    assert plain["Retire this memory"]["command"] == "gitmem.retire"


def test_search_and_add(editing):
    editor = editing(NOTES)
    editor.command("add", text="Deploys freeze on Fridays")
    (hit,) = editor.command("search", query="friday deploy")
    assert editor.path(hit["uri"]) == editor.shown == "fact/deploys-freeze-on-fridays.md"
    for arguments in ({}, {"text": 3}, {"text": "x", "colour": "red"}):
        with pytest.raises(Refused, match=r"'text'|'colour'"):
            editor.command("add", **arguments)
