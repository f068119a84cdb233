"""One rule finds the store: in worktrees, submodules and clones, and wherever it is tracked."""

import shutil
import subprocess
from contextlib import closing

import pytest
from support import Cli, code_repository, git, ids, write

from gitmem import GitmemError, Store
from gitmem.frontends.agent.connect import connect
from gitmem.settings.projects import project_folders, working_in
from gitmem.vcs.layout import find_repository


def opened(folder):
    with working_in(folder):
        return Store.open()


def made(folder, *path, **options):
    with working_in(folder):
        return Store.init(*path, **options)


def faults(folder):
    with working_in(folder):
        return {fault.code: fault for fault in Store.open().status().faults}


@pytest.fixture
def app(tmp_path):
    return code_repository(tmp_path / "app")


@pytest.fixture
def bare(app, tmp_path):
    """Makes a bare clone with two worktrees, and gives them."""

    def make(git_dir, pointer=False, inside=""):
        git(tmp_path, "clone", "-q", "--bare", app, git_dir := tmp_path / git_dir)
        if pointer:
            write(git_dir.parent, {".git": f"gitdir: ./{git_dir.name}\n"})
        main, fix = (git_dir.parent / inside / name for name in ("main", "fix"))
        git(git_dir, "worktree", "add", "-q", main, "main")
        git(git_dir, "worktree", "add", "-q", fix)
        return main, fix

    return make


@pytest.mark.parametrize(
    ("layout", "home"),
    [
        (("shop/.bare", True), "shop"),
        (("shop/.bare",), "shop"),
        (("shop/.git",), "shop"),
        (("code/shop.git",), "code/shop.git"),
        (("code/shop.git", False, "shop.git"), "code/shop.git"),
    ],
)
def test_the_worktrees_of_a_bare_repository_share_a_store_that_outlives_each(
    bare, tmp_path, monkeypatch, layout, home
):
    main, fix = bare(*layout)
    monkeypatch.chdir(fix)
    assert connect("claude-code").store == str(tmp_path / home / ".gitmem")
    assert (fix / ".mcp.json").exists() and project_folders(str(fix)) == [str(fix), str(main)]
    Store.open().add("It prints", cite="src/app.py")
    monkeypatch.chdir(tmp_path)
    git(main, "worktree", "remove", "--force", fix)
    for folder in (main / "src", tmp_path / home):
        with working_in(folder):
            store = Store.open()
            assert [one.state for one in store.verify().results] == ["fresh"]
    assert list(store.config("projects").value) == ["shop"]
    store.config("code_root", "../src")  # As a teammate with an ordinary clone may have set it.
    assert store.show(store.add("Again", cite="app.py").id).sources[0].state == "fresh"


def test_a_clone_that_was_made_bare_later_cites_a_worktree(app):
    git(app, "config", "core.bare", "true")
    git(app, "worktree", "add", "-q", "fix")
    shutil.rmtree(app / "src")
    store = made(app)
    assert store.show(store.add("Prints", cite="src/app.py").id).sources[0].state == "fresh"


def test_a_separate_git_folders_worktree_finds_the_main_ones_store(app, tmp_path):
    git(app, "init", "-q", "--separate-git-dir", tmp_path / "apart")
    git(app, "worktree", "add", "-q", tmp_path / "fix")
    assert made(app).path == opened(tmp_path / "fix").path == app / ".gitmem"


def test_a_store_inside_a_worktree_is_shared_and_the_offered_move_saves_it(bare):
    main, fix = bare("shop/.bare", True)
    Store.init(fix / ".gitmem").add("Kept")
    assert made(main).path == fix / ".gitmem"
    move = faults(main)["store-in-worktree"].fix
    subprocess.run(move.partition(" && ")[0], shell=True, check=True)
    git(main, "worktree", "remove", "--force", fix)
    assert ids(opened(main).list()) == ["fact/kept"] and opened(main).status().trusted
    assert not faults(main)


def test_a_second_store_inside_a_worktree_is_merged_into_the_shared_one(bare):
    main, fix = bare("shop.git")
    made(main).add("Shared")
    Store.init(fix / ".gitmem").add("Apart")
    subprocess.run(faults(fix)["store-in-worktree"].fix, shell=True, check=True)
    assert sorted(ids(opened(main).list())) == ["fact/apart", "fact/shared"]


@pytest.mark.parametrize(
    "index", ["--index-version=2", "--index-version=4", "--split-index", "--skip-worktree"]
)
def test_a_tracked_store_is_found_from_anywhere_in_a_clone(app, tmp_path, monkeypatch, index):
    folder = "docs/m\xe9m ory+1.0"
    store = made(app, app / folder, tracked=True)
    assert opened(app / "src").path == store.path  # Before git has any of its files.
    write(store.path, {"gitmem.md": "Shares its start with the settings' name"})
    git(app, "add", ".")
    git(app, "commit", "-qm", "Add the store")
    git(tmp_path, "clone", "-q", app, theirs := tmp_path / "theirs")
    git(theirs, "worktree", "add", "-q", fix := theirs / "nested")
    git(theirs, "update-index", index, f"{folder}/gitmem.toml")
    with monkeypatch.context() as patch:
        if index != "--index-version=4":
            patch.setenv("PATH", "")  # No git is run.
        assert [opened(one).path for one in (theirs / "src", fix)] == [
            theirs / folder,
            fix / folder,
        ]
    assert not opened(theirs).status().trusted
    monkeypatch.chdir(theirs)
    assert connect("claude-code").store == str(theirs / folder)
    assert not (theirs / ".gitmem").exists()


def test_of_several_tracked_stores_none_is_guessed(app):
    for name in ("api", "web"):
        Store.init(app / name / "memory", tracked=True)
    for attempt in (opened, made):
        with pytest.raises(GitmemError, match=r"api/memory, .*web/memory") as raised:
            attempt(app)
        assert raised.value.code == "several-stores"
    assert opened(app / "web/memory").path == app / "web/memory"


def test_a_store_that_a_home_folder_tracks_is_not_every_folders(home):
    Store.init(code_repository(home) / "notes", tracked=True)
    assert opened(home / "src").path == Store.open(personal=True).path


def test_a_submodule_finds_its_superprojects_store_and_shares_its_own(app, tmp_path):
    lib = code_repository(tmp_path / "lib")
    git(app, "-c", "protocol.file.allow=always", "submodule", "add", "-q", lib, "vendor/lib")
    tracked = Store.init(app / "docs/memory", tracked=True)
    assert opened(app / "vendor/lib/src").path == tracked.path
    git(app / "vendor/lib", "worktree", "add", "-q", tmp_path / "fix")
    assert made(tmp_path / "fix").path == app / "vendor/lib/.gitmem"


def test_verify_in_ci_fails_when_the_project_has_no_store(app):
    cli = Cli(app)
    assert "No store was found" in cli("verify").stderr
    Store.open(personal=True).add("Mine")
    assert cli.error("verify", status=1, env={"CI": "true"})["code"] == "no-store"
    cli("verify", "--format", "github", status=1)
    cli("--personal", "verify", env={"CI": "true"})


def test_check_in_ci_fails_as_verify_does(app):
    cli = Cli(app)
    assert "No store was found" in cli("check").stderr
    assert cli.error("check", status=1, env={"CI": "true"})["code"] == "no-store"
    cli("--personal", "check", env={"CI": "true"})
    Store.init(app / ".gitmem")
    assert cli("check", env={"CI": "true"}).stderr == ""


@pytest.mark.parametrize(
    ("variable", "value", "status"),
    [
        ("CI", "woodpecker", 1),
        ("TF_BUILD", "True", 1),
        ("TEAMCITY_VERSION", "2026.1 (build 1)", 1),
        ("CODEBUILD_BUILD_ID", "shop:1f2e", 1),
        ("CI", "False", 0),
        ("CI", "0", 0),
        ("CI", "", 0),
    ],
)
def test_ci_is_known_by_each_services_variable(app, variable, value, status):
    Cli(app)("verify", status=status, env={variable: value})


def test_a_store_that_has_gone_is_neither_empty_nor_made_again(store):
    store.add("Amber")
    shutil.move(store.path, store.path.with_name("moved"))
    for attempt in (store.list, lambda: store.add("Beryl")):
        with pytest.raises(GitmemError, match="moved, renamed or deleted"):
            attempt()
    assert not store.path.exists()


def test_watch_says_that_its_store_has_gone(store):
    with closing(store.watch(settle=0)) as results:
        write(store.path, {"typed.md": "Typed"})
        assert next(results).changed
        shutil.move(store.path, store.path.with_name("moved"))
        assert "moved, renamed or deleted" in next(results).notes[0]
    assert not store.path.exists()


# The first blocks of tables that git 2.56 wrote, and what HEAD is once each is the newest.
TABLES = [
    (
        "52454654010010000000000000000001000000000000000172000038002348454144000f726566732f686561"
        "64732f6d61696e00001c0001",
        "refs/heads/main",
    ),
    (
        "52454654010010000000000000000001000000000000000272000061002348454144000f726566732f686561"
        "64732f6d61696e0079726566732f68656164732f6d61696e01241622a010a4732cc228e1c1105015fe3ed798"
        "6400001c0000330002",
        "refs/heads/main",
    ),
    (
        "5245465401001000000000000000000300000000000000037200003c00214845414400241622a010a4732cc2"
        "28e1c1105015fe3ed7986400001c0001",
        None,
    ),
    (
        "5245465401001000000000000000000100000000000000067200009e00514155544f5f4d4552474505241622"
        "a010a4732cc228e1c1105015fe3ed79864002348454144040e726566732f68656164732f6669780071726566"
        "732f68656164732f66697803241622a010a4732cc228e1c1105015fe3ed798640b216d61696e01241622a010"
        "a4732cc228e1c1105015fe3ed7986400001c00003d0000530003",
        "refs/heads/fix",
    ),
]


def test_the_branch_is_read_from_a_reftable(tmp_path):
    write(tmp_path, {".git/HEAD": "ref: refs/heads/.invalid\n"})
    for count, (table, branch) in enumerate(TABLES, start=1):
        names = "".join(f"{number}.ref\n" for number in range(count))
        files = {f"{count - 1}.ref": bytes.fromhex(table), "tables.list": names}
        write(tmp_path / ".git/reftable", files)
        assert find_repository(str(tmp_path)).branch_ref == branch


@pytest.mark.parametrize(("git_dir", "start"), [("shop.git", "shop.git/refs"), ("s/.bare", "s")])
def test_a_bare_repository_with_no_worktree_yet_is_not_made_a_store(app, tmp_path, git_dir, start):
    git(tmp_path, "clone", "-q", "--bare", app, git_dir)
    with pytest.raises(GitmemError, match="bare repository"):
        made(tmp_path, tmp_path / git_dir)
    store = made(tmp_path / start)
    git(tmp_path / git_dir, "worktree", "add", "-q", tmp_path / "work")
    assert (tmp_path / "work/src/app.py").exists() and opened(tmp_path / "work").path == store.path


def test_a_tracked_store_outside_a_sparse_checkout_gets_no_twin(app):
    made(app, app / "docs/memory", tracked=True)
    git(app, "add", "-A")
    git(app, "commit", "-qm", "Memory")
    git(app, "sparse-checkout", "set", "--cone", "--sparse-index", "src")
    assert "not-checked-out" in faults(app)
    with pytest.raises(GitmemError) as raised:
        made(app)
    assert "git sparse-checkout add docs/memory" in raised.value.hint
