import pytest

from gitmem.model.links import has_anchor, names_of, points_elsewhere, resolve_link
from gitmem.model.parsing import parse


def links(text):
    return parse("a.md", text.encode()).markup.links


def resolve(text, ids, source="from", titles=None, aliases=None):
    known = [
        (key, rule, id_)
        for id_ in ids
        for key, rule in names_of(id_, (titles or {}).get(id_, id_), (aliases or {}).get(id_, ()))
    ]
    (link,) = links(text)
    return resolve_link(link, source, lambda key: [one[1:] for one in known if one[0] == key])[0]


@pytest.mark.parametrize(
    ("text", "name", "anchor"),
    [
        ("[[pool]]", "pool", ""),
        ("🐛🐛 [[ pool |a label]]", "pool", ""),
        ("![[pool#Two words]]", "pool", "Two words"),
        ("[[pool#^b1]]", "pool", "^b1"),
        ("| a |\n|---|\n| [[pool\\|label]] |", "pool", ""),
        ('[p](../pool.md#top "Title")', "../pool.md", "top"),
        ("[p](<the pool.md>)", "the pool.md", ""),
        ("[p][Ref]\n\n[ref]: /db/pool/", "/db/pool/", ""),
        ("Open with `[[`, close with `]]`; see [[pool]].", "pool", ""),
        ("é\r\n\r\né [[pool]]", "pool", ""),
    ],
)
def test_a_link_in_the_body(text, name, anchor):
    (link,) = links(text)
    assert (link.rel, link.name, link.anchor) == ("links_to", name, anchor)
    assert text[link.start : link.end] == name


@pytest.mark.parametrize(
    "text",
    [
        *("`[[a]]`", "```\n[[a]]\n```", "~~~\n[a](a.md)", "    [[a]]", "\\[[a]]", "[[]]"),
        *("[a](https://example.com/a.md)", "[a](mailto:a@example.com)", "<https://example.com>"),
        "---\nrun: if [[ -f a ]]; then\nnote: type `[[a]]`\napplies_to: '[[:alpha:]]*'\n---\n",
        "---\nevidence: [{command: 'grep [[a]]'}]\n---\n",
        *("<!-- [[a]] -->", "<pre>\n[[a]]\n</pre>", '<a href="/about">', "[b](((6356e902-3b7b)))"),
    ],
)
def test_not_a_link(text):
    assert links(text) == []


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ('---\nsupersedes: ["[[a]]", "[[b]]"]\n---\n', "supersedes a, supersedes b"),
        ("---\nOwner: [[a]]\n---\n", "owner a"),
        ("---\npart_of: [[a]], [[b]]\n---\n", "part_of a, part_of b"),
        ("---\nDepends-On:\n  - [[a]]\n  - '[[b|B]]'\n---\n", "depends_on a, depends_on b"),
        ("---\nowner: [[@ada]]\n---\n", "owner @ada"),
        ("---\nup: [[[a #Top]], [[Why: {b}?]]] # c\n---\n", "up a, up Why: {b}?"),
        ("- supports [[a]]", "supports a"),
        ("- tested_by [[a]]", "tested_by a"),
        ("owner:: [[a]]", "owner a"),
        ("- see [[a]]", "links_to a"),
    ],
)
def test_typed_links(text, found):
    assert ", ".join(f"{link.rel} {link.name}" for link in links(text)) == found


@pytest.mark.parametrize(
    ("text", "source", "ids", "found"),
    [
        ("[[plan]]", "x", ["plan", "backplan", "plan-old", "a/plan"], ["plan"]),
        ("[[plan]]", "a/x", ["plan", "a/plan"], ["plan"]),
        ("[[plan]]", "a/x", ["a/plan", "b/plan"], ["a/plan"]),
        ("[[plan]]", "x", ["a/plan", "b/plan"], ["a/plan", "b/plan"]),
        ("[[b/plan]]", "x", ["a/b/plan", "a/bb/plan"], ["a/b/plan"]),
        ("[s](./setup.md)", "api/x", ["api/setup", "web/setup"], ["api/setup"]),
        ("[s](../web/setup)", "api/x", ["api/setup", "web/setup"], ["web/setup"]),
        ("[s](/setup.md)", "api/x", ["api/setup", "setup"], ["setup"]),
        ("[s](old%20one.md)", "x", ["old one"], ["old one"]),
        ("[s](guide/)", "x", ["guide/index"], ["guide/index"]),
        ("[[CAFE\u0301]]", "x", ["caf\u00e9"], ["caf\u00e9"]),
        ("[[node.js]]", "x", ["node", "node.js"], ["node.js"]),
        ("[[C# tips]]", "x", ["C", "C# tips"], ["C# tips"]),
        ("[[#Heading]]", "x", ["x"], ["x"]),
        ("[s](../../plan.md)", "a/x", ["plan"], []),
    ],
)
def test_a_name_resolves_by_the_first_rule_that_matches(text, source, ids, found):
    assert resolve(text, ids, source) == found


def test_a_path_comes_before_an_alias_and_an_alias_before_a_title():
    labels = {"aliases": {"aliased": ["Pool"]}, "titles": {"titled": "Pool"}}
    assert resolve("[[pool]]", ["db/pool", "aliased", "titled"], **labels) == ["db/pool"]
    assert resolve("[[pool]]", ["aliased", "titled"], **labels) == ["aliased"]
    assert resolve("[[pool]]", ["titled"], **labels) == ["titled"]
    assert resolve("- supersedes [[pool]]", ["aliased", "titled"], **labels) == []


def test_attachments_and_paths_out_of_the_store_are_not_edges():
    found = links("[m](guide.pdf) ![[shot.png]] [c](../src/app) [[v1.2]] [g](gone.md)")
    assert [points_elsewhere(link, "a") for link in found] == [True, True, True, False, False]


@pytest.mark.parametrize("anchor", ["retry-budget", "Retry budget", "retry-budget-1", "^b1"])
def test_headings_and_blocks_are_anchors(anchor):
    anchors = parse("a.md", b"## Retry budget\n\n## Retry budget\n\nText ^b1").markup.anchors
    assert has_anchor(anchor, anchors)
    assert not has_anchor(anchor + "x", anchors)
