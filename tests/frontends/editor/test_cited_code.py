"""Source files, and the memories that cite them."""

import pytest
from support import code_repository, git, write

from gitmem import Store

CODE = """\
import time


def retry(call, key):
    for attempt in range(3):
        time.sleep(2 ** attempt)
        call(key)


def other():
    return 1
"""


@pytest.fixture
def editor(tmp_path, start):
    project = code_repository(tmp_path / "shop")
    write(project, {"src/pay.py": CODE})
    git(project, "add", ".")
    git(project, "commit", "-qm", "Pay")
    editor = start(project)
    editor.store = Store.init(project / ".gitmem")
    editor.store.add("Retries reuse the key", cite=f"{project}/src/pay.py#L4-L7")
    return editor.open("src/pay.py")


MEMORY = ".gitmem/fact/retries-reuse-the-key.md"


def lenses(editor):
    found = editor.here("codeLens")
    return [(one["range"]["start"]["line"] + 1, one["command"]["title"]) for one in found]


def test_cited_lines_show_their_memories_wherever_the_buffer_has_them(editor):
    assert "**Retries reuse the key**" in editor.at("sleep").hover()
    assert editor.at("other").hover() is None
    assert lenses(editor) == [(4, "Memory: Retries reuse the key")]
    editor.open("src/pay.py", "# New\n# lines\n" + CODE.replace("2 ** attempt", "2**attempt"))
    assert lenses(editor) == [(6, "Memory: Retries reuse the key")]
    assert editor.diagnostics() == []
    editor.run(editor.here("codeLens")[0]["command"])
    assert editor.shown == MEMORY
    editor.store.retire("retries-reuse-the-key", reason="No more")
    assert lenses(editor) == []


def test_goto_works_both_ways(editor):
    (there,) = editor.at("sleep").definition()
    assert there.startswith(MEMORY) and "src/pay.py#L4-L7" in there.partition("«")[2]
    editor.open("src/pay.py", "# New\n" + CODE)
    (back,) = editor.open(MEMORY).at("src/pay").here("definition")
    assert (editor.path(back["uri"]), back["range"]["start"]["line"]) == ("src/pay.py", 4)
    assert "fresh" in editor.hover() and "```py\ndef retry" in editor.hover()
    editor.tell("workspace/didChangeConfiguration", settings={"gotoFromCode": False})
    assert editor.open("src/pay.py").at("sleep").definition() == []


def test_an_edit_that_makes_a_memory_stale_gets_a_hint_and_can_be_accepted(editor):
    editor.open("src/pay.py", CODE.replace("call(key)", "call($0new_key())"))
    (hint,) = editor.diagnostics()
    assert (hint["severity"], editor.marked(hint["range"])) == (4, "«def retry(call, key):»")
    assert hint["message"].startswith("This edit makes a memory stale: “Retries reuse the key”")
    accept = "Accept fact/retries-reuse-the-key: it still holds"
    assert accept not in editor.actions()
    editor.save()
    assert "has changed" in editor.hover()
    editor.act(accept)
    assert editor.open("src/pay.py").diagnostics() == [] and editor.store.verify().ok


def test_a_memory_about_the_selection(editor):
    selected = CODE.replace("def other", "$0def other") + "$1"
    title = "Save a memory about the selection"
    assert editor.open("src/pay.py", "\n" + selected).act(title)["error"]["code"] == "unsaved"
    made = editor.open("src/pay.py", selected).act(title, text="Other is always one")
    (source,) = editor.store.show(made["id"]).sources
    assert (source.resource, source.state) == ("src/pay.py#L10-L11", "fresh")
    editor.act(title)
    assert editor.shown == ".gitmem/fact/about-pay-py-lines-10-to-11.md"


def test_the_personal_store_takes_the_project_from_the_file(tmp_path, start):
    project, store = code_repository(tmp_path / "shop"), Store.init(personal=True)
    editor = start(project).open("src/app.py", "$0" + (project / "src/app.py").read_text() + "$1")
    made = editor.act("Save a memory about the selection", text="It prints its folder")
    assert store.show(made["id"]).scope == "shop"
    assert "It prints its folder" in editor.hover()


def test_accepting_covers_only_the_code_that_was_there_when_it_was_offered(editor):
    project = editor.store.path.parent
    editor.open("src/pay.py", CODE.replace("call(key)", "call($0None)")).save()
    offered = editor.actions()
    write(project, {"src/pay.py": CODE.replace("call(key)", "call(0)")})
    error = editor.run(offered["Accept fact/retries-reuse-the-key: it still holds"]["command"])
    assert error["error"]["code"] == "code-changed" and "+        call(0)" in error["error"]["hint"]


def test_a_hover_gives_the_version_that_holds_on_this_branch(editor):
    project = editor.store.path.parent
    git(project, "checkout", "-qb", "fresh-keys")
    write(project, {"src/pay.py": CODE.replace("call(key)", "call(None)")})
    git(project, "commit", "-qam", "No key")
    cite = f"{project}/src/pay.py#L4-L7"
    editor.store.edit("retries-reuse-the-key", body="Retries send no key", cite=cite)
    git(project, "checkout", "-q", "main")
    hover = editor.open("src/pay.py").at("sleep").hover()
    assert "Retries reuse the key" in hover and "Another branch differs" in hover
    assert "no key" not in hover and editor.diagnostics() == []
