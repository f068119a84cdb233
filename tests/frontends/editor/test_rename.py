import pytest
from frontends.editor.editor import Refused
from support import git

NOTES = """
=== db/old one.md
---
tags: [db]
---
# Pool size
[near](near.md) [[#Limits]]
## Limits
## Notes
## Notes
=== db/near.md
[x](<old one.md#limits>) [[Pool size]] [second](old%20one.md#notes-1)
=== a.md
---
depends_on: ["[[db/old one]]"]
tags: db, ops
---
🐛 [[old$0 one#Limits|it]] `[[old one]]` [m](guide.pdf)
"""


def test_renaming_a_link_moves_the_file_as_mv_would(editing):
    editor = editing(NOTES)
    assert editor.here("prepareRename")["placeholder"] == "db/old one"
    editor.rename("ops/pool")
    editor.save()
    ours = {path: editor.text(path) for path in ("a.md", "db/near.md", "ops/pool.md")}
    assert "🐛 [[pool#Limits|it]] `[[old one]]`" in ours["a.md"]
    git(editor.root, "reset", "-q", "--hard")
    git(editor.root, "clean", "-qfd")
    editor.store.mv("db/old one", "ops/pool")
    assert ours == {path: (editor.root / path).read_text() for path in ours}


def test_a_rename_counts_unsaved_links_and_becomes_one_commit_that_history_follows(editing):
    editor = editing(NOTES)
    editor.open("db/near.md", "Typed just now\r\n[[old one]]")
    editor.open("db/old one.md").at("tags").rename("pool")
    assert editor.text("db/near.md") == "Typed just now\r\n[[pool]]"
    editor.open("db/pool.md", "Nothing of the old text.")
    editor.save()
    editor.ask("shutdown")
    latest, first = editor.store.log("db/pool").results
    assert (latest.subject, len(latest.ids)) == ("Move db/old one to db/pool", 3)
    assert first.action == "init"
    assert git(editor.root, "status", "--porcelain") == ""


@pytest.mark.parametrize("then", ["close", "retire"])
def test_a_rename_is_committed_whole_when_a_file_closes_or_before_a_command(editing, then):
    editor = editing(NOTES)
    editor.open("db/old one.md").at("tags").rename("ops/pool")
    assert editor.store.log().total == 1
    editor.save()
    if then == "close":
        editor.close("ops/pool.md")
    else:
        editor.command("retire", uri=editor.uri("ops/pool.md"))
    move = editor.store.log("ops/pool").results[-2]
    assert (move.subject, len(move.ids)) == ("Move db/old one to ops/pool", 3)


@pytest.mark.parametrize(
    ("name", "cause"), [("near", "db/near exists"), ("../up", "cannot be an id"), ("a|b", "'|'")]
)
def test_a_name_that_cannot_be_used_is_refused(editing, name, cause):
    with pytest.raises(Refused, match=cause):
        editing(NOTES).rename(name)


def test_an_editor_that_cannot_move_files_is_told_so_and_has_a_command(editing):
    editor = editing(NOTES, capabilities={})
    with pytest.raises(Refused, match="cannot move a file"):
        editor.rename("pool")
    assert list(editor.at("Limits").here("rename", newName="Caps")) == ["changes"]
    assert editor.command("move", uri=editor.uri("db/old one.md"), name="pool")["id"] == "db/pool"


def test_a_heading(editing):
    editor = editing(NOTES).at("Limits")
    assert editor.here("prepareRename")["placeholder"] == "Limits"
    editor.rename("Hard caps")
    assert "[[#Hard caps]]\n## Hard caps\n" in editor.text("db/old one.md")
    assert "[[old one#Hard caps|it]]" in editor.text("a.md")
    editor.open("db/old one.md").at("Notes").rename("Ideas")
    editor.open("db/old one.md").at("Pool size").rename("Sizing")
    assert editor.text("db/near.md") == (
        "[x](<old one.md#hard-caps>) [[old one]] [second](old%20one.md#notes)\n"
    )
    with pytest.raises(Refused, match="cannot be a heading"):
        editor.open("db/old one.md").at("Ideas").rename("two\nlines")


def test_a_tag(editing):
    editor = editing(NOTES)
    editor.at("db, ops").rename("data")
    assert "tags: data, ops" in editor.text("a.md")
    assert "tags: [data]" in editor.text("db/old one.md")


def moving(editor, old, new):
    files = [{"oldUri": editor.uri(old), "newUri": editor.uri(new)}]
    return editor.ask("workspace/willRenameFiles", files=files)


def test_a_move_in_the_file_tree_mends_the_links(editing):
    editor = editing(NOTES)
    assert moving(editor, "db/old one.md", "../outside.md") is None
    editor.apply(moving(editor, "db", "data/base"))
    editor.move("db", "data/base")
    editor.save()
    assert '["[[data/base/old one]]"]' in editor.text("a.md")
    assert editor.store.check().problems == ()
    editor.ask("shutdown")
    assert editor.store.log().results[0].subject == "Move 2 memories"


def test_an_editor_that_announces_the_move_of_a_rename_gets_no_second_edit(editing):
    editor = editing(NOTES)
    *edits, _ = editor.here("rename", newName="/pool")["documentChanges"]
    assert moving(editor, "db/old one.md", "pool.md")["documentChanges"] == edits
    editor.apply({"documentChanges": edits})
    assert moving(editor, "db/old one.md", "pool.md") is None


@pytest.mark.parametrize(("mark", "newline"), [("\ufeff", "\n"), ("", "\r\n"), ("\ufeff", "\r")])
def test_a_closed_file_is_edited_in_the_right_places_however_it_was_saved(editing, mark, newline):
    text = "[[pool]] 🐛\n\n\u2028[[pool]]\n".replace("\n", newline)
    editor = editing({"pool.md": "$0Text", "a.md": mark + text})
    editor.rename("db")
    assert editor.text("a.md") == text.replace("pool", "db")
