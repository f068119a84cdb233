from frontends.editor.editor import CAPABLE

NOTES = """
=== keys.md
---
tags: [pay, "ops"]
aliases: [Idempotency]
---
# Keys

## Retry budget
Three tries. ^three

### Deeper
```
a
```

## Retry budget
See [[#Deeper]].
=== sub/a.md
$0[[keys]] [[keys#Retry budget]] [b](../keys.md#retry-budget-1) [[Idempotency#^three]]
[by reference][k], a note[^1], ![](pic.png), `[[keys]]` [[setup]]

[k]: ../keys.md#deeper
[^1]: The note.
=== sub/pic.png
=== api/setup.md
---
tags: ops, dev
---
=== web/setup.md
"""


def test_definitions(editing):
    editor = editing(NOTES)
    assert editor.definition() == ["keys.md: «»---"]
    assert editor.at("Retry").definition() == ["keys.md: ## «Retry budget»"]
    assert editor.at("[b]").here("definition")[0]["range"]["start"]["line"] == 14
    assert editor.at("^three").definition() == ["keys.md: Three tries. «^three»"]
    assert editor.at("by ref").definition() == ["keys.md: ### «Deeper»"]
    assert editor.at("^1").definition() == ["sub/a.md: [«^1»]: The note."]
    assert editor.at("pic").definition() == ["sub/pic.png: «»"]
    assert editor.at("setup").definition() == ["api/setup.md: «»---", "web/setup.md: «»"]
    assert editor.at("keys]]`").definition() == []


def test_references_to_a_memory_a_heading_a_block_and_a_tag(editing):
    editor = editing(NOTES).open("keys.md")
    assert len(editor.at("aliases").references()) == len(editor.at(" Keys").references()) == 5
    assert editor.at("Deeper").references() == [
        "keys.md: See [[«#Deeper»]].",
        "sub/a.md: «[by reference][k]», a note[^1], ![](pic.png), `[[keys]]` [[setup]]",
    ]
    assert "[[«Idempotency#^three»]]" in editor.at("^three").references()[0]
    assert editor.at("ops").references() == [
        'keys.md: tags: [pay, "«ops»"]',
        "api/setup.md: tags: «ops», dev",
    ]
    editor.open("web/setup.md", "Typed just now: [[keys#Deeper]]")
    assert editor.open("keys.md").at("Deeper").references()[2:] == [
        "web/setup.md: Typed just now: [[«keys#Deeper»]]"
    ]


def test_document_links_lead_to_the_line(editing):
    editor = editing(NOTES)
    targets = [link["target"].removeprefix(editor.uri("")) for link in editor.here("documentLink")]
    assert targets == [
        *(f"/keys.md{at}" for at in ("", "#L7", "#L15", "#L8", "#L10")),
        "/sub/pic.png",
    ]


def test_symbols_and_folds(editing):
    editor = editing(NOTES).open("keys.md")

    def tree(symbols):
        return [(one["name"], tree(one["children"])) for one in symbols]

    assert tree(editor.here("documentSymbol")) == [
        ("Keys", [("Retry budget", [("Deeper", [])]), ("Retry budget", [])])
    ]
    folds = [(one["startLine"], one["endLine"]) for one in editor.here("foldingRange")]
    assert folds == [(0, 3), (4, 15), (6, 12), (9, 12), (10, 12), (14, 15)]

    def found(query):
        symbols = editor.ask("workspace/symbol", query=query)
        return [(one["name"], one["containerName"]) for one in symbols]

    assert found("idem") == [("Keys (idempotency)", "keys")]
    assert found("deep") == [("Deeper", "keys")]
    assert found("wbstp") == [("setup", "web/setup")]
    assert len(found("")) == 4


def test_a_plain_client_gets_flat_symbols_and_another_gets_location_links(editing, start):
    editor = editing(NOTES, capabilities={}).open("keys.md")
    symbols = editor.here("documentSymbol")
    assert [one.get("containerName") for one in symbols] == [None, "Keys", "Retry budget", "Keys"]
    linking = CAPABLE | {"textDocument": {"definition": {"linkSupport": True}}}
    (link,) = start(editor.root, capabilities=linking).open("sub/a.md").here("definition")
    assert link["targetUri"] == editor.uri("keys.md")
    assert editor.marked(link["originSelectionRange"], "sub/a.md").startswith("[[«keys»]]")


def test_lenses_and_hints(editing):
    editor = editing(NOTES)
    editor.store.edit("keys", set={"title": "Reuse the key"}, actor="codex/1", reason="Clearer")
    whole = {"start": {"line": 0, "character": 0}, "end": {"line": 9, "character": 0}}
    hints = editor.here("inlayHint", range=whole)
    assert [(one["position"]["character"], one["label"]) for one in hints] == [
        (column, "Reuse the key") for column in (8, 30, 84)
    ]
    lenses = editor.open("keys.md").here("codeLens")
    backlinks, history, change, *places = (lens["command"] for lens in lenses)
    assert backlinks["title"] == "1 backlink" and len(editor.run(backlinks)) == 5
    assert change["title"].startswith("codex/1, ") and change["title"].endswith(": Clearer")
    assert "+title: Reuse the key" in editor.run(change)["text"]
    assert history["title"] == "History: 2 changes"
    editor.run(history)
    page = editor.text(editor.shown)
    assert page.index("> Clearer") < page.index("+title: Reuse") < page.index("+# Keys")
    assert sorted(one["title"] for one in places) == ["1 link", "1 link", "1 link", "2 links"]
