import os
import shutil
import sqlite3
import sys

import pytest
from support import Cli, git, write

from gitmem import GitmemError, Store

SHOP = """
    === cart.py
    from price import tax
    def total(thing): return tax(1) + len([]) + thing.total()
    === price.py
    def tax(amount): return amount
    === README.md
    # Shop
    Baskets and tills.
    """


def counts(result):
    return result.job.read, result.job.unchanged, result.job.removed


def cache_of(project):
    (folder,) = (project.store.path / ".git/gitmem/cache").glob("*.code")
    return folder


def test_it_changes_neither_the_store_nor_the_project(project):
    write(project.folder, SHOP)

    def state():
        folders = (project.folder, project.store.path)
        return [git(one, *asked) for one in folders for asked in (["status", "-s"], ["log"])]

    before = state()
    project.ingest()
    assert state() == before
    assert project.store.status().counts.memories == 0


def test_the_coverage_and_the_gaps_tell_all_that_was_left_out(project, tmp_path):
    write(tmp_path, {"secret.py": "def outside(): ...\n"})
    (project.folder / "link.py").symlink_to(tmp_path / "secret.py")
    write(project.folder, SHOP)
    odd = {
        ".gitignore": "built/\n",
        "built/out.py": "def built(): ...\n",
        "broken.py": "def kept(): ...\n\ndef (:\n",
        "lost.js": "import './nowhere'\n",
        "logo.c": b"\x89PNG\0",
        "big.py": "#\n" * 600_000,
        "app.min.js": "a();" * 5000,
        "node_modules/x/index.js": "function x() {}\n",
        "bell\a.py": "",
    }
    coverage = project.ingest(odd).root.coverage
    assert coverage.parsed == {"python": 3, "javascript": 1, "markdown": 1}
    assert (coverage.modules, coverage.functions, coverage.chunks) == (4, 3, 1)
    assert (coverage.calls.resolved, coverage.calls.external, coverage.calls.unresolved) == (
        1,
        1,
        1,
    )
    gaps = project.store.gaps(limit=0).results
    assert {gap.path: gap.reason for gap in gaps if gap.kind == "skipped"} == {
        ".gitignore": "other kind of file",
        "app.min.js": "minified",
        "bell\\x07.py": "unprintable name",
        "big.py": "over 1 MiB",
        "link.py": "link",
        "logo.c": "binary or UTF-16",
        "node_modules/x/index.js": "vendored",
    }
    assert sum(coverage.skipped.values()) == 7
    others = [(gap.kind, gap.path, gap.name) for gap in gaps if gap.kind != "skipped"]
    assert others == [
        ("partial", "broken.py", None),
        ("import", "lost.js", "./nowhere"),
        ("call", "cart.py", "thing.total"),
    ]
    assert project.show("broken.py::kept").title == "kept"


def test_bytes_that_are_not_utf_8_are_a_gap_and_the_rest_is_indexed(project):
    project.ingest({"a.c": b"void f() {}\n// caf\xe9\n", "a.md": b"caf\xe9 kiln"})
    assert project.ids("Function", "Chunk") == ["a.c::f", "a.md#L1-L1"]
    partial = project.store.gaps(kind="partial").results
    assert [(gap.path, gap.line) for gap in partial] == [("a.c", 2), ("a.md", 1)]


def test_a_tracked_folder_that_became_a_link_is_not_followed(project, tmp_path):
    project.ingest({"lib/a.py": "def inside(): ...\n"})
    git(project.folder, "add", "lib")
    shutil.rmtree(project.folder / "lib")
    write(tmp_path, {"elsewhere/a.py": "def outside(): ...\n"})
    (project.folder / "lib").symlink_to(tmp_path / "elsewhere")
    project.ingest()
    assert project.ids() == []


def test_only_changed_files_are_read_and_edges_follow(project):
    assert counts(project.ingest(SHOP)) == (3, 0, 0)
    os.utime(project.folder / "cart.py")
    assert counts(project.ingest()) == (0, 3, 0)

    assert counts(project.ingest({"price.py": "\n\ndef tax(amount): return levy\n"})) == (1, 2, 0)
    assert project.edges("calls") == ["cart.py::total calls price.py::tax"]
    assert [hit.title for hit in project.store.search("levy", type="Function").results] == ["tax"]

    project.ingest({"price.py": "def duty(amount): return amount\n"})
    assert project.edges("calls") == []
    assert project.store.search("levy", type="Function").total == 0

    project.ingest({"price.py": "from duty import tax\n", "duty.py": "def tax(): ...\n"})
    assert project.edges("calls") == ["cart.py::total calls duty.py::tax"]

    (project.folder / "duty.py").unlink()
    assert counts(project.ingest()) == (0, 3, 1)
    assert project.ids("Function") == ["cart.py::total"]
    assert project.edges("imports") == ["cart.py imports price.py"]


def test_a_file_saved_on_windows_gives_the_same_entries(project):
    files = {"a.py": "class A:\n    def f(self):\n        'é'\n", "a.md": "# T\n\nx\n\n## U\ny\n"}

    def entries():
        return [
            (one.id, one.title, one.fields, one.body) for one in map(project.show, project.ids())
        ]

    project.ingest(files)
    clean = entries()
    project.ingest({path: "\ufeff" + text.replace("\n", "\r\n") for path, text in files.items()})
    assert entries() == clean and len(clean) == 5


def test_a_folder_adds_to_its_root_with_the_paths_that_citations_use(project):
    write(project.folder, {f"{name}/a.py": "" for name in ("src", "lib", "src2")})
    assert project.store.ingest("src").root.folders == ("src",)
    assert project.ids() == ["src/a.py"]
    project.store.ingest(project.folder / "lib")
    assert project.ids() == ["lib/a.py", "src/a.py"]
    assert project.store.ingest().root.folders == ()
    assert len(project.ids()) == 3


def test_roots_have_names_of_their_own_and_can_be_forgotten(project, tmp_path):
    project.ingest(SHOP)
    write(tmp_path, {"other/shop/till.py": "", "other/shop/.venv/x.py": ""})
    assert project.store.ingest(tmp_path / "other/shop").root.name == "shop-2"
    modules = project.store.list(type="Module", where={"root": "shop-2"})
    assert [entry.id for entry in modules.results] == ["code:shop-2/till.py"]
    assert [root.name for root in project.store.forget_root("shop").roots] == ["shop-2"]
    assert project.store.search("tax baskets", type=["Function", "Chunk"]).total == 0
    project.store.reindex()
    assert [root.name for root in project.store.indexed().roots] == ["shop-2"]


def test_a_worktree_takes_the_place_of_its_checkout(project, tmp_path):
    project.ingest(SHOP)
    git(project.folder, "add", ".")
    git(project.folder, "commit", "-qm", "Add")
    git(project.folder, "worktree", "add", "-q", tmp_path / "fix")
    result = project.store.ingest(tmp_path / "fix")
    assert (result.root.name, counts(result)) == ("shop", (0, 3, 0))


def test_the_memories_of_a_tracked_store_are_not_documents(tmp_path, monkeypatch):
    write(tmp_path / "app", {"notes/a.md": "kiln", "README.md": "kiln"})
    git(tmp_path / "app", "init", "-q")
    store = Store.init(tmp_path / "app/notes", tracked=True)
    store.ingest()
    assert [hit.id for hit in store.search("kiln", type="Chunk").results] == [
        "code:app/README.md#L1-L1"
    ]


@pytest.mark.parametrize("damage", ["deleted", "catalogue", "outline", "words"])
def test_a_damaged_cache_is_built_again(project, damage):
    project.ingest(SHOP)
    folder = cache_of(project)
    if damage == "deleted":
        shutil.rmtree(folder.parent)
    elif damage == "outline":
        with sqlite3.connect(folder / "catalogue.db") as database:
            database.execute("update source_files set outline = x'00' where path = 'cart.py'")
        database.close()
        project.ingest({"new.py": ""})
    else:
        (folder / {"catalogue": "catalogue.db", "words": "text/meta.json"}[damage]).write_text(
            "x" * 999
        )
    assert project.store.search("amount", type="Function").total == 1
    assert project.edges("calls") == ["cart.py::total calls price.py::tax"]


@pytest.mark.parametrize("text", ["", "[", '{"jobs": [1]}', '{"jobs": [], "roots": [[1]]}'])
def test_a_damaged_record_loses_only_the_jobs(project, text):
    project.ingest(SHOP)
    (record,) = project.store.path.glob(".git/gitmem/local/*/ingest/record.json")
    record.write_text(text)
    source = project.store.indexed()
    assert ([root.name for root in source.roots], source.jobs) == (["shop"], ())
    assert counts(project.ingest()) == (0, 3, 0)


def test_status_follows_a_job_and_the_files_after_it(project):
    write(project.folder, SHOP)
    seen = []

    def interrupt(task, done, total):
        seen.append((task, done, total, project.store.indexed().jobs[0].state))
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Store.open(project.store.path, progress=interrupt).ingest()
    assert seen == [("Reading code", 1, 3, "running")]
    assert project.ids() == []

    project.ingest()
    write(project.folder, {"new.py": "", "price.py": "", "photo.png": ""})
    (project.folder / "cart.py").unlink()
    status = project.store.status()
    assert [job.state for job in status.jobs] == ["done", "interrupted"]
    assert [(root.name, root.changed) for root in status.code_roots] == [("shop", 3)]
    assert f"gitmem ingest {project.folder}" in [fault.fix for fault in status.faults]


def test_the_job_of_a_killed_process_is_not_called_running(project):
    project.ingest(SHOP)
    (record,) = project.store.path.glob(".git/gitmem/local/*/ingest/record.json")
    record.write_text(record.read_text().replace('"done"', '"running"'))
    assert project.store.indexed().jobs[0].state == "interrupted"


def test_without_the_extra_the_job_fails_and_says_what_to_install(project, monkeypatch):
    from gitmem.source_index.syntax.grammars import load

    load.cache_clear()
    monkeypatch.setitem(sys.modules, "tree_sitter", None)
    with pytest.raises(GitmemError) as raised:
        project.ingest(SHOP)
    assert raised.value.code == "missing-extra" and '".[code]"' in raised.value.hint
    assert project.store.indexed().jobs[0].state == "failed"


@pytest.mark.parametrize(
    ("folder", "cause"),
    [("nowhere", "does not exist"), ("cart.py", "is not a folder"), (".git", "git's own")],
)
def test_a_bad_folder_is_refused_with_the_cause(project, folder, cause):
    write(project.folder, SHOP)
    with pytest.raises(GitmemError, match=cause):
        project.store.ingest(folder)


def test_outside_a_repository_the_folder_must_be_named():
    personal = Store.open(personal=True)
    with pytest.raises(GitmemError) as raised:
        personal.ingest()
    assert raised.value.code == "no-code-root" and not personal.path.exists()


def test_the_command_line(project):
    write(project.folder, SHOP)
    cli = Cli(project.folder)
    assert "3 files: python 2, markdown 1" in cli("ingest").stdout
    assert cli.json("ingest")["job"]["unchanged"] == 3
    assert "cart.py:2  thing.total" in cli("ingest", "--gaps").stdout
    shown = cli("show", "price.py::tax").stdout
    assert "indexed source" in shown and "Called by\n  code:shop/cart.py::total" in shown
    assert "indexed source" in cli("list", "--type", "function").stdout
    assert "ingest shop done" in cli("status").stdout
    assert cli.error("ingest", "--forget", "shoe", status=3)["hint"] == "The roots are: shop."
