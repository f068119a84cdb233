"""A link is found, checked and rewritten on a move, in whatever form and place it is written."""

from support import write

FORMS = ["[[kiln]]", "[[kiln|the kiln]]", "![[kiln#Kiln]]", "[the kiln](kiln.md)"]
PLACES = [
    *('---\ntype:\n  - "{}"\n---', "---\nstatus: '{}'\n---", '---\nsources: ["{}"]\n---'),
    *('---\ndescription: "See {} first"\n---', "---\nplan:\n  steps:\n    - at: '{}'\n---"),
    *("---\nnote: |\n  See {}.\n---", '---\ntitle: "{}"\n---'),
    *("| a | b |\n|---|---|\n| {} | 90 |", "> a | b\n> --|--\n> 90 | {}", "## On {}"),
    *("> [!note] {}", "- [ ] {}", "A[^1]\n\n[^1]: {}", "A^[see {}]", "%% {} %%", "=={}=="),
    *("up:: {}", "# Top\n\t- {}"),
]
OTHERS = [
    *("<details>\n[[kiln]]\n</details>", '<a href="kiln.md#kiln">it</a>', "[it]([[kiln]])"),
    *("[[kiln|a [b] c]]", "| a |\n|---|\n| [[kiln\\|it]] |", "[it][1]\n\n[1]: kiln.md"),
]
NOTES = {
    f"n{number}.md": text + "\n"
    for number, text in enumerate([*(at.format(form) for at in PLACES for form in FORMS), *OTHERS])
}


def test_each_is_found_rewritten_and_checked(store_with):
    store = store_with({**NOTES, "kiln.md": "# Kiln\n\nIt is hot.\n"})
    assert {f"{one.source}.md" for one in store.show("kiln").backlinks} == NOTES.keys()
    store.mv("kiln", "oven")
    for path, text in NOTES.items():
        moved = text.replace("[kiln", "[oven").replace("kiln.md", "oven.md")
        assert (store.path / path).read_text() == moved
    store.mv("oven", "Ann's")
    assert store.check().problems == ()
    store.rm("Ann's")
    assert {one.path for one in store.check().problems} == NOTES.keys()


def test_a_title_that_was_copied_from_the_text_follows_it(store_with):
    store = store_with({"kiln.md": "Hot.\n"})
    added = store.add("Fire [[kiln]] before [[noon]]").id
    store.mv("kiln", "oven")
    assert store.show(added).title == store.show(added).body == "Fire [[oven]] before [[noon]]"
    assert len(store.check().problems) == 1


def test_a_link_by_title_is_left_as_it_is(store_with):
    store = store_with({"k1.md": "# Kiln\n", "tour.md": "See [[Kiln]].\n"})
    store.mv("k1", "k2")
    assert store.show("tour").body == "See [[Kiln]]."


def test_tidy_makes_a_broken_link_in_a_value_plain_and_keeps_the_value(store):
    header = 'type: "{}"\ndescription: See {} first\n'
    text = header.format("[[Gardens]]", "[[gone|the plan]]") + 'up: "[[Home]]"\n'
    write(store.path, {"a.md": f"---\n{text}---\nGo [here]([[Away]]), [here]([[Away]]).\n"})
    (proposal,) = store.tidy().results
    store.tidy(accept=proposal.key)
    mended = header.format("Gardens", "the plan")
    assert (store.path / "a.md").read_text() == f"---\n{mended}---\nGo here, here.\n"
