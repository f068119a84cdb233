import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitmem.frontends.agent.connect.jsonc import JsonFile

LAYOUTS = [
    "{}",
    '{"a": 1}',
    '{"a": 1,}',
    '{\n\t"a": [1, 2],\n\t"b": {}\n}\n',
    '\ufeff{\r\n    "a": 1\r\n}\r\n',
    '// top\n{\n  "a": 1 // why\n}\n// bottom',
    '{\n  "a": 1, // why\n  /* "new": 0, */\n}\n',
    "{\n  // nothing yet\n}\n",
    '{"url": "http://x/*y*/", "q": "\\",}", "é": "🐛"}',
    '{ /* , */ "a": 1 /* } */ }',
]


@pytest.mark.parametrize("text", LAYOUTS)
def test_adding_then_removing_gives_the_same_bytes(text):
    file = JsonFile(text)
    before = file.value
    file.append(["new", "list"], {"k": ["v"]})
    assert JsonFile(file.text).value == {**before, "new": {"list": [{"k": ["v"]}]}}
    assert file.text.count("\r\n") in (0, file.text.count("\n"))
    file.remove(["new"])
    assert file.text == text


def test_an_addition_follows_the_files_indent_and_leaves_a_comment_on_its_line():
    file = JsonFile('{\n\t"a": 1 // why\n}\n')
    file.set(["b", "c"], 2)
    assert file.text == '{\n\t"a": 1, // why\n\t"b": {\n\t\t"c": 2\n\t}\n}\n'


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ('{\n  "x": 0,\n  "a": 1\n}', '{\n  "a": 1\n}'),
        ('{\n  // note\n  "x": 0, "a": 1\n}', '{\n  // note\n   "a": 1\n}'),
        ('{"a": 1, // note\n"x": 0}', '{"a": 1 // note\n}'),
    ],
)
def test_removing_keeps_the_neighbours_and_comments(text, left):
    file = JsonFile(text)
    file.remove(["x"])
    assert file.text == left


@pytest.mark.parametrize("text", ["", " \n", "// only this", "\ufeff"])
def test_a_file_with_no_value_is_an_empty_object(text):
    file = JsonFile(text)
    file.set(["a"], 1)
    assert (JsonFile(file.text).value, file.text.startswith(text)) == ({"a": 1}, True)


def test_an_error_names_the_line_counting_comments():
    with pytest.raises(ValueError, match="line 4"):
        JsonFile('/* one\ntwo */\n{"a": 1\n"b": 2}')


TEXTS = st.text('ab/*,"\\]} \n', max_size=5)
VALUES = st.recursive(
    st.none() | st.integers() | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=6,
)


@given(st.dictionaries(TEXTS, VALUES, min_size=1, max_size=4), VALUES, st.sampled_from([None, 2]))
def test_edits_do_what_they_do_to_a_dict(table, value, indent):
    for key in table:
        file = JsonFile(json.dumps(table, indent=indent))
        file.set([key], value)
        assert json.loads(file.text) == {**table, key: value}
        file.remove([key])
        assert json.loads(file.text) == {k: v for k, v in table.items() if k != key}
