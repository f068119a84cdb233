import shutil

from frontends.editor.editor import until
from support import git, shared, write

from gitmem import Store

NOTES = """
=== pool.md
## Limits
=== api/setup.md
=== web/setup.md
=== a.md
$0[[pool]]
"""


def test_a_buffer_gets_what_check_says_once_it_is_saved(editing):
    editor = editing(NOTES)
    token = "ghp_" + "a1" * 18
    text = (
        f"---\nimportance: high\n---\n🐛🐛 [[nope]] [[setup]]\n[[pool#Nope]] ![[x.png]]\n{token}\n"
    )
    assert editor.open("a.md", text).findings() == [
        ("bad-value", "«importance: high»"),
        ("secret", f"«{token}»"),
        ("broken-link", "🐛🐛 [[«nope»]] [[setup]]"),
        ("ambiguous-link", "🐛🐛 [[nope]] [[«setup»]]"),
        ("broken-link", "[[«pool#Nope»]] ![[x.png]]"),
    ]
    shown = editor.diagnostics()
    assert shown[2]["range"]["start"]["character"] == 7
    editor.save()
    assert {(one["range"]["start"]["line"] + 1, one["code"], one["message"]) for one in shown} == {
        (one.line, one.code, one.message) for one in editor.store.check().problems
    }


def test_a_broken_header_and_a_cycle(editing):
    editor = editing(NOTES)
    assert editor.open("a.md", '---\ntitle: "open\n---\n').findings() == [
        ("frontmatter", '«title: "open»')
    ]
    assert editor.diagnostics()[0]["severity"] == 1
    editor.open("pool.md", "---\nsupersedes: [[a]]\n---\n")
    assert (
        "cycle"
        in editor.open("a.md", "---\nsupersedes: [[pool]]\n---\n").diagnostics()[0]["message"]
    )


def test_they_follow_the_command_line_and_git(editing):
    editor = editing(NOTES)
    assert editor.diagnostics() == []

    def eventually(message):
        until(lambda: [one["message"] for one in editor.diagnostics()] == message)

    editor.store.retire("pool", reason="Too small", actor="human:Bo")
    eventually(["pool is retired by human:Bo (Too small)"])
    assert editor.diagnostics()[0]["tags"] == [2]
    editor.store.rm("pool")
    eventually(["[[pool]] names pool, which was deleted"])
    git(editor.root, "reset", "-q", "--hard", "HEAD~2")
    eventually([])


def test_a_link_has_one_and_the_link_that_supersedes_has_none(editing):
    editor = editing(NOTES)
    editor.open("a.md", "---\nsupersedes: [[pool]]\n---\n[[pool#Nope]]\n[[pool]]")
    assert editor.findings() == [
        ("broken-link", "[[«pool#Nope»]]"),
        ("inactive-link", "[[«pool»]]"),
    ]


def test_typing_in_one_buffer_mends_another_and_closing_clears(editing):
    editor = editing(NOTES)
    assert editor.open("a.md", "[[pool#New]]").findings()
    editor.open("pool.md", "## New")
    until(lambda: editor.published("a.md")["diagnostics"] == [])
    editor.close("pool.md")
    until(lambda: editor.published("a.md")["diagnostics"])
    editor.close("a.md")
    until(lambda: editor.published("a.md")["diagnostics"] == [])


def test_closed_files_are_checked_if_that_is_asked_for(editing):
    editor = editing(NOTES, checkWholeStore=True)
    write(editor.root, {"web/setup.md": "[[nope]]"})
    assert (
        until(lambda: editor.published("web/setup.md"))["diagnostics"][0]["code"] == "broken-link"
    )


def test_a_file_that_is_not_utf8_is_named_though_the_editor_reads_it(editing):
    editor = editing(NOTES)
    write(editor.root, {"old.md": b"caf\xe9"})
    assert editor.open("old.md", "café").findings() == [("encoding", "«café»")]


def test_on_real_notes_they_are_what_check_says(tmp_path, start):
    store = Store.init(shutil.copytree(shared("data/notes/foam-docs"), tmp_path / "notes"))
    expected = {(one.path, one.line, one.message) for one in store.check().problems}
    editor = start(store.path, checkWholeStore=True)

    def shown():
        return {
            (editor.path(file["uri"]), one["range"]["start"]["line"] + 1, one["message"])
            for file in editor.told("textDocument/publishDiagnostics")
            for one in file["diagnostics"]
        }

    until(lambda: len(shown()) >= len(expected) > 10)
    assert shown() == expected
