import pytest
from support import git, write

from gitmem import AmbiguousName, NotFound


def test_a_bare_file_gets_the_defaults(dated, commit_on):
    commit_on("2020-02-01", {"ops/Pool size.md": "Ten.\n"})
    commit_on("2020-03-01", {"ops/Pool size.md": "Twenty.\n"})
    assert vars(dated.show("pool size")) == {
        "id": "ops/Pool size",
        "path": "ops/Pool size.md",
        "revision": git(dated.path, "hash-object", "ops/Pool size.md"),
        "title": "Pool size",
        "type": "note",
        "scope": "global",
        "tier": "working",
        "class_": "semantic",
        "importance": 5,
        "confidence": 0.8,
        "status": None,
        "created": "2020-02-01T12:00:00Z",
        "updated": "2020-03-01T12:00:00Z",
        "faded": False,
        "trust": "unverified",
        "references": 0,
        "stale": False,
        "minor": False,
        "retrievability": 1.0,
        "fields": {},
        "body": "Twenty.",
        "successors": (),
        **dict.fromkeys(("tags", "inactive", "links", "backlinks", "sources", "problems"), ()),
    }


def test_a_memory_answers_to_all_its_names(store):
    write(store.path, {"a/b/pool.md": "---\ntitle: Pool size\naliases: [DB pool]\n---\n"})
    for name in ("a/b/pool", "B/Pool", "pool", "a/b/pool.md", "[[pool]]", "db pool", "POOL SIZE"):
        assert store.show(name).id == "a/b/pool"


def test_a_file_is_found_by_its_path_from_the_current_folder(store, monkeypatch):
    write(store.path, {"api/setup.md": "", "web/setup.md": ""})
    monkeypatch.chdir(store.path / "api")
    for name in ("./setup.md", "setup.md", str(store.path / "api/setup.md")):
        assert store.show(name).id == "api/setup"
    assert store.show("../web/setup.md").id == "web/setup"


def test_an_ambiguous_name_lists_its_candidates(store):
    write(store.path, {"api/setup.md": "", "web/setup.md": ""})
    with pytest.raises(AmbiguousName) as caught:
        store.show("setup")
    assert caught.value.candidates == ("api/setup", "web/setup")


def test_names_that_lead_nowhere_or_outside_are_not_found(store):
    write(store.path, {"pool.md": "", "../outside.md": "x"})
    for name in ("", "/", ".", "../outside", str(store.path.parent / "outside.md"), "\0", "%"):
        with pytest.raises(NotFound):
            store.show(name)


def test_every_listed_id_can_be_shown(store):
    names = ["a#b", "a|b", "[[x]]", " lead", "end ", "x.md", "x", "Same", "same", "tab\there"]
    write(store.path, {f"{name}.md": name for name in names})
    listed = [entry.id for entry in store.list().results]
    assert [store.show(name).id for name in listed] == listed


def test_a_deleted_memory_says_how_to_get_it_back(store):
    store.rm(store.add("Pool").id)
    with pytest.raises(NotFound, match="deleted") as caught:
        store.show("pool")
    assert "gitmem restore fact/pool" in caught.value.hint


def test_links_carry_their_relation_in_both_directions(store):
    text = "---\npart_of: [[b]]\n---\n- depends_on [[b]]\n\n[[b|B]] [[lost]] [u](https://x.example)"
    write(store.path, {"a.md": text, "b.md": ""})
    assert [(link.rel, link.text, link.target) for link in store.show("a").links] == [
        ("part_of", "b", "b"),
        ("depends_on", "b", "b"),
        ("links_to", "b", "b"),
        ("links_to", "lost", None),
    ]
    relations = sorted(back.rel for back in store.show("b").backlinks)
    assert relations == ["depends_on", "links_to", "part_of"]


def test_an_unreadable_value_falls_back_and_is_a_problem(store):
    write(store.path, {"a.md": "---\nImportance: high\n---\n"})
    memory = store.show("a")
    assert memory.importance == 5
    assert [(one.line, one.code) for one in memory.problems] == [(2, "bad-value")]
