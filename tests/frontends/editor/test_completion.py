NOTES = """
=== fact/pool.md
---
title: Connection limits
aliases: [DB cap]
tags: [db, ops]
scope: shop
owned_by: "[[old pool]]"
---
## Retry budget
## C# and [more]
Text ^b1
=== fact/old pool.md
---
status: deprecated
tags: [db]
---
=== sub/a.md
"""

LIMITS = "Connection limits"


def test_links_by_id_title_and_alias(editing):
    editor = editing(NOTES)
    for typed in ("", "poo", "fact/p", "conn", "limits conn", "db c", "cnlim"):
        assert editor.open("sub/a.md", f"🐛 [[{typed}$0").complete(LIMITS) == "🐛 [[fact/pool]]"
    assert (
        editor.open("sub/a.md", "[[po$0x#Top|it]] ]]").complete(LIMITS) == "[[fact/pool#Top|it]] ]]"
    )
    assert editor.open("sub/a.md", "[[pool$0").labels() == [LIMITS, "old pool"]
    assert editor.open("sub/a.md", "[x](old$0").complete("old pool") == "[x](../fact/old%20pool.md)"
    (item,) = editor.here("completion")["items"]
    assert (
        "status: deprecated"
        in editor.ask("completionItem/resolve", **item)["documentation"]["value"]
    )


def test_headings_and_blocks(editing):
    editor = editing(NOTES)
    assert editor.open("sub/a.md", "[[pool#$0]]").labels() == [
        "Retry budget",
        "C# and [more]",
        "^b1",
    ]
    assert editor.complete("Retry budget") == "[[pool#Retry budget]]"
    assert editor.complete("C# and [more]") == "[[pool#c-and-more]]"
    assert editor.open("sub/a.md", "[[pool#^$0").complete("^b1") == "[[pool#^b1]]"
    editor.open("sub/a.md", "[r](../fact/pool.md#ret$0)")
    assert editor.complete("Retry budget") == "[r](../fact/pool.md#retry-budget)"
    assert (
        editor.open("sub/a.md", "[[#$0\n# Unsaved one").complete("Unsaved one")
        == "[[#Unsaved one]]"
    )


def test_a_half_typed_header(editing):
    editor = editing(NOTES)

    def typing(line):
        return editor.open("sub/a.md", f"---\r\ntype: fact\r\n{line}\r\n---\r\nBody")

    assert typing("imp$0").complete("importance") == "importance: "
    assert {"depends_on", "owned_by", "tags"} <= set(typing("$0").labels())
    assert "type" not in editor.labels()
    assert typing("tier: $0").labels() == ["core", "working", "archival"]
    assert typing("Tier:$0").complete("core") == "Tier: core"
    assert typing("scope: $0").labels()[:2] == ["global", "shop"]
    assert typing("tags: [$0").labels() == ["db", "ops"]
    assert typing("tags: [db, $0]").labels() == ["ops"]
    assert typing("tags:\r\n  - o$0").complete("ops") == "  - ops"
    assert typing('supersedes: "[[conn$0"').complete(LIMITS) == 'supersedes: "[[fact/pool]]"'
    assert typing("supersedes: conn$0").complete(LIMITS) == 'supersedes: "[[fact/pool]]"'
    assert editor.open("sub/a.md", "---\nti$0").labels()[:2] == ["title", "tier"]


def test_relations_in_the_body_and_silence_elsewhere(editing):
    editor = editing(NOTES)
    assert editor.open("sub/a.md", "- dep$0").complete("depends_on") == "- depends_on "
    for text in ("ti$0", "`[[po$0", "```\n[[po$0\n```", "[[pool]] $0", "---\na: b\n---\nti$0"):
        assert editor.open("sub/a.md", text).labels() == []


def test_a_long_list_is_capped_and_marked_incomplete(editing):
    editor = editing({f"note-{number}.md": "x" for number in range(80)} | {"a.md": "[[note$0"})
    answer = editor.here("completion")
    assert (len(answer["items"]), answer["isIncomplete"]) == (50, True)
    assert editor.open("a.md", "[[note-79$0").labels() == ["note-79"]
