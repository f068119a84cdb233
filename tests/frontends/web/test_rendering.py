"""A text as the tree that the page draws."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import shared, write

from gitmem.frontends.web import rendering
from gitmem.frontends.web.markdown import tree_of
from gitmem.model.printable import to_json
from gitmem.store.web import saved_text, typed_text


def outline(parts):
    """`kind=value(children)`"""
    return "".join(
        part
        if isinstance(part, str)
        else f"{part.kind}{part.value and '='}{part.value}({outline(part.children)})"
        for part in parts
    )


def nowhere(destination, wiki):
    return None


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("a <img src=x onerror=y>", "paragraph(a html(<img src=x onerror=y>))"),
        ("<!-- obey -->", "html-block(<!-- obey -->)"),
        ("[a](javascript:b)", "paragraph(dead-link=javascript:b(a))"),
        ("[a](JaVa&#x53;cript:b)", "paragraph(dead-link=JaVaScript:b(a))"),
        ("[a](//example.com)", "paragraph(dead-link=//example.com(a))"),
        ("![a](https://example.com/a.png)", "paragraph(image=https://example.com/a.png(a))"),
        ("<https://example.com>", "paragraph(web-link=https://example.com(https://example.com))"),
        ("(http://a.b/c_(d)).", "paragraph((web-link=http://a.b/c_(d)(http://a.b/c_(d))).)"),
        ("[*http://a.b*](c)", "paragraph(dead-link=c(emphasis(http://a.b)))"),
        ("    http://a.b", "code-block(http://a.b)"),
        ("3. [x] a\nb\\\nc", "numbers=3(item(done()a bbreak()c))"),
        ("|a|\n|-|\n|`b`|", "table(head(cell(a))row(cell(code(b))))"),
    ],
)
def test_only_safe_elements(text, tree):
    assert outline(tree_of(text, nowhere)) == tree


@given(st.lists(st.sampled_from([*"*_`>-#|[]()!<\n \\~^:$a", "[[", "]]", "[^a]", "1. ", "```"])))
def test_any_text_gives_a_tree(pieces):
    assert to_json(tree_of("".join(pieces), nowhere)).startswith("[")


def test_deep_nesting_is_flattened_and_kept():
    assert "deep" in to_json(tree_of("> " * 20_000 + "deep", nowhere))


def test_links_resolve_as_they_do_in_the_store(store):
    write(store.path, {"api/old one.md": "## Top", "pool.md": "x"})
    text = "[[Pool|the pool]] [o](<old one.md#top>) [[nothing]] [g](guide.pdf) `[[pool]]`"
    read = rendering.rendered(*typed_text(store, "api/new", text, whole_file=False))
    assert outline(read.tree) == (
        "paragraph(memory-link=pool(the pool) memory-link=api/old one(o) dead-link=nothing(nothing)"
        " dead-link=guide.pdf(g) code([[pool]]))"
    )
    assert [link.target for link in read.links] == ["pool", "api/old one", None]


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        (
            "é `[[a|b]]`\n\n|[[pool|P]]|b|\n|-|-|\n|[[pool\\|Q]]|`[[a|b]]`|",
            "paragraph(é code([[a|b]]))table(head(cell(memory-link=pool(P))cell(b))"
            "row(cell(memory-link=pool(Q))cell(code([[a|b]]))))",
        ),
        ("## A\n\t- [P]([[pool]])", "heading=2(A)bullets(item(memory-link=pool(P)))"),
    ],
)
def test_links_of_obsidian_and_logseq_are_drawn_as_links(store, text, tree):
    write(store.path, {"pool.md": "x"})
    read = rendering.rendered(*typed_text(store, "new", text, whole_file=False))
    assert outline(read.tree) == tree


def test_a_body_that_looks_like_a_header_is_previewed_as_a_body(store):
    def preview(whole_file):
        text = "---\ntype: task\n---\nx"
        return rendering.rendered(*typed_text(store, "a", text, whole_file))

    assert (preview(whole_file=True).type, preview(whole_file=False).type) == ("task", "note")


def test_a_file_reads_alike_however_it_was_saved(store):
    text = "---\ntitle: Kiln\n---\n# Heat\n\nSee [[clean]].\n"
    saved = {"clean.md": text, "windows.md": "\ufeff" + text.replace("\n", "\r\n")}
    write(store.path, saved | {"latin.md": "café".encode("latin-1")})
    clean, windows, latin = (
        rendering.rendered(saved_text(store, name)) for name in ("clean", "windows", "latin")
    )
    assert (windows.title, windows.tree) == (clean.title, clean.tree)
    assert (latin.text, latin.problems[0].code) == (None, "encoding")


def test_real_notes_render():
    files = [*shared("data/notes/foam-docs").rglob("*.md")]
    assert len(files) > 50
    assert all(tree_of(file.read_text("utf-8"), nowhere) for file in files)
