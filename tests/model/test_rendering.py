import yaml
from hypothesis import given
from hypothesis import strategies as st

from gitmem.model.document import Document
from gitmem.model.editing import add_item, set_field
from gitmem.model.rendering import render_header

PIECES = [
    *("no", "null", "~", "1.10", "0123", "1e3", "0x1f", "1:30", "2031-04-05", "=", "<<", "---"),
    *(": ", " #", "#", ",", "[", "]", "[[a]]", "{", "}", "'", '"', "\\", "&", "*", "!", "|", "-"),
    *("a", " ", "\n", "\t", "\x85", "\xa0", "\u2028", "\ufeff", "🐛", "\U0010fffc", "tags: "),
]
texts = st.text() | st.lists(st.sampled_from(PIECES), max_size=6).map("".join)
keys = st.sampled_from(["title", "tags", "note", "by", "no", "two words", "a: b", "#"])
values = st.recursive(
    texts, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner), max_leaves=5
)


def test_only_what_needs_quotes_gets_them():
    fields = {"title": "Cache: drop #2", "tags": ["ci", "no", "1.10"], "importance": "8"}
    assert render_header(fields) == (
        '---\ntitle: "Cache: drop #2"\ntags: [ci, "no", "1.10"]\nimportance: 8\n---\n'
    )


def test_a_list_in_a_list_is_not_taken_for_a_wikilink():
    assert Document(render_header({"rows": [["a"]]})).fields == {"rows": [["a"]]}


@given(st.dictionaries(keys, values, max_size=3))
def test_any_header_reads_back_the_same(fields):
    assert Document(render_header(fields)).fields == fields


@given(texts, st.lists(texts, max_size=3))
def test_other_yaml_readers_see_the_same_title_and_tags(title, tags):
    fields = {"title": title, "tags": tags}
    assert yaml.safe_load(Document(render_header(fields)).header) == fields


@given(st.sampled_from(["tags: [a]", "tags:\n- a", "{tags: [a]}"]), texts, texts)
def test_other_yaml_readers_see_an_edited_title_and_tags(header, title, tag):
    document = set_field(Document(f"---\n{header}\n---\n"), "title", title)
    document = add_item(document, "tags", tag)
    assert yaml.safe_load(document.header) == {"title": title, "tags": ["a", tag]}
