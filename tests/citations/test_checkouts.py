"""A pin is checked against a checkout of its own project, whatever history that has."""

import shutil

import pytest
from support import git

from gitmem import Store
from gitmem.settings.projects import working_in

FRESH = ["fresh pay/retry.py#L6-L12"]


@pytest.fixture
def shop(new_project, store):
    """A project that is cited by a store which lies elsewhere."""
    made = new_project("shop")
    made.store = store
    with working_in(made.folder):
        store.add("Retries", cite="pay/retry.py::charge")
    return made


def test_a_known_checkout_is_found_from_anywhere_and_no_other_stands_in(shop, new_project):
    other = new_project("other/shop")
    other.change("2**", "3**")
    assert shop.states() == FRESH
    with working_in(other.folder):
        assert shop.states() == FRESH
        assert shop.store.why("pay/retry.py").total == 0
        assert shop.store.why(shop.folder / "pay/retry.py").total == 1
        shutil.rmtree(shop.folder)
        assert shop.states() == ["unchecked"] and shop.store.verify().ok
        shutil.move(other.folder, shop.folder)
    assert shop.states() == ["unchecked"]


def test_two_projects_may_cite_the_same_path(shop, new_project):
    other = new_project("other/shop")
    with working_in(other.folder):
        shop.store.edit("retries", cite="pay/retry.py::charge")
    other.change("2**", "3**")
    found = [(one.project, one.state) for one in shop.store.verify().results]
    assert found == [("shop", "fresh"), ("shop-2", "changed")]


def test_a_shallow_clone_needs_no_old_commit(shop, tmp_path):
    shop.change("2**", "3**")
    shop.commit()
    git(tmp_path, "clone", "-q", "--depth", "1", shop.folder.as_uri(), "shallow")
    with working_in(tmp_path / "shallow"):
        (found,) = shop.store.verify().results
    assert (found.state, found.now, found.diff) == ("changed", "pay/retry.py#L6-L12", None)


def test_nor_does_a_rewritten_history(shop):
    shop.change("LIMIT = 3", "\nLIMIT = 3")
    git(shop.folder, "commit", "-qa", "--amend", "-m", "Squashed")
    git(shop.folder, "reflog", "expire", "--expire=now", "--all")
    git(shop.folder, "gc", "-q", "--prune=now")
    assert shop.states() == ["fresh pay/retry.py#L7-L13"]


def test_a_tracked_store_is_checked_in_a_shallow_clone_of_a_fork(new_project, tmp_path):
    shop = new_project("shop")
    git(shop.folder, "remote", "add", "origin", "https://example.com/team/shop")
    Store.init(shop.folder / "memory", tracked=True).add("Retries", cite="pay/retry.py::charge")
    shop.commit()
    git(tmp_path, "clone", "-q", "--depth", "1", shop.folder.as_uri(), "ci")
    git(tmp_path / "ci", "remote", "set-url", "origin", "https://example.com/someone/fork")
    git(tmp_path / "ci", "checkout", "-q", "--detach")
    assert shop.states(Store.open(tmp_path / "ci/memory")) == FRESH


def test_each_worktree_is_checked_against_its_own_files(project, tmp_path):
    project.store.add("Retries", cite="pay/retry.py::charge")
    git(project.folder, "worktree", "add", "-q", tmp_path / "fix")
    (tmp_path / "fix/pay/retry.py").unlink()
    with working_in(tmp_path / "fix"):
        assert project.states() == ["gone"]
    assert project.states() == FRESH


def test_a_repository_with_no_commit_can_be_cited(tmp_path):
    git(tmp_path, "init", "-q", "new")
    (tmp_path / "new/a.txt").write_text("one\n")
    store = Store.init(tmp_path / "new/.gitmem")
    store.add("One", cite="a.txt")
    (tmp_path / "new/a.txt").write_text("two\n")
    assert [(one.state, one.diff) for one in store.verify().results] == [("changed", None)]
