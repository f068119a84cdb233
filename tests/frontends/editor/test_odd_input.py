"""Whatever is typed, the server has the editor's text, answers, and points inside that text."""

import shutil
import threading

import pytest
from frontends.editor.editor import CAPABLE, Refused, lines_of, position
from hypothesis import given, settings
from hypothesis import strategies as st
from support import write

from gitmem.store.editor import open_store

CODECS = {"utf-8": "utf-8", "utf-16": "utf-16-le", "utf-32": "utf-32-le"}
ODD = ["a", " ", "é", "語", "🐛", "\n", "\r\n", "\r", "\u2028", "\u2029", "\f", "\x85", "\ufeff"]
MARKUP = [
    *("---\n", "title: ", "tags: [", "supersedes: ", "sources: ", '"', "'", "- ", "# ", "## T\n"),
    *(
        "[[",
        "]]",
        "pool",
        "[[pool]]",
        "[[pool#T]]",
        "#",
        "^b",
        "|",
        "](",
        ")",
        "[x]: ",
        "`",
        "```\n",
    ),
    *("\0", "\\", "%", "../", "/", "<a id='x'>", "==\n", "{#i}"),
]
FEATURES = [
    *("hover", "documentLink", "documentSymbol", "foldingRange", "completion"),
    *("codeLens", "inlayHint", "prepareRename"),
]


def texts(pieces, most=12):
    return st.lists(st.sampled_from(pieces), max_size=most).map("".join)


@pytest.mark.parametrize("encoding", CODECS)
def test_random_edits_leave_the_text_that_the_client_has(tmp_path, start, encoding):
    editor = start(tmp_path, capabilities={"general": {"positionEncodings": [encoding]}})
    assert editor.offers["positionEncoding"] == encoding
    edit = st.tuples(st.integers(0, 40), st.integers(0, 8), texts(ODD, 5))

    @settings(max_examples=60)
    @given(texts(ODD, 25), st.lists(st.lists(edit, max_size=3), max_size=4))
    def check(text, batches):
        editor.open("a.md", text)
        for batch in batches:
            changes = []
            for first, length, typed in batch:
                ends = (min(at, len(text)) for at in (first, first + length))
                # No position lies between the halves of a CRLF.
                a, b = (at - (text[max(at - 1, 0) : at + 1] == "\r\n" and at > 0) for at in ends)
                span = {"start": position(text, a, CODECS[encoding])}
                span["end"] = position(text, b, CODECS[encoding])
                changes.append({"range": span, "text": typed})
                text = text[:a] + typed + text[b:]
            document = {"uri": editor.uri("a.md"), "version": 2}
            editor.tell("textDocument/didChange", textDocument=document, contentChanges=changes)
        assert editor.server.stores.buffers.text_of(str(tmp_path / "a.md")) == text

    check()


def ranges_in(answer):
    if isinstance(answer, dict) and "start" in answer:
        yield answer
    elif isinstance(answer, dict | list):
        for part in answer.values() if isinstance(answer, dict) else answer:
            yield from ranges_in(part)


def test_half_typed_text_gets_answers_that_lie_within_it(editing):
    editor = editing({"pool.md": "## T", "a.md": ""})

    @settings(max_examples=40)
    @given(st.sampled_from(["", "---\n"]), texts(ODD + 2 * MARKUP), texts(ODD + 2 * MARKUP))
    def check(head, before, after):
        editor.open("a.md", f"{head}{before}$0{after}")
        lines = [line.rstrip("\r\n") for line in lines_of(editor.text("a.md"))]
        answers = [editor.here(feature) for feature in FEATURES]
        for found in ranges_in([answers, editor.actions()]):
            start, end = (tuple(found[key].values()) for key in ("start", "end"))
            assert start <= end and end[1] <= len(lines[end[0]].encode("utf-16-le")) // 2
        editor.definition()
        editor.references()
        try:
            editor.here("rename", newName="new")
        except Refused as refusal:
            assert "cannot be" in str(refusal)

    check()
    assert editor.messages == []


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 14), ("utf-16", 8), ("utf-32", 6)])
def test_positions_are_in_the_agreed_encoding(editing, encoding, column):
    capabilities = CAPABLE | {"general": {"positionEncodings": ["utf-7", encoding]}}
    editor = editing(
        {"a.md": "\ufeffx\r\n🐛🐛\u2028 [[pool]]", "pool.md": ""}, capabilities=capabilities
    )
    (found,) = editor.open("pool.md").here("references", context={"includeDeclaration": False})
    assert found["range"]["start"] == {"line": 1, "character": column}


def test_huge_lines_and_odd_documents(editing):
    editor = editing({"pool.md": "# The pool"})
    assert "The pool" in editor.open("a.md", "🐛é [[pool]]" * 5000 + "[[po$0ol]]").hover()
    assert len(editor.here("documentLink")) == 5001
    assert editor.open("a.md", "[" * 1_100_000).diagnostics()[0]["code"] == "too-large"
    assert editor.hover() is None
    assert editor.open("a.md", "[[po$0" + " word" * 100_000).labels() == ["The pool"]
    editor.open("a.md", "[[pool]]")
    beyond = {"line": 99, "character": 2**31 - 1}
    assert editor.here("hover", position=beyond) is None
    change = {"textDocument": {"uri": editor.uri("a.md"), "version": 99}}
    editor.tell("textDocument/didChange", contentChanges=[{"text": "[[pool]] \ud83d"}], **change)
    assert (
        "The pool"
        in editor.here("hover", position={"line": 0, "character": 3})["contents"]["value"]
    )
    for uri in (
        "untitled:Untitled-1",
        "file:///no/such/file.md",
        "file:///a%00b.md",
        editor.uri(""),
    ):
        asked = {"textDocument": {"uri": uri}, "position": beyond}
        assert editor.ask("textDocument/hover", **asked) is None


def test_while_a_store_is_first_read_the_answers_are_already_right(
    tmp_path, editing, start, monkeypatch
):
    files = {f"filler/{number}.md": "Nothing." for number in range(20)} | {
        "a.md": "[[Big pool]] [[setup]] [[gone]] [[old one]]",
        "db/pool.md": "---\naliases: [Big pool]\n---\nText.",
        "b.md": "---\nsupersedes: [[pool]]\n---\n[x](old%20one.md)",
        "old one.md": "",
        "gone.md": "",
        "api/setup.md": "",
        "web/setup.md": "",
    }
    first = editing(files)
    first.store.rm("gone")
    write(first.root, {"old one.md": "By hand."})

    def answers(editor):
        editor.open("a.md")
        hovers = [editor.at(name).hover() for name in ("Big", "setup", "old")]
        return hovers, editor.here("codeLens"), [one["message"] for one in editor.diagnostics()]

    expected = answers(first)
    first.quit()
    shutil.rmtree(first.root / ".git/gitmem/cache")
    release = threading.Event()
    advance = open_store.OpenStore._advance

    def slowly(self, *progress):
        advance(self, *progress)
        release.wait()

    monkeypatch.setattr(open_store, "_FILES_WORTH_A_BAR", 10)
    monkeypatch.setattr(open_store.OpenStore, "_advance", slowly)
    second = start(first.root)
    try:
        assert answers(second) == expected
    finally:
        release.set()
    assert second.open("a.md", "[[filler/1$0").labels()[0] == "1"
    steps = [one["value"]["kind"] for one in second.told("$/progress")]
    assert (steps[0], steps[-1]) == ("begin", "end")
