"""`[[name]]` outside the store, and which store a file leads to."""

import pytest
from frontends.editor.editor import make_store
from support import code_repository, write

from gitmem import Store


@pytest.fixture
def project(tmp_path, start):
    folder = code_repository(tmp_path / "my shop #1 é")
    editor = start(folder)
    editor.store, _ = make_store(
        folder / ".gitmem", {"pool.md": "# The pool", "0.md": "", "bin.md": ""}
    )
    return editor


def each(texts):
    return [(path, text) for path in texts for text in texts[path]]


def test_a_name_counts_in_comments_and_documents_and_never_in_code(project):
    prose = {
        "a.py": ["x = 1  # see [[po$0ol]]", 'def f():\n    """Uses [[po$0ol]]."""'],
        "a.rs": ["/* one\r\n two [[po$0ol]] */", "/// [[po$0ol#The pool|it]]"],
        "a.sh": ["# [[po$0ol]]"],
        "README.md": ["See [[po$0ol]]."],
        "notes.txt": ["池[[po$0ol]]"],
        "NOTES": ["[[The po$0ol]]"],
    }
    code = {
        "a.py": ["a[[$00]]", "# a[[$00]]", "x = [[po$0ol]]", "x = '# [[po$0ol]]'", "# [[no$0pe]]"],
        "Cargo.toml": ["[[b$0in]]"],
        "a.sh": ["if [[ po$0ol ]]; then :; fi"],
        "README.md": ["`[[po$0ol]]`", "```\n[[po$0ol]]\n```"],
    }
    for path, text in each(prose):
        assert "**The pool**" in project.open(path, text).hover(), text
        assert project.definition()[0].startswith(".gitmem/pool.md"), text
    for path, text in each(code):
        assert (project.open(path, text).hover(), project.definition()) == (None, []), text
        assert project.here("prepareRename") is None and project.here("documentLink") == []
    assert project.open("README.md", "---\nimportance: x\n---\n[[nope]]").diagnostics() == []


def test_a_name_completes_in_a_comment_and_survives_a_move(project):
    assert project.open("a.py", "# [[po$0").complete("The pool") == "# [[pool]]"
    assert project.open("a.py", "x = [[po$0").labels() == []
    project.store.mv("pool", "db/connections")
    assert "db/connections" in project.open("a.py", "# [[po$0ol]]").hover()


def test_the_projects_store_comes_before_the_personal_one(project):
    personal = Store.init(personal=True)
    write(personal.path, {"pool.md": "# A swimming pool", "tabs.md": "# I like tabs"})
    project.open("a.py", "# [[pool]] [[tabs]]")
    assert len(project.at("pool").definition()) == 1 and "swimming" not in project.hover()
    assert "I like tabs" in project.at("tabs").hover()
    assert project.open(".gitmem/a.md", "[[tabs]]").findings() == [("broken-link", "[[«tabs»]]")]


def test_each_workspace_folder_has_its_own_store(tmp_path, start):
    for name in ("one", "two"):
        make_store(tmp_path / name / ".gitmem", {"pool.md": f"# Pool {name}", f"{name}.md": ""})
    editor = start(tmp_path, folders=[tmp_path / "one"])
    assert [one["name"] for one in editor.ask("workspace/symbol", query="pool")] == ["Pool one"]
    assert "Pool one" in editor.open("loose.txt", "[[po$0ol]]").hover()
    event = {"added": [{"uri": editor.uri("two"), "name": "two"}], "removed": []}
    editor.tell("workspace/didChangeWorkspaceFolders", event=event)
    assert len(editor.ask("workspace/symbol", query="pool")) == 2
    assert "Pool two" in editor.open("two/a.txt", "[[po$0ol]] [[one]]").hover()
    assert editor.at("one").hover() is None


def test_with_no_store_it_is_quiet_until_there_is_one(tmp_path, home, start):
    editor = start(tmp_path).open("notes/a.md", "[[po$0ol]]")
    assert (editor.hover(), editor.labels(), editor.actions(), editor.diagnostics()) == (
        None,
        [],
        {},
        [],
    )
    assert editor.messages == [] and [one.name for one in home.iterdir()] == [".gitconfig"]
    make_store(tmp_path / "notes", {"pool.md": "# The pool"})
    assert "The pool" in editor.hover()


def test_a_store_that_cannot_be_read_is_named_once(editing):
    editor = editing({"a.md": "[[$0a]]"})
    write(editor.root, {"gitmem.toml": "format = 1\nignore = ["})
    assert [editor.hover(), editor.hover()] == [None, None]
    assert len(editor.messages) == 1 and "not valid TOML" in editor.messages[0]
    write(editor.root, {"gitmem.toml": 'format = 1\nignore = ["templates"]'})
    assert editor.hover()
    assert editor.open("templates/new.md", "[[nope]]").diagnostics() == []


def test_answers_keep_the_editors_spelling_of_a_linked_folder(tmp_path, start):
    make_store(tmp_path / "real", {"a.md": "[[b]]", "b.md": ""})
    (tmp_path / "link").symlink_to(tmp_path / "real")
    assert start(tmp_path / "link").open("a.md").definition() == ["b.md: «»"]
