import posixpath
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitmem.model.links import names_of, resolve_link
from gitmem.model.parsing import parse
from gitmem.model.relinking import Move, relink


def names(ids):
    known = [(*name, id_) for id_ in ids for name in names_of(id_, posixpath.basename(id_), ())]
    return lambda key: [one[1:] for one in known if one[0] == key]


def moved(text, source, ids, old, new):
    after = [new if id_ == old else id_ for id_ in ids]
    move = Move({old: new}, names(ids), names(after), exists="guide.pdf".__eq__)
    return relink(parse(f"{source}.md", text.encode()), move)


def targets(text, source, ids):
    links = parse(f"{source}.md", text.encode()).markup.links
    return [(link.rel, *resolve_link(link, source, names(ids))) for link in links]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[x](<old one.md#top>) [m](guide.pdf)", "[x](<new one.md#top>) [m](guide.pdf)"),
        ("[x](./old%20one 'Title')", "[x](./new%20one 'Title')"),
        ("![[Old One#Top|old one]] `[[old one]]`", "![[new one#Top|old one]] `[[old one]]`"),
        ("[a][r] [b][r]\r\n\r\n[r]: /old%20one.md", "[a][r] [b][r]\r\n\r\n[r]: /new%20one.md"),
        (
            "[[old one]]\n\n[old one]: <old one.md> 'Title'",
            "[[new one]]\n\n[new one]: <new one.md> 'Title'",
        ),
        ("---\nup: [[old one]] # why\n---\n", "---\nup: [[new one]] # why\n---\n"),
    ],
)
def test_a_link_keeps_its_style(before, after):
    assert moved(before, "a", ["a", "old one"], "old one", "new one") == after


def test_a_moved_memory_still_reaches_its_neighbours_and_attachments():
    text = moved("[b](b.md) [m](guide.pdf) [[b]]", "a", ["a", "b"], "a", "deep/a")
    assert text == "[b](../b.md) [m](../guide.pdf) [[b]]"


def test_a_new_name_does_not_capture_links_to_another():
    assert moved("[[pool]]", "a", ["a", "b", "db/pool"], "b", "pool") == "[[db/pool]]"


FOLDERS = ["", "x/", "x/y/", "y z/"]
NAMES = ["a", "b", "é c", "it's", "v1.2", "f(x)", "a, b", "50%", "index", "R&amp;D", "{b}", "@a"]
FORMS = [
    *("[[{name}]]", "![[{name}#Top|label]]", "- supports [[{name}]]", "[t](<{escaped}.md#top>)"),
    *("[t]({escaped})", "[t][r]\n\n[r]: {escaped}.md", "[![i](i.png)]({escaped}.md)"),
    *('---\nup: "[[{name}]]"\n---\n', "---\nup: [[{name}]]\n---\n"),
    *("---\nup: ['[[{doubled}]]']\n---\n", "---\nup: [[{name}]], [[{name}|x]]\n---\n"),
]
some_id = st.builds(str.__add__, st.sampled_from(FOLDERS), st.sampled_from(NAMES))


@given(st.lists(some_id, min_size=3, max_size=6, unique=True), st.data())
def test_a_move_keeps_the_target_of_every_link(all_ids, data):
    new, *ids = all_ids
    old, source, target = (data.draw(st.sampled_from(ids[:3])) for _ in range(3))
    beside = posixpath.relpath(f"/{target}", posixpath.dirname(f"/{source}"))
    spellings = [target, f"/{target}", posixpath.basename(target), beside, f"./{beside}"]
    name = data.draw(st.sampled_from(spellings))
    form = data.draw(st.sampled_from(FORMS))
    text = form.format(name=name, escaped=quote(name), doubled=name.replace("'", "''"))

    def renamed(id_):
        return new if id_ == old else id_

    before = targets(text, source, ids)
    after = targets(moved(text, source, ids, old, new), renamed(source), list(map(renamed, ids)))
    for (rel, found, anchor), now in zip(before, after, strict=True):
        if len(found) == 1:
            assert now == (rel, [renamed(found[0])], anchor)
