"""One memory's two versions. `|` stands for a line end."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import LONG, shared

from gitmem.model import editing
from gitmem.model.document import Document
from gitmem.model.line_merge import merge_lines
from gitmem.model.merging import CONFLICTS_KEY, conflicts_in, merge_memory
from gitmem.sharing.file_merge import merge_file


def merged(*sides):
    return merge_memory(*(side.replace("|", "\n") + "\n" for side in sides))


def headed(*headers):
    return merged(*(f"---|{header}|---|Text" for header in headers))


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "expected"),
    [
        ("a|b", "A|b", "a|B", "A|B"),
        ("a", "a||ours", "a||theirs", "a||theirs||ours"),
        ("- a", "- a|- ours", "- a|- theirs", "- a|- theirs|- ours"),
        ("a|b|c|d", "c|d", "a|d", "d"),
        ("a|b", "A|b|c", "A|b", "A|b|c"),
        ("a", "a|same", "a|same|more", "a|same|more"),
        ("a", "a||## Log||ours", "a||## Log||theirs", "a||## Log||theirs||ours"),
        ("a", "a|```|x|```", "a|```|y|```", "a|```|y|```|```|x|```"),
        ("a|b|c", "A|B|c", "a|B|C", "A|B|C"),
        ("a|b", "new|a|b", "A|b", "new|A|b"),
        ("a |b |c", "a|b|c", "A |b |c", "A |b|c"),
    ],
)
def test_changes_to_different_lines_are_no_conflict(base, ours, theirs, expected):
    assert merged(base, ours, theirs) == (expected.replace("|", "\n") + "\n", [])


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "expected"),
    [
        ("a||b||c", "a||ours||c", "a||theirs||c", "a||theirs||ours||c"),
        ("- a|- b", "- a|- ours", "- a|- theirs", "- a|- theirs|- ours"),
        ("a||b||c", "a||c", "a||edited||c", "a||edited||c"),
    ],
)
def test_both_texts_of_one_line_are_kept_and_noted(base, ours, theirs, expected):
    result = merged(base, ours, theirs)
    document = Document(result.text)
    assert document.body == expected.replace("|", "\n")
    assert conflicts_in(document.fields) == result.conflicts != []


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "expected"),
    [
        ("tags: [x]", "tags: [x, b]", "tags: [x, a]", "tags: [x, a, b]"),
        ("tags: [x, w]", "tags: [w]", "tags: [x, w, a]", "tags: [w, a]"),
        ("tags: [x, w]", "tags: [w]", "tags: [x]", ""),
        ("tags: x, w", "Tags: '#x, b'", "tags: [x, w, B]", "tags: [x, B]"),
        ("tags: [x]|k: 1", "k: 1", "tags: [x, a]|k: 1", "tags: [a]|k: 1"),
        ("l:|- x", "l:|- x|- b", "l:|- x  # why|- a", "l:|- x  # why|- a|- b"),
        ("k: 1", "k: 1|up: '[[b]]'", "k: 1|up: '[[a]]'", 'k: 1|up: ["[[a]]", "[[b]]"]'),
        ("a: 1|b: 1", "a: '2'  # why|b: 1", "a: 1|b: null", "a: '2'  # why|b: null"),
        ("a: 1|b: 1", "b: 1", "a: 1|b: 2", "b: 2"),
        ("a: 1", "# Ours|a: 1", "a: 2", "a: 2|# Ours"),
        ("m: {a: 1, b: 1}", "m: {a: 2, b: 1}", "m: {a: 1, b: 2}", "m: {a: 2, b: 2}"),
        ("a: 1", "{a: 1, b: 2}", "  a: 3", "a: 3|b: 2"),
        ("a: &x 1|b: *x", "a: &x 1|b: *x|c: *x", "b: 2", "b: 2|c: 1"),
        ("a:|b: 1", "a:|b: 2", "a: >|  long|b: 1", "a: >|  long|b: 2"),
        (
            "generated: {by: a, at: 2026-01-01}",
            "generated: {by: b, at: 2026-03-01}",
            "generated: {by: c, at: 2026-02-01}",
            "generated: {by: b, at: 2026-03-01}",
        ),
        (
            "sources: [{resource: f, pin: 1}]",
            "sources: [{resource: f, pin: 2}, g]",
            "sources: [{resource: f, pin: 3}]",
            "sources: [{resource: f, pin: 3}, g]",
        ),
    ],
)
def test_headers_merge_key_by_key_and_lists_as_sets(base, ours, theirs, expected):
    result = headed(base, ours, theirs)
    assert Document(result.text).header.strip("\n") == expected.replace("|", "\n")
    assert result.conflicts == []


@pytest.mark.parametrize(
    ("ours", "theirs", "taken", "noted"),
    [
        ("k: ours", "k: theirs", "theirs", "the other value was ours"),
        ("k: ours", "j: 1", "ours", "removed on one side"),
        ("k: [a, b]", "k: {a: b}", ["a", "b"], None),
    ],
)
def test_a_value_that_both_changed_is_never_dropped(ours, theirs, taken, noted):
    fields = Document(headed("k: old", ours, theirs).text).fields
    if noted:
        assert fields["k"] == taken
        assert noted in fields[CONFLICTS_KEY][0]["k"]
    else:
        assert fields["k"] == [{"a": "b"}, *taken]


def test_both_reasons_for_retiring_are_kept():
    text = headed("k: 1", "retired: {by: a, reason: Old}", "retired: {by: b, reason: Wrong}").text
    assert Document(text).fields["retired"] == {"by": "b", "reason": "Wrong"}
    assert "{by: a, reason: Old}" in text


@pytest.mark.parametrize("resaved", [1, 2])
def test_a_side_that_was_saved_with_a_mark_and_crlf_merges_the_same(resaved):
    sides = [f"---\ntags: [{t}]\n---\n\n{b}\n" for t, b in ["x1", ("x, a", "1\n2"), ("x, b", "1")]]
    plain = merge_memory(*sides).text
    sides[resaved] = "\ufeff" + sides[resaved].replace("\n", "\r\n")
    assert merge_memory(*sides) == ("\ufeff" + plain.replace("\n", "\r\n"), [])


def test_on_real_notes_a_merge_is_the_two_edits_in_turn():
    def ours(note):
        return editing.append_to_body(editing.add_item(note, "tags", "ours"), "Appended.")

    def theirs(note):
        note = editing.add_item(note, "tags", "theirs")
        return editing.set_field(editing.set_body(note, f"First.\n\n{note.body}"), "tier", "core")

    notes = (Document(path.read_bytes().decode()) for path in shared("data/notes").rglob("*.md"))
    sound = [note for note in notes if note.body and not note.error]
    assert len(sound) > 1000
    for note in sorted(sound, key=lambda note: note.text)[:: 1 if LONG else 10]:
        result = merge_memory(note.text, ours(note).text, theirs(note).text)
        assert result == (ours(theirs(note)).text, []), note.text


def test_a_broken_header_merges_by_line():
    result = merged('---|t: "open|---|a|b', '---|t: "open|---|A|b', '---|t: "open|---|a|B')
    assert result == ('---\nt: "open\n---\nA\nB\n', [])


def test_settings_merge_key_by_key():
    base = b'format = 1\nignore = ["a"]\n'
    ours = b'format = 1\nignore = ["a", "b"]\ncommit_prefix = "o"\n[projects.p]\nroots = ["1"]\n'
    theirs = b'format = 1 # Kept\nignore = ["c"]\ncommit_prefix = "t"\n[projects.q]\nroots = []\n'
    text, conflicts = merge_file("gitmem.toml", base, ours, theirs)
    for part in ("# Kept", 'ignore = ["c", "b"]', 'prefix = "t"', "[projects.p]", "[projects.q]"):
        assert part in text
    assert conflicts == ["commit_prefix: changed on both sides; the other value was 'o'"]
    assert conflicts[0] in text


LINES = st.lists(
    st.sampled_from(["", "", "a", "b", "c", "- d", "```", "# H", "a b c", "a b"]), max_size=8
)


@given(LINES, LINES, LINES, st.data())
def test_a_new_line_survives_once_whatever_surrounds_it(base, ours, theirs, data):
    for side, line in ((ours, "ours"), (theirs, "theirs")):
        side.insert(data.draw(st.integers(0, len(side))), line)
    lines = merge_lines(base, ours, theirs).lines
    words = " ".join(lines).split()
    assert (words.count("ours"), words.count("theirs")) == (1, 1)
    assert merge_lines(base, ours, base) == merge_lines(base, base, ours) == (ours, [])


PIECES = ["---", "---", "", "a: 1", "a: [x]", "a:", "  - y", "b: {c: d}", "# c", "tags: p, q", "T"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=7).map("\n".join)


@given(st.tuples(TEXTS, TEXTS, TEXTS), st.sampled_from(["", "---\n"]))
def test_sound_memories_give_a_sound_one(texts, opening):
    sides = [opening + text + "\n---" * bool(opening) for text in texts]
    result = merge_memory(*sides)
    assert not Document(result.text).error or any(Document(side).error for side in sides)
