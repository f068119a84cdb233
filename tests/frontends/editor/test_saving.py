from frontends.editor.editor import until
from support import git, write

NOTES = {"a.md": "$0One", "b.md": "Two"}


def uncommitted(editor):
    return git(editor.root, "status", "--porcelain").split()[1::2]


def test_a_save_is_committed_after_the_quiet_time_and_nothing_else_is(editing):
    editor = editing(NOTES, commitDelay=0.05)
    write(editor.root, {"b.md": "Another program's edit"})
    editor.open("a.md", "One more").save()
    until(lambda: editor.store.log("a").total == 2)
    entry = editor.store.log("a").results[0]
    assert (entry.actor, entry.origin) == ("human:Ada Tester", "editor")
    assert uncommitted(editor) == ["b.md"]


def test_a_save_waits_until_the_file_closes(editing):
    editor = editing(NOTES)
    editor.open("a.md", "One more").open("b.md", "Two more").save()
    assert uncommitted(editor) == ["a.md", "b.md"]
    editor.open("a.md", "Never saved").close("a.md")
    assert uncommitted(editor) == ["b.md"]
    assert git(editor.root, "show", "HEAD:a.md") == "One more"


def test_a_code_action_commits_with_a_reason(editing):
    editor = editing(NOTES, autoCommit=False)
    assert "Commit the saved edits" not in editor.actions()
    editor.open("a.md", "One more").save()
    editor.act("Commit the saved edits", reason="It was one short")
    assert editor.store.log("a").results[0].reason == "It was one short"


def test_never_while_the_header_is_broken_or_a_secret_is_there(editing):
    editor = editing(NOTES)
    editor.open("a.md", '---\ntitle: "open\n---\n').open("b.md", "ghp_" + "a1" * 18).save()
    assert not editor.command("commit", uri=editor.uri("a.md"))["changed"]
    editor.close("a.md")
    editor.close("b.md")
    assert uncommitted(editor) == ["a.md", "b.md"]
    assert "its header is broken at line 2" in editor.messages[-2]
    assert "a GitHub token" in editor.messages[-1]
    editor.open("a.md", '---\ntitle: "closed"\n---\n').save()
    editor.close("a.md")
    assert uncommitted(editor) == ["b.md"]


def test_not_if_the_setting_or_the_store_says_no(editing):
    editor = editing(NOTES)
    editor.tell("workspace/didChangeConfiguration", settings={"gitmem": {"autoCommit": False}})
    editor.open("a.md", "One more").save()
    editor.close("a.md")
    assert uncommitted(editor) == ["a.md"]
    editor.store.config("commit", "manual")
    editor.tell(
        "workspace/didChangeConfiguration", settings={"autoCommit": True, "commitDelay": "x"}
    )
    assert "Commit the saved edits" not in editor.open("a.md").actions()
    editor.ask("shutdown")
    assert "a.md" in uncommitted(editor)
    assert editor.messages == ["gitmem: The setting commitDelay must be a number."]


def test_a_file_deleted_in_the_tree_is_committed_too(editing):
    editor = editing(NOTES)
    (editor.root / "b.md").unlink()
    editor.tell("workspace/didDeleteFiles", files=[{"uri": editor.uri("b.md")}])
    editor.ask("shutdown")
    assert editor.store.log().results[0].subject == "Delete b by hand"


def test_a_merge_under_way_is_named_and_nothing_is_lost(editing):
    editor = editing(NOTES)
    write(editor.root, {".git/MERGE_HEAD": git(editor.root, "rev-parse", "HEAD")})
    editor.open("a.md", "One more").save()
    editor.close("a.md")
    assert "a merge is under way" in editor.messages[-1]
    (editor.root / ".git/MERGE_HEAD").unlink()
    editor.ask("shutdown")
    assert uncommitted(editor) == []
