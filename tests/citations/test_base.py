"""`verify --base`: only what became stale since a commit."""

import pytest
from support import git

from gitmem import GitmemError, Store


@pytest.fixture(params=["own", "tracked"])
def branch(request, new_project, monkeypatch):
    """On a branch from `base`, where the memory `limit` was stale already."""
    project = new_project("shop")
    monkeypatch.chdir(project.folder)
    project.store = Store.init(tracked=request.param == "tracked")
    project.store.add("Limit", cite="pay/retry.py::LIMIT")
    project.store.add("Retries", cite="pay/retry.py::charge")
    project.change("LIMIT = 3", "LIMIT = 4")
    project.commit()
    git(project.folder, "branch", "base")
    return project


def stale(project, base="base", **options):
    found = project.store.verify(base=base, **options)
    return [one.title.lower() for one in found.results], found.ok, found.stale_before


def test_what_was_stale_before_is_left_out(branch):
    assert stale(branch) == ([], True, 1)
    branch.change("2**attempt", "30")
    assert stale(branch) == (["retries"], False, 1)
    branch.commit()
    assert stale(branch) == (["retries"], False, 1)
    assert stale(branch, "HEAD") == ([], True, 2)


def test_a_deleted_file_counts(branch):
    git(branch.folder, "rm", "-q", "pay/retry.py")
    assert stale(branch) == (["retries"], False, 1)


def test_a_memory_of_the_branch_s_own_code_counts(branch):
    branch.write({"new.py": "WAIT = 1\n"})
    branch.store.add("Wait", cite="new.py::WAIT")
    branch.commit()
    branch.change("1", "2", "new.py")
    assert stale(branch) == (["wait"], False, 1)


def test_a_minor_change_that_was_let_through_hides_no_later_one(branch):
    branch.change("    key = ", "    key: str = ")
    assert stale(branch, ignore_minor=True) == (["retries"], True, 1)
    branch.commit()
    assert stale(branch, "HEAD") == ([], True, 2)
    branch.change("2**attempt", "30")
    assert stale(branch, "HEAD", ignore_minor=True) == (["retries"], False, 1)


@pytest.mark.parametrize("base", ["origin/main", "--all", ""])
def test_an_unknown_base_is_refused(project, base):
    with pytest.raises(GitmemError, match="is not a commit") as refusal:
        project.store.verify(base=base)
    assert "fetch-depth" in refusal.value.hint
