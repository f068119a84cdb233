import platformdirs
import pytest
from support import Cli, code_repository, git, ids

from gitmem import Store
from gitmem.settings.locations import data_folder


def chosen(cli, *options, **keywords):
    return cli.json(*options, "status", **keywords)["store"]


def test_the_flag_beats_the_variable_which_beats_the_folder(cli, store, tmp_path):
    flag, variable = (str(Store.init(tmp_path / name).path) for name in ("flag", "variable"))
    env = {"GITMEM_STORE": variable}
    assert chosen(cli, "--store", flag, env=env) == flag
    assert chosen(cli, env=env) == variable
    assert chosen(cli) == str(store.path)
    assert chosen(cli, "--personal", env=env) == str(Store.open(personal=True).path)


def test_a_projects_store_is_found_from_below_and_from_its_worktrees(tmp_path):
    project = code_repository(tmp_path / "app")
    git(project, "worktree", "add", "-q", tmp_path / "fix")
    Store.init(project / ".gitmem")
    for folder in (project / "src", tmp_path / "fix/src"):
        assert chosen(Cli(folder)) == str(project / ".gitmem")


def test_the_personal_store_is_made_by_the_first_write_not_by_a_read(home):
    cli, personal = Cli(home), Store.open(personal=True)
    assert ids(cli.json("search", "pool")) == []
    assert not personal.path.exists()
    assert str(personal.path.relative_to(home)) in cli("add", "Pool").stdout
    assert git(personal.path, "log", "-1", "--format=%s") == "Add fact/pool"


def test_a_variable_that_names_no_store_is_not_passed_over(cli, tmp_path):
    env = {"GITMEM_STORE": str(tmp_path / "typo")}
    assert cli.error("add", "Pool", status=1, env=env)["code"] == "no-store"


def test_init_says_where_the_store_lives_and_what_to_do_next(home):
    done = Cli(home)("init", "my notes")
    assert "own repository" in done.stdout and "back it up" in done.stdout
    assert "cd 'my notes' && gitmem add" in done.stderr


def test_init_succeeds_beside_a_store_that_cannot_be_opened(cli, store, tmp_path):
    (store.path / "gitmem.toml").write_text("format = 99")
    cli("init", tmp_path / "new")


@pytest.mark.parametrize("chosen", ["", " ", "relative", "/srv/data"])
def test_the_data_folder_is_the_platforms(monkeypatch, chosen):
    monkeypatch.setenv("XDG_DATA_HOME", chosen)
    assert data_folder() == platformdirs.user_data_dir("gitmem", appauthor=False)
