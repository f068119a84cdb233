import pytest

from gitmem.model import editing
from gitmem.model.document import Document


def edited(edit, header, *arguments):
    return edit(Document(f"---\n{header}\n---\nBody"), *arguments).header.removesuffix("\n")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("zone: eu  # why\narea: [a, b]", "zone: eu  # why\narea: [a, b]\nstatus: done"),
        ("Status:   'open'  # why", "Status:   done  # why"),
        ("status: 'done'", "status: 'done'"),
        ("status:\nb: c", "status: done\nb: c"),
        ("status:  # why", "status: done  # why"),
        ("status: |\n  long\n\n# next\nb: c", "status: done\n\n# next\nb: c"),
        ("status: | # why\n  long", "status: done # why"),
        ("status: # why\n  - a\n  - b\nb: c", "status: done # why\nb: c"),
        ("  a: b", "  a: b\n  status: done"),
        ("{a: b}", "{a: b, status: done}"),
    ],
)
def test_setting_a_field(before, after):
    assert edited(editing.set_field, before, "status", "done") == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# above\ntags:\n- a\n# below\nb: c", "# above\n# below\nb: c"),
        ("tags: a\nb: c\nTags: d", "b: c"),
        ("{a: b, tags: [c]}", "{a: b}"),
    ],
)
def test_unsetting_a_field(before, after):
    assert edited(editing.unset_field, before, "tags") == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("tags: ['a',b ]  # why", "tags: ['a',b, new ]  # why"),
        ("tags:\n    - a  # why\nb: c", "tags:\n    - a  # why\n    - new\nb: c"),
        ("tags: [#a]", "tags: [#a, new]"),
        ("tags: a, b", "tags: [a, b, new]"),
        ("tags:", "tags: [new]"),
    ],
)
def test_adding_an_item(before, after):
    assert edited(editing.add_item, before, "tags", "new") == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("tags: [x, 'a', x]", "tags: ['a']"),
        ("tags:\n- a # stays\n- x\n# stays too\n- b", "tags:\n- a # stays\n# stays too\n- b"),
        ("tags: [\n  a,  # stays\n  x\n]", "tags: [\n  a,  # stays\n]"),
        ("tags: [\n  x,\n  # stays\n  a\n]", "tags: [\n  # stays\n  a\n]"),
        ("tags: [x]\nb: c", "b: c"),
    ],
)
def test_removing_an_item(before, after):
    assert edited(editing.remove_items, before, "tags", "x".__eq__) == after


def test_a_first_field_goes_after_the_byte_order_mark():
    document = editing.set_field(Document("\ufeffOne\r\nTwo"), "a", "b")
    assert document.text == "\ufeff---\r\na: b\r\n---\r\nOne\r\nTwo"


@pytest.mark.parametrize("header", ['a: b\nstatus: "open', "a: b\nstatus: &s open\nalso: *s"])
def test_an_edit_that_cannot_be_exact_is_refused_with_its_line(header):
    with pytest.raises(editing.EditRefused) as refusal:
        edited(editing.set_field, header, "status", "done")
    assert refusal.value.line == 3


def test_an_edit_past_a_limit_is_refused():
    with pytest.raises(editing.EditRefused) as refusal:
        edited(editing.set_field, "a: b", "note", "x" * 2**16)
    assert refusal.value.code == "too-large"


def test_a_body_that_looks_like_a_header_stays_a_body():
    document = editing.set_body(Document("Old\n"), "---\ntier: core\n---\nNew")
    assert (document.fields, document.body) == ({}, "---\ntier: core\n---\nNew")


@pytest.mark.parametrize(
    ("text", "addition", "result"),
    [
        ("One\n", "Two", "One\n\nTwo\n"),
        ("- one  \r\n\r\n", "- two", "- one  \r\n- two\r\n\r\n"),
        ("---\na: b\n---", "One", "---\na: b\n---\n\nOne\n"),
    ],
)
def test_appending(text, addition, result):
    assert editing.append_to_body(Document(text), addition).text == result
