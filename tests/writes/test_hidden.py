"""What is hidden stays hidden."""

import pytest
from support import ids, write

QUESTION = "how large is the kiln pool?"
TYPOS = {
    "open quote": ("title: The", 'title: "The'),
    "colon in a value": ("type: fact", "type: fact: old"),
    "tab": ("type: fact", "\ttype: fact\n tags: ["),
    "no colon": ("{mark}:", "{mark}"),
    "no space": ("{mark}: ", "{mark}:"),
    "indented": ("{mark}:", "  {mark}:"),
    "misspelt": ("{mark}:", "{mark}d:"),
    "never closed": ("\n---\n", "\n"),
    "never opened": ("---\ntype", "--\ntype"),
    "stray letter": ("---\ntype", "x---\ntype"),
}


def hide(store, name, mark):
    if mark == "retired":
        store.retire(name, reason="It was never so")
    else:
        store.review(name, "dispute", reason="It was never so")


@pytest.mark.parametrize("mark", ["retired", "disputed"])
def test_a_typo_in_the_header_brings_nothing_back(store, mark):
    name = store.add("The kiln pool holds ten").id
    hide(store, name, mark)
    text = store.raw(name).decode()
    typed = {
        f"{typo}.md": text.replace(old.format(mark=mark), new.format(mark=mark), 1)
        for typo, (old, new) in TYPOS.items()
    }
    assert text not in typed.values()
    write(store.path, typed)
    assert ids(store.list()) == [] and store.context(QUESTION).text == ""
    assert {one.path for one in store.check().problems} == set(typed)


def test_a_header_with_a_typo_still_supersedes_and_keeps_its_scope(store_with):
    store = store_with("""
        === old.md
        The kiln pool holds ten
        === new.md
        ---
        title: "Twenty
        supersedes:
          - "[[old]]"
        retired: false
        ---
        The kiln pool holds twenty
        === theirs.md
        ---
        scope: other
        status: deprecated
        tags: [a
        ---
        === about.md
        A header may say:

        retired: {by: ada, reason: old}
    """)
    assert sorted(ids(store.list())) == ["about", "new"]
    assert store.show("theirs").scope == "other"


@pytest.mark.parametrize("mark", ["retired", "disputed"])
@pytest.mark.parametrize("is_deleted", [False, True])
def test_restoring_a_text_keeps_the_mark_and_says_so(store, mark, is_deleted):
    first = store.add("The kiln pool holds ten")
    store.edit(first.id, replace=("ten", "twelve"))
    hide(store, first.id, mark)
    if is_deleted:
        store.rm(first.id)
    (note,) = store.restore(first.id, at=first.commit).notes
    memory = store.show(first.id)
    assert (memory.body, memory.inactive) == ("The kiln pool holds ten", (mark,))
    assert f"still {mark}" in note and memory.fields[mark]["reason"] == "It was never so"


def test_an_unsettled_merge_is_told_with_a_warning(store):
    name = store.add("The kiln pool holds ten", set={"merge_conflicts": [{"text": "changed"}]}).id
    assert "conflict" in store.context(QUESTION).text
    store.review(name, "accept")
    assert "conflict" not in store.context(QUESTION).text
