"""A project's store: on a branch of the code's remote, or tracked with the code."""

import pytest
from sharing.team import meet
from support import Cli, code_repository, git, ids, write

from gitmem import Conflict, Store


@pytest.fixture
def project(team):
    folder = code_repository(team.folder / "app")
    git(folder, "remote", "add", "origin", "../remote.git")
    git(folder, "push", "-qu", "origin", "main")
    return folder


def branches(team):
    return git(team.remote, "branch", "--format=%(refname:short) %(subject)").splitlines()


def test_a_teammates_init_starts_from_the_shared_branch(team, project):
    a = Store.init(project / ".gitmem")
    a.add("Shared")
    assert Cli(project).error("sync", status=1)["code"] == "no-remote"
    assert branches(team) == ["main Start"]
    a.sync(with_code=True)
    git(team.folder, "clone", "-q", team.remote, "theirs")
    assert "branch gitmem" in Cli(team.folder / "theirs")("init").stdout
    b = Store.open(team.folder / "theirs")
    assert git(b.path, "rev-parse", "HEAD") == git(a.path, "rev-parse", "HEAD")
    b.add("Reply")
    meet(b, a)
    a.add("By plain git")
    git(a.path, "push", "-q")
    assert branches(team) == ["gitmem Add fact/by-plain-git", "main Start"]
    assert git(team.folder / "theirs", "status", "--porcelain") == ""


@pytest.mark.parametrize("kind", ["--depth=1", "--filter=blob:none"])
def test_a_clone_that_lacks_the_branch_starts_anew_and_joins_it(team, project, kind):
    first = Store.init(project / ".gitmem")
    first.add("Shared")
    first.sync(with_code=True)
    git(team.remote, "config", "uploadpack.allowFilter", "true")
    git(team.folder, "clone", "-q", kind, team.remote.as_uri(), "theirs")
    second = Store.init(team.folder / "theirs/.gitmem")
    second.sync(with_code=True)
    assert ids(second.list()) == ["fact/shared"]


def test_a_store_that_began_before_the_branch_joins_it(team, project):
    git(team.folder, "clone", "-q", team.remote, "theirs")
    stores = [Store.init(folder / ".gitmem") for folder in (project, team.folder / "theirs")]
    for number, store in enumerate(stores):
        store.add(f"Fact {number}")
        store.sync(with_code=True)
    assert sorted(ids(store.list())) == ["fact/fact-0", "fact/fact-1"]


def test_the_codes_own_connection_settings_apply(team, project):
    git(project, "remote", "set-url", "origin", "alias:remote.git")
    git(project, "config", f"url.{team.folder}/.insteadOf", "alias:")
    git(project, "config", "--global", "protocol.ssh.allow", "never")
    assert Store.init(project / ".gitmem").sync(with_code=True).pushed == 1


def test_a_tracked_store_says_to_use_git_and_does_nothing(team, project):
    store = Store.init(project / "notes", tracked=True, commit="auto")
    write(store.path, {"typed.md": "Typed"})
    head = git(project, "rev-parse", "HEAD")
    assert "git as usual" in Cli(store.path)("sync").stdout
    for request in ({"to": team.remote}, {"with_code": True}):
        with pytest.raises(Conflict):
            store.sync(**request)
    assert (branches(team), git(project, "rev-parse", "HEAD")) == (["main Start"], head)
