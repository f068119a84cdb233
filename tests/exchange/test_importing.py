"""What holds for every format: one commit, no repeats, and no later edit lost."""

import shutil

import pytest
from saves import TEXT_SAVES, entity, lines, links, reasons, relation, save
from support import code_repository, git, ids, write

from gitmem import Store
from gitmem.writes import placement


@pytest.fixture
def run(store, tmp_path):
    """Imports these MCP records from a file of that name."""

    def run(*records, name="memory.jsonl", **options):
        write(tmp_path, {name: lines(*records)})
        return store.import_(tmp_path / name, **options)

    return run


def commits(store):
    return int(git(store.path, "rev-list", "--count", "HEAD"))


@pytest.mark.parametrize("format", TEXT_SAVES)
def test_one_commit_and_then_none_even_from_a_copy_saved_on_windows(store, tmp_path, format):
    before = commits(store)
    first = store.import_(save(tmp_path / "a", format))
    assert (first.format, first.changed, commits(store)) == (format, True, before + 1)
    assert (git(store.path, "status", "--porcelain"), store.check().problems) == ("", ())
    spaced = "\r\n\r\n" if format in ("grag", "jsonl", "mcp-memory") else "\r\n"
    again = store.import_(
        save(tmp_path / "b", format, lambda t: "\ufeff" + t.replace("\n", spaced))
    )
    assert (again.format, again.imported, again.commit) == (format, 0, None)
    assert reasons(again)["already in the store"] == first.imported


@pytest.mark.parametrize("format", TEXT_SAVES)
def test_old_line_ends_and_blank_lines_change_nothing(store, tmp_path, format):
    odd = save(tmp_path / "odd", format, lambda text: f"\n \n{text}\n\n".replace("\n", "\r"))
    other = Store.init(tmp_path / "other")
    clean, result = store.import_(save(tmp_path / "clean", format)), other.import_(odd)
    assert (result.format, result.ids) == (format, clean.ids)
    for ours, theirs in ((store.show(one), other.show(one)) for one in clean.ids):
        assert (ours.title, ours.body, ours.links) == (theirs.title, theirs.body, theirs.links)


def test_each_memory_says_where_it_came_from(store, home):
    store.import_(save(home, "mcp-memory"), actor="human:Ines", reason="Moving in")
    stamp = store.show("kiln").fields["imported_from"]
    assert [stamp[key] for key in ("format", "source", "id")] == [
        "mcp-memory",
        "~/memory.jsonl",
        "Kiln",
    ]
    entry = store.log().results[0]
    assert (entry.action, entry.actor, entry.reason) == ("import", "human:Ines", "Moving in")
    assert entry.subject == "Import 2 memories from memory.jsonl (mcp-memory)"


def test_a_change_in_the_source_reaches_only_what_nobody_touched(store, run):
    names = ["Plain", "Edited", "Typed", "Rewritten", "Moved", "Deleted", "Removed"]
    run(*(entity(name, "Old.") for name in names))
    store.edit("edited", body="Mine.")
    store.mv("moved", "kept/here")
    store.rm("deleted")
    (store.path / "fact/removed.md").unlink()
    typed = store.raw("typed").replace(b"Old.", b"Mine.")
    write(store.path, {"fact/typed.md": typed, "fact/rewritten.md": "Mine."})

    result = run(
        *(entity(name, "New.") for name in [*names, "Fresh"]), relation("Fresh", "cites", "Moved")
    )
    assert (result.imported, result.updated, result.ids) == (1, 1, ("fact/fresh", "fact/plain"))
    assert reasons(result) == {
        "edited in the store, whose text is kept": 4,
        "imported before, and deleted since": 2,
    }
    bodies = [store.show(name).body for name in ("plain", "edited", "typed", "rewritten")]
    assert bodies == ["New.", "Mine.", "Mine.", "Mine."]
    assert links(store, "fresh") == [("cites", "kept/here")]


def test_two_sources_may_use_one_name_for_different_things(store, run):
    run(entity("Kiln", "Gas."))
    assert run(entity("Kiln", "Wood."), name="other.jsonl").ids == ("fact/kiln-2",)
    assert store.show("fact/kiln").body == "Gas."


def test_a_later_save_under_another_name_is_known_by_its_other_records(store, run):
    same = [entity("Clay", "Red."), entity("Glaze", "Blue.")]
    run(*same, entity("Kiln", "Gas."))
    result = run(*same, entity("Kiln", "Wood."), name="later.jsonl")
    assert (result.imported, result.updated) == (0, 1)


def test_a_clone_knows_what_was_imported(store, tmp_path):
    source = save(tmp_path, "mcp-memory")
    store.import_(source)
    git(tmp_path, "clone", "-q", store.path, "clone")
    assert not Store.open(tmp_path / "clone").import_(source).changed


@pytest.mark.parametrize("format", ["mcp-memory", "markdown", "jsonl"])
def test_an_import_that_was_undone_can_be_made_again(store, tmp_path, format):
    source = save(tmp_path / "saved", format)
    first = store.import_(source)
    store.undo()
    assert ids(store.list()) == []
    assert store.import_(source).imported == first.imported
    assert not store.import_(source).changed


def test_a_tracked_store_keeps_an_edit_that_plain_git_committed_with_the_import(tmp_path):
    project = code_repository(tmp_path / "pots")
    store = Store.init(project / "memory", tracked=True)
    assert store.import_(source := save(tmp_path, "mcp-memory")).commit is None
    write(store.path, {"tool/kiln.md": store.raw("kiln").replace(b"1200", b"900")})
    git(project, "add", ".")
    git(project, "commit", "-qm", "Move in")
    save(tmp_path, "mcp-memory", lambda text: text.replace("1200", "1300"))
    assert not store.import_(source).changed


def test_a_dry_run_says_what_a_real_one_does_and_writes_nothing(store, run):
    before = commits(store)
    dry = run(entity("Kiln", "Gas."), dry_run=True)
    assert (dry.imported, dry.changed, dry.commit, commits(store)) == (1, False, None, before)
    assert not (store.path / "fact").exists()
    assert run(entity("Kiln", "Gas.")).ids == dry.ids


def test_only_a_real_import_makes_the_personal_store(tmp_path):
    store, source = Store.open(personal=True), save(tmp_path, "mcp-memory")
    assert store.import_(source, dry_run=True).imported == 2
    assert not store.path.exists()
    assert store.import_(source).commit


def test_scope_is_for_the_memories_that_have_none(store, tmp_path):
    result = store.import_(save(tmp_path / "saved", "ormah"), scope="pans")
    assert [store.show(memory_id).scope for memory_id in result.ids] == ["pots", "pans"]


def test_a_repeated_op_id_gives_the_first_result(run):
    first, again = (run(entity("Kiln", "Gas."), op_id="7") for _ in range(2))
    assert (again.commit, again.ids) == (first.commit, first.ids)


def test_one_import_fills_no_folder_past_its_capacity(run, monkeypatch):
    monkeypatch.setattr(placement, "FOLDER_CAPACITY", 2)
    result = run(*(entity("Kiln" + "!" * number, "Gas.") for number in range(5)))
    assert [memory_id.count("/") for memory_id in result.ids] == [1, 1, 2, 2, 3]
    assert len({memory_id.rpartition("/")[2] for memory_id in result.ids}) == 5


def test_a_folder_around_the_store_is_imported_without_it(tmp_path):
    store = Store.init(tmp_path / "all" / "store", sample=False)
    store.add("Ours.")
    result = store.import_(save(tmp_path / "all", "markdown"))
    assert (result.ids, reasons(result)) == (("kiln", "stock/clay"), {"the store itself": 1})
    shutil.rmtree(tmp_path / "all" / "stock")
    assert not store.import_(tmp_path / "all").changed


def test_the_command_says_what_it_did(cli, tmp_path):
    source = str(save(tmp_path / ".claude", "claude-auto-memory"))
    dry = cli("import", source, "--dry-run").stdout
    assert dry.startswith("Would import 1 memory from ")
    assert "  pots/kiln\nSkipped 1:\n  1  an index of other files\n" in dry
    result = cli.json("import", source)
    assert (result["imported"], result["skipped"], result["ids"]) == (1, 1, ["pots/kiln"])
    assert cli.error("import", source, "--from", "roam", status=2)["hint"].startswith(
        "--from takes"
    )
