"""The scope that the personal store gives a new memory."""

import pytest
from support import code_repository, git

from gitmem import Store


@pytest.fixture
def scope_in(monkeypatch):
    def scope(folder, **options):
        monkeypatch.chdir(folder)
        personal = Store.open(personal=True)
        return personal.show(personal.add(f"Saved in {folder}", **options).id).scope

    return scope


def test_outside_a_project_or_on_request_it_is_global(scope_in, home, tmp_path):
    assert scope_in(home) == "global"
    assert scope_in(code_repository(tmp_path / "app"), scope="global") == "global"
    assert scope_in(Store.open(personal=True).path) == "global"


def test_a_clone_under_another_name_is_the_same_project(scope_in, tmp_path):
    git(tmp_path, "clone", "-q", code_repository(tmp_path / "app"), "copy")
    assert [scope_in(tmp_path / "app/src"), scope_in(tmp_path / "copy")] == ["app", "app"]


def test_remotes_decide_in_any_spelling_and_are_saved_without_credentials(scope_in, tmp_path):
    remotes = {
        "one": "https://ada:hunter2@git.example/team/shop.git",
        "two": "git@git.example:team/shop",
    }
    for name, url in remotes.items():
        git(code_repository(tmp_path / name), "remote", "add", "origin", url)
    assert [scope_in(tmp_path / name) for name in remotes] == ["one", "one"]
    assert "hunter2" not in git(Store.open(personal=True).path, "log", "-p")


def test_a_project_keeps_its_name_from_before_its_first_commit(scope_in, tmp_path):
    git(tmp_path, "init", "-q", "app")
    assert scope_in(tmp_path / "app") == "app"
    assert scope_in(code_repository(tmp_path / "app") / "src") == "app"


def test_a_project_named_global_is_not_the_global_scope(scope_in, tmp_path):
    assert scope_in(code_repository(tmp_path / "global")) == "global-2"


def test_other_stores_default_to_global(store, tmp_path, monkeypatch):
    monkeypatch.chdir(code_repository(tmp_path / "app"))
    assert store.show(store.add("Pool").id).scope == "global"
