"""Files are put together from known parts, so each test knows which bytes must stay."""

from typing import NamedTuple

from hypothesis import given
from hypothesis import strategies as st

from gitmem.model import editing
from gitmem.model.document import Document

SCALARS = [
    *(" plain", "   é🐛 wide", " 'it''s'", ' "a\\n: #"', "", " ~", " 0123", " [[a link]]"),
    *(" two\n  lines", "\n  below", " |\n  one\n  # two", " >-\n  folded\n\n  text", " |"),
    *(" !!str tagged", " {a: b, c: [d]}", "\n  a: b\n  c:", " [[a]], [[b]]"),
    *(' "\ufeff"', " 'a\u2028  b'", " |\n  spaces  "),
]
LISTS = [
    *(" [a, b]", " [ 'a',\"b\" , ]", " [\n  a,\n  b\n ]", "\n- a\n- b", "\n  - a # one\n  - 'b'"),
    *(" # two\n    - a\n\n    # three\n    -   b", "\n  -\n    a\n  - b", "\n- a\n- >-\n  b"),
]
BODIES = ["Text", "# é\n\n---\n\nkey: value", "    code\n- item"]


class File(NamedTuple):
    """`entry` is the lines of the key `it`."""

    before: str
    entry: str
    after: str
    body: str
    end: str

    @property
    def document(self):
        document = Document("".join(self))
        assert document.error is None
        return document

    def between(self, document):
        """What stands in the entry's place, given that all else is unchanged."""
        rest = self.after + self.body + self.end
        assert document.text.startswith(self.before)
        assert document.text[len(self.before) :].endswith(rest)
        return document.text[len(self.before) : -len(rest)]


@st.composite
def files(draw, shapes=(*SCALARS, *LISTS, " |+\n  kept")):
    def pick(*choices):
        return draw(st.sampled_from(choices))

    def entry(key, shapes):
        shape = pick(*shapes)
        comment = "" if "|" in shape or ">" in shape else pick("", "  ", " # why")
        return f"{pick(key, key.upper(), repr(key), key + ' ')}:{shape}{comment}\n"

    def others(*keys):
        chosen = keys[: pick(0, 1, 2)]
        return "".join(pick("", "\n", "# a: note\n") + entry(k, SCALARS + LISTS) for k in chosen)

    newline = pick("\n", "\r\n")
    parts = (
        pick("", "\ufeff", "\n") + pick("---\n", "--- \n") + others("one", "tags"),
        entry("it", shapes),
        others("two", "three") + pick("", "# last\n") + "---\n" + pick("", "\n"),
        pick(*BODIES),
        pick("", "\n", "\n\n"),
    )
    return File(*(part.replace("\n", newline) for part in parts))


values = st.text() | st.lists(st.text() | st.fixed_dictionaries({"by": st.text()}), max_size=2)


def holds_in_order(longer, shorter):
    remaining = iter(longer)
    return all(character in remaining for character in shorter)


@given(files(), values)
def test_set(file, value):
    document = editing.set_field(file.document, "it", value)
    entry = file.between(document)
    assert document.entry("it").node.value == value
    assert entry.startswith(file.entry.partition(":")[0])
    assert ("# why" in entry) >= ("# why" in file.entry)


@given(files(), values)
def test_set_a_new_key(file, value):
    old = file.document
    document = editing.set_field(old, "new", value)
    assert document.fields == {**old.fields, "new": value}
    assert document.text.startswith(old.text[: old.header_end])
    assert document.text.endswith(old.text[old.header_end :])
    assert document.text.count("\r\n") in (0, document.text.count("\n"))


@given(files())
def test_unset(file):
    assert file.between(editing.unset_field(file.document, "it")) == ""


@given(files(LISTS), st.text())
def test_add_an_item(file, item):
    document = editing.add_item(file.document, "it", item)
    assert editing.items_of(document, "it") == ["a", "b", item]
    assert holds_in_order(file.between(document), file.entry)


@given(files(LISTS), st.sampled_from(["ab", "ba"]))
def test_remove_an_item(file, items):
    document = editing.remove_items(file.document, "it", items[0].__eq__)
    assert editing.items_of(document, "it") == [items[1]]
    assert holds_in_order(file.entry, file.between(document))


@given(files(), st.sampled_from(BODIES))
def test_set_the_body(file, body):
    new = file._replace(body=body.replace("\n", file.document.newline))
    assert editing.set_body(file.document, body).text == "".join(new)


@given(files(), st.sampled_from(BODIES))
def test_append(file, addition):
    newline = file.document.newline
    body = file.body + f"\n\n{addition}".replace("\n", newline)
    new = file._replace(body=body, end=file.end or newline)
    assert editing.append_to_body(file.document, addition).text == "".join(new)
