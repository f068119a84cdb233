"""Markup that vaults use beside links: tags in the body, footnotes, callouts, blocks and days."""

import re
from datetime import date, timedelta

import pytest
from frontends.editor.editor import Refused

NOTES = """
=== pool.md
---
tags: [ops/db]
---
# Pool

The pool holds `forty`
connections at most.

- Ask #Ops first, see #42 and `#ops`
- Größe zählt ^size

```
#ops forty
```
## Retry budget
=== a.md
See [[runbook]], [[Runbook#Steps]] and [[pool#Limits]]. #ops-old #ops
Then [[pool#limits]] and [[pool#Retry budget]].
=== b.md
"""
LABELS = """\
One[^1][^Note] and `[^1]`, [the docs][site], [site], [site][] and [site](x.md)[^1].

[^1]: The first.
[^note]: The second.
[site]: https://example.com
"""


def test_tags_in_the_body(editing):
    editor = editing(NOTES)
    assert editor.open("b.md", "x #op$0").labels() == ["Ops", "ops", "ops-old", "ops/db"]
    assert editor.complete("ops/db") == "x #ops/db"
    assert editor.open("b.md", "#$0").labels() == editor.open("b.md", "C#$0").labels() == []
    editor.open("b.md", "#o$0ps")
    assert "A tag of 3 memories" in editor.hover()
    assert [one.count("«") for one in editor.references()] == [1] * 4
    assert [one["name"] for one in editor.ask("workspace/symbol", query="#ops/")] == ["#ops/db"]
    with pytest.raises(Refused, match="after `#`"):
        editor.rename("on call")
    editor.rename("infra")
    assert re.findall(
        r"#?\b(?:infra|ops)[\w/-]*", editor.text("pool.md") + editor.text("a.md")
    ) == [*("infra/db", "#infra", "#ops", "#ops", "#ops-old", "#infra")]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_footnotes_and_labels(editing, newline):
    text = LABELS.replace("\n", newline)
    editor = editing({"a.md": text}).open("a.md").at("^1")
    assert editor.definition() == ["a.md: [«^1»]: The first."]
    assert "The first." in editor.hover()
    assert len(editor.references()) == 2
    with pytest.raises(Refused, match="already defined"):
        editor.rename("NOTE")
    editor.rename("one")
    editor.at("site]:").rename("home")
    assert editor.text("a.md").splitlines() == [
        "One[^one][^Note] and `[^1]`, [the docs][home], [site][home], [site][home]"
        " and [site](x.md)[^one].",
        *("", "[^one]: The first.", "[^note]: The second.", "[home]: https://example.com"),
    ]
    assert editor.open("a.md", f"x[^$0{newline}{text}").labels() == ["^1", "^note"]
    assert editor.complete("^note") == "x[^note]"
    assert editor.open("a.md", f"[x][s$0]{newline}{text}").complete("site") == "[x][site]"


def test_callouts(editing):
    assert editing(NOTES).open("b.md", "> > [!war$0").complete("WARNING") == "> > [!WARNING]"


def test_what_is_linked_to_but_not_yet_written(editing):
    editor = editing(NOTES)
    assert editor.open("b.md", "[[runb$0]]").labels() == ["Runbook", "runbook"]
    assert editor.open("b.md", "[[pool#Li$0]]").labels() == ["Limits", "limits"]
    editor.open("b.md", "")
    assert len(editor.open("a.md").at("runbook").references()) == 2
    assert len(editor.at("Limits").references()) == 2
    editor.act("Add the heading “Limits” to pool")
    assert editor.text("pool.md").endswith("## Retry budget\n\n## Limits\n")
    editor.open("a.md").at("Runbook").act("Create Runbook")
    assert editor.store.show("Runbook").body == "## Steps"


def test_any_block_can_be_linked_to(editing):
    editor = editing(NOTES)
    editor.open("b.md", "[[ GRÖßE$0")
    assert editor.complete("- Größe zählt ^size") == "[[pool#^size]]"
    (item,) = editor.open("b.md", "[[ most forty$0]]").here("completion")["items"]
    link = editor.complete(item["label"])
    for _ in range(2):
        editor.run(item["command"])
    assert f"at most. {link[7:-2]}\n\n- Ask" in editor.text("pool.md")
    assert editor.open("b.md", f"$0{link}").findings() == []


def test_a_heading_shows_its_links_and_is_found_by_its_initials(editing):
    editor = editing(NOTES).open("pool.md")
    assert "a.md: Then" in editor.at("Retry budget").hover()
    assert "1 backlink: a" in editor.at("# Pool").hover()
    assert [one["name"] for one in editor.ask("workspace/symbol", query="rtbg")] == ["Retry budget"]


def test_daily_notes(editing):
    editor, today = editing({"b.md": "[[tomo$0"}), date.today()  # noqa: DTZ011
    assert editor.complete("tomorrow") == f"[[event/{today + timedelta(1)}]]"
    editor.store.mv(editor.command("daily", day="2 March 2020")["id"], "journal/2020-03-02")
    for day, days in (("today", 0), ("today", 0), ("2 days ago", -2), (f"Next {today:%A}", 7)):
        editor.command("daily", day=day)
        assert editor.shown == f"journal/{today + timedelta(days)}.md"
    for day in ("03/04/2026", "in 999999 years", "soon"):
        assert "error" in editor.command("daily", day=day)
