"""What each format's records become."""

import os
import shutil
import sqlite3
from contextlib import closing

import pytest
from saves import (
    MAIT_CODE,
    database,
    edge,
    entity,
    grag,
    lines,
    links,
    node,
    reasons,
    relation,
    save,
)
from support import code_repository, git, shared, write

from gitmem import Store


def resources(memory):
    return [source.resource for source in memory.sources]


@pytest.mark.parametrize(
    ("format", "imported", "inactive", "edges", "dangling"),
    [
        ("basic-memory", 13, 1, 6, 1),
        ("ormah", 12, 1, 5, 0),
        ("grag", 12, 2, 6, 0),
        ("mcp-memory", 11, 1, 4, 1),
        ("mait-code", 16, 3, 4, 0),
        ("claude-auto-memory", 3, 0, 0, 0),
    ],
)
def test_the_real_saves(store, monkeypatch, format, imported, inactive, edges, dangling):
    monkeypatch.setattr("time.time", lambda: 1_900_000_000)  # After each of their expiries.
    result = store.import_(shared(f"data/imports/{format}"))
    assert (result.format, result.imported) == (format, imported)
    memories = [store.show(memory_id) for memory_id in result.ids]
    assert sum(bool(memory.inactive) for memory in memories) == inactive
    pairs = {
        (one.id, link.target or link.text, bool(link.target))
        for one in memories
        for link in one.links
    }
    assert [sum(found == wanted for *_, found in pairs) for wanted in (True, False)] == [
        edges,
        dangling,
    ]
    assert {problem.code for problem in store.check().problems} <= {"broken-link"}
    assert not store.import_(shared(f"data/imports/{format}")).changed


@pytest.mark.parametrize("notes", ["foam-docs", "okf-bundles", "madr-decisions"])
def test_real_notes_have_the_links_that_they_have_in_place(store, tmp_path, notes):

    in_place = Store.init(shutil.copytree(shared(f"data/notes/{notes}"), tmp_path / "vault"))
    result = store.import_(shared(f"data/notes/{notes}"))
    assert sorted(result.ids) == sorted(
        one.id for one in in_place.list(limit=0, inactive=True).results
    )
    for memory_id in result.ids[::4]:
        ours, theirs = store.show(memory_id), in_place.show(memory_id)
        assert (ours.title, ours.body, ours.links) == (theirs.title, theirs.body, theirs.links)


def test_mcp_entities_and_relations(store, tmp_path):
    saved = lines(
        relation("ines", "created", " KILN"),
        entity(
            "Kiln", "Fires at 1200.", "Two\nlines", "Source: src/kiln.py:4", kind="Tool", size=3
        ),
        entity("Ines", kind="person"),
        entity("Kiln", "Fires at 1200.", "Gas."),
        relation("Ines", "Works At", "The [old] studio"),
        relation("Nobody", "knows", "Ines"),
        {"type": "note"},
        {"observations": ["Nameless."]},
    )
    write(tmp_path, {"memory.json": saved})
    result = store.import_(tmp_path / "memory.json")
    assert result.ids == ("tool/kiln", "person/ines", "note/nameless")
    kiln = store.show("tool/kiln")
    assert kiln.body == "- Fires at 1200.\n- Two\n  lines\n- Source: src/kiln.py:4\n- Gas."
    assert (kiln.type, kiln.fields["size"], resources(kiln)) == ("Tool", "3", ["src/kiln.py#L4"])
    assert links(store, "ines") == [("created_link", "tool/kiln"), ("works_at", "The (old) studio")]
    assert reasons(result) == {
        "neither an entity nor a relation": 1,
        "a relation from an entity that is not there": 1,
    }


def test_a_hub_with_more_links_than_a_header_holds_keeps_them_all(store, tmp_path):
    names = [f"A long name for the part with the number {number}" for number in range(1500)]
    write(tmp_path, {"m.jsonl": lines(entity("Hub"), *(relation("Hub", "has", n) for n in names))})
    store.import_(tmp_path / "m.jsonl")
    assert links(store, "hub") == sorted(("has", name) for name in names)


def test_ormah_nodes(store, tmp_path):
    folder = save(tmp_path / "ormah" / "memory", "ormah")
    old = "---\nid: cc\ntitle: Old\nvalid_until: '2026-01-01T00:00:00Z'\nsuperseded_by: aa\n"
    gone = "connections: [{target: dd}]\ndeleted_at: '2026-01-01T00:00:00Z'\n---\nWood."
    write(folder, {"nodes/old.md": old + gone, "deleted/gone.md": "---\nid: dd\n---\nCoal."})
    result = store.import_(folder.parent)
    kiln = store.show("fact/kiln")
    assert (kiln.scope, kiln.importance, kiln.tags) == ("pots", 9, ("heat",))
    assert (kiln.created, kiln.sources) == ("2026-03-02T10:15:00Z", ())
    assert kiln.fields["generated"]["by"] == "agent:claude"
    assert kiln.fields["connections"][0]["weight"] == "0.9"
    assert links(store, "kiln") == [("part_of", "project/the-studio")]
    assert store.show("old").inactive == ("superseded", "expired")
    assert links(store, "old") == [("superseded_by", "fact/kiln")]
    assert reasons(result) == {"deleted in Ormah": 1}


def test_grag_lifecycle_citations_and_labels_of_its_users(store, tmp_path):
    change = '{"recorded_at": "2026-04-01T00:00:00+00:00", "actor": "ines", "reason": "Wrong"}'
    saved = grag(
        node(
            "Decision", "x", title="Wood", _evidence_state="superseded", _superseded_by="Memory:x"
        ),
        node(
            "Memory", "x", "see docs/gas.md, src/kiln.py:4-9", text="Gas.", _review_state="accepted"
        ),
        node("Insight", 7, title="Coal", status="adopted", _evidence_state="retracted"),
        node("Insight", "d", "a chat", title="Oil", _review_state="disputed"),
        node("Person", "ines", name="Ines", type="staff", _expires_at="2020-01-01T00:00:00+00:00"),
        node("Function", "r:src/kiln.py#Kiln.fire", path="src/kiln.py", name="fire"),
        node("Passage", "p", text="Of a document.", _document_state="current"),
        node("_grag_evidence_history", "h", node_id="Insight:7", metadata=change),
        edge("x", "ABOUT", "r:src/kiln.py#Kiln.fire"),
        edge("ines", "DECIDED", "x"),
        tables=[("ABOUT", "Memory", "Function"), ("DECIDED", "Person", "Decision")],
    )
    write(tmp_path, {"saved": saved})
    assert store.import_(tmp_path / "saved").imported == 5
    gas, coal, oil, ines = map(store.show, ("memory/gas", "coal", "oil", "ines"))
    assert resources(gas) == ["docs/gas.md", "src/kiln.py#L4-L9", "src/kiln.py::Kiln.fire"]
    assert (gas.trust, store.show("wood").successors) == ("machine-confirmed", ("memory/gas",))
    assert (coal.inactive, coal.status) == (("retired",), "adopted")
    assert coal.fields["retired"]["reason"] == "Wrong"
    assert (oil.inactive, oil.sources, oil.fields["source"]) == (("disputed",), (), "a chat")
    assert (ines.inactive, ines.fields["original_type"]) == (("expired",), "staff")
    assert links(store, "ines") == [("decided", "decision/wood")]


def test_mait_code_entries_and_entities(store, tmp_path):
    (tmp_path / "data?#").mkdir()
    file = database(tmp_path / "data?#" / "memory.db", MAIT_CODE)
    result = store.import_(file.parent)
    old, new, task, ines = map(store.show, result.ids[:4])
    assert (old.title, old.scope, old.importance) == ("The kiln fires at 900.", "pots", 8)
    assert (old.created, old.successors) == ("2026-03-02T10:15:00Z", (new.id,))
    assert (new.trust, new.fields["reviewed_at"]) == ("unverified", "2026-04-01 00:00:00")
    assert (task.scope, task.class_, task.inactive) == ("pots:glaze", "episodic", ("retired",))
    assert (ines.body, ines.fields["mention_count"]) == ("- Ines owns Kiln: since spring", "4")
    assert links(store, ines.id) == [("owns", "tool/kiln")]
    assert reasons(result) == {"a relationship of an entity that is not there": 1}
    assert os.listdir(file.parent) == ["memory.db"]


def test_mait_code_of_the_first_schema_while_it_runs(store, tmp_path):

    with closing(sqlite3.connect(tmp_path / "m.db")) as running:
        running.executescript(
            "pragma journal_mode = wal; create table memory_entries (id, content);"
            "insert into memory_entries values (1, 'Only in the log.'), (2, '');"
        )
        result = store.import_(tmp_path / "m.db")
    assert (result.ids, reasons(result)) == (("note/only-in-the-log",), {"empty": 1})


def test_basic_memory_keeps_its_text_and_gains_its_relations(store, tmp_path):
    folder = save(tmp_path / "notes", "basic-memory")
    body = (
        "- supersedes [[Kiln: gas]]\n- implements [[people/ines]] (mostly)\n"
        "- Ask [[main/tools/kiln-gas]] first\n- [source] src/kiln.py:4 (seen) #1 `#no`\n\n"
        "```\n- uses [[Ines]] #code\n```"
    )
    write(folder, {"New.md": f"---\ntitle: New\npermalink: main/new\n---\n{body}\n"})
    store.import_(folder)
    kiln, new = store.show("tools/Kiln- gas"), store.show("New")
    assert (kiln.tags, kiln.successors, kiln.created[:10]) == (("heat",), ("New",), "2026-03-02")
    assert ("owned_by", "people/Ines") in links(store, kiln.id)
    assert (new.body, new.tags, resources(new)) == (body, (), ["src/kiln.py#L4"])
    assert {("implements", "people/Ines"), ("links_to", kiln.id)} < set(links(store, "New"))
    assert "uses" not in new.fields


@pytest.mark.parametrize(
    "part", ["", "projects", "projects/-home-ines-pots", "projects/-home-ines-pots/memory"]
)
def test_claude_code_from_any_of_its_folders(store, tmp_path, part):
    result = store.import_(save(tmp_path / ".claude", "claude-auto-memory") / part)
    kiln = store.show("pots/kiln")
    assert (kiln.type, kiln.scope, kiln.fields["description"]) == ("project", "pots", "its heat")
    assert reasons(result) == {"an index of other files": 1}


def test_claude_code_headers_as_agents_write_them(store, tmp_path):
    project = code_repository(tmp_path / "my_pots.v2")
    slug = "".join(letter if letter.isalnum() else "-" for letter in str(project))
    write(
        tmp_path / ".claude" / "projects" / slug / "memory",
        """
        === MEMORY.md
        # Notes
        The tests need a kiln. See [heat](heat.md).
        === heat.md
        ---
        name: Heat: keep it low
        description: "Slow" firing: why
        metadata:
          type: feedback
          modified: 2026-03-02T10:15:00.000Z
          originSessionId: s1
        ---
        Go slowly.
        """,
    )
    store.import_(tmp_path / ".claude")
    heat = store.show("heat")
    assert (heat.title, heat.type, heat.scope) == ("Heat: keep it low", "feedback", "my-pots-v2")
    assert (heat.created, heat.fields["session"]) == ("2026-03-02T10:15:00Z", "s1")
    assert links(store, "my-pots-v2/MEMORY") == [("links_to", heat.id)]
    assert git(project, "rev-parse", "HEAD") in (store.path / "gitmem.toml").read_text()


def test_markdown_keeps_its_bytes_paths_and_dates(store, tmp_path):
    folder = save(tmp_path / "vault", "markdown")
    write(
        folder,
        {"a.png": b"", ".obsidian/x.md": "x", "empty.md": "\n", "b.markdown": "---\n{a: 1}\n---\n"},
    )
    os.symlink(folder / "kiln.md", folder / "link.md")
    os.utime(folder / "stock/clay.md", (0, 1772446500))
    result = store.import_(folder)
    assert result.ids == ("b", "kiln", "stock/clay")
    assert store.raw("kiln").startswith(b"---\ntags: [heat]\nzone: eu  # why\ncreated: ")
    assert store.show("clay").created == "2026-03-02T10:15:00Z"
    assert reasons(result) == {"not a markdown file": 1, "a symbolic link": 1, "empty": 1}


def test_links_between_notes_hold_where_the_store_has_those_names(store, tmp_path):
    write(store.path, {"kiln.md": "Ours.", "old/clay.md": "Ours."})
    folder = save(tmp_path / "vault", "markdown")
    write(folder, {"what? [why].md": "[[clay]]", "odd.md": "[x](<what%3F [why].md>)"})
    store.import_(folder)
    assert store.show("kiln").body == "Ours."
    assert links(store, "stock/clay") == [("links_to", "kiln-2")]
    assert links(store, "what-why") == [("links_to", "stock/clay")]
    assert links(store, "odd") == [("links_to", "what-why")]


def test_rules_are_split_at_real_headings(store, tmp_path):
    text = (
        "Be brief.\n\n# Pots é\n## Tests\n\nRun:\n\n```sh\n# not a heading\n```\n\n> # Nor this\n\n"
        "Style `x`\n---------\n\nTabs.\n\n## Tests\n\nAgain.\n"
    )
    write(tmp_path, {"CLAUDE.md": text})
    memories = list(map(store.show, store.import_(tmp_path / "CLAUDE.md").ids))
    assert [(memory.title, memory.body) for memory in memories] == [
        ("Be brief.", "Be brief."),
        ("Pots é > Tests", "Run:\n\n```sh\n# not a heading\n```\n\n> # Nor this"),
        ("Pots é > Style x", "Tabs."),
        ("Pots é > Tests", "Again."),
    ]
    assert memories[1].fields["section"] == "Pots é > Tests"


def test_in_the_personal_store_rules_belong_to_their_project(tmp_path):
    store = Store.open(personal=True)
    for name in ("pots", "pans"):
        store.import_(save(code_repository(tmp_path / name), "rules"))
    scopes = sorted(entry.scope for entry in store.list().results)
    assert scopes == ["pans", "pans", "pots", "pots"]
