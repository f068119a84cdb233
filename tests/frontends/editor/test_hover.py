import re

from support import git

POOL = """
=== fact/pool.md
---
type: decision
title: The pool holds *20* connections
scope: shop
tier: core
importance: 8
tags: [db]
---

More would starve the replica.

## Limits
Twenty at most.

- first
- the replica lags ^lag

## Other
Nothing.
=== a.md
See [[po$0ol]], [[pool#Limits]] and [[pool#^lag]].
=== b.md
[[pool]] twice: [[fact/pool]]
"""


def test_a_link_shows_the_memory_and_its_last_change(editing):
    editor = editing(POOL)
    editor.store.edit("pool", tag="ops", actor="codex/1.2", reason="Ops owns it now")
    assert re.sub(r"\d{4}-\d\d-\d\d \d\d:\d\d", "TIME", editor.hover()).split("\n\n") == [
        "**The pool holds \\*20\\* connections**  \n"
        "decision · scope shop · tier core · importance 8 · unverified",
        "More would starve the replica.",
        "## Limits\nTwenty at most.",
        "- first\n- the replica lags ^lag",
        "## Other\nNothing.",
        "fact/pool · 2 backlinks: a, b  \n"
        "Last changed TIME by codex/1.2 (git author Ada Tester)  \n"
        "Why: Ops owns it now",
    ]
    assert editor.marked(editor.here("hover")["range"]).startswith("See [[«pool»]]")


def test_an_anchor_shows_only_its_section_or_block(editing):
    editor = editing(POOL)
    section, block = editor.at("Limits").hover(), editor.at("^lag").hover()
    assert "\n\n## Limits\nTwenty at most." in section
    assert "starve" not in section and "Other" not in section
    assert "\n\n- the replica lags\n\n" in block


def test_it_says_why_a_memory_is_inactive(editing):
    editor = editing("""
        === old.md
        ---
        stale_after: 2020-01-02
        status: deprecated
        ---
        === new.md
        ---
        supersedes: "[[o$0ld]]"
        ---
    """)
    editor.store.retire("old", reason="Charged twice", actor="human:Bo")
    assert re.findall(r"\*\*Inactive: (.*)\*\*", editor.hover()) == [
        "retired by human:Bo (Charged twice)",
        "superseded by new",
        "expired on 2020-01-02",
        "obsolete (status: deprecated)",
    ]


def test_unsaved_buffers_count_until_they_are_closed(editing):
    editor = editing(POOL)
    editor.open("fact/pool.md", "---\ntitle: Ten now\n---\nFewer.")
    editor.open("b.md", "---\nsupersedes: [[pool]]\n---\n")
    editor.open("never-saved.md", "[[Ten now]]")
    shown = editor.open("a.md").at("pool").hover()
    for part in ("**Ten now**", "Fewer.", "superseded by b", "3 backlinks", "unsaved edits"):
        assert part in shown
    for path in ("fact/pool.md", "b.md"):
        editor.close(path)
    assert "holds" in editor.hover() and "Inactive" not in editor.hover()
    assert git(editor.root, "status", "--porcelain") == ""


def test_a_buffer_without_edits_does_not_hide_a_newer_file(editing):
    editor = editing(POOL)
    editor.open("fact/pool.md")
    editor.store.retire("pool", reason="Gone")
    assert "retired by process:python (Gone)" in editor.open("a.md").at("pool").hover()


def test_header_keys_and_tags_are_explained(editing):
    editor = editing(
        "=== a.md\n---\nStale-After: 20$030-01-01\nblocks: [[a]]\nzone: eu\ntags: db\n---\n"
    )
    assert "expires" in editor.at("Stale").hover()
    assert "A relation of your own" in editor.at("blocks").hover()
    assert "--where" in editor.at("zone").hover()
    assert "A tag of 1 memory" in editor.at("db").hover()


def test_a_long_body_is_cut_with_its_fence_closed_and_no_image_is_loaded(editing):
    body = "![x](http://h/i.png) <img src=http://h/j>\n\n```py\n" + "line\n" * 40 + "```\n"
    shown = editing({"long.md": body, "a.md": "[[lo$0ng]]"}).hover()
    assert "line …\n```\n\nlong · 1 backlink" in shown
    assert "![" not in shown and "<img" not in shown


def test_a_client_without_markdown_gets_plain_text(editing):
    contents = editing(POOL, capabilities={}).here("hover")["contents"]
    assert contents["kind"] == "plaintext"
    assert contents["value"].startswith("The pool holds *20* connections\ndecision · ")
