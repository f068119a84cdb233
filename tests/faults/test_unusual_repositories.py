"""In each kind of repository, every command that touches git works or is refused by name.

`tests/vcs` has the details of single writes in these. This takes each through all the rest.
"""

import shutil
import subprocess

import pytest
from sharing.team import Team
from support import code_repository, git, ids, write

from gitmem import Conflict, Store


def clone(team, *options):
    git(team.remote, "config", "uploadpack.allowFilter", "true")
    git(team.folder, "clone", "-q", *options, team.remote.as_uri(), "ours")
    return team.folder / "ours"


def no_commits(team):
    git(team.folder, "init", "-q", "ours")
    write(team.folder / "ours", {"gitmem.toml": "format = 1\n"})
    Store.open(team.folder / "ours").sync(to=team.remote)
    return team.folder / "ours"


def no_user_name(team):
    (team.folder / "home/.gitconfig").write_text("[user]\nuseConfigOnly = true\n")
    return clone(team)


def worktree(team):
    git(folder := clone(team), "switch", "-q", "--detach")
    git(folder, "worktree", "add", "-q", team.folder / "linked", "main")
    return team.folder / "linked"


def submodule(team):
    project = code_repository(team.folder / "app")
    git(project, "-c", "protocol.file.allow=always", "submodule", "add", team.remote, "notes")
    return project / "notes"


def signing(team):
    if not shutil.which("ssh-keygen"):
        pytest.skip("needs ssh-keygen")
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", team.folder / "k"])
    settings = ("gpg.format=ssh", f"user.signingKey={team.folder}/k", "commit.gpgSign=true")
    return clone(team, *(f"-c{setting}" for setting in settings))


def sparse(team):
    git(folder := clone(team), "sparse-checkout", "set", "--sparse-index", "fact", "db")
    return folder


KINDS = {
    **{
        one.__name__: one
        for one in (no_commits, no_user_name, worktree, submodule, signing, sparse)
    },
    "shallow": lambda team: clone(team, "--depth=1"),
    "partial": lambda team: clone(team, "--filter=blob:none"),
    "autocrlf": lambda team: clone(team, "-ccore.autocrlf=true", "-ccore.splitIndex=true"),
}


@pytest.fixture
def team(tmp_path):
    team = Team(tmp_path)
    (team.first,) = team.start({"db/pool.md": "One\n\nTwo\n", "event/x.md": "X\n"}, 1)
    team.first.edit("pool", append="Three")
    team.first.sync()
    return team


@pytest.mark.parametrize("kind", KINDS)
def test_a_days_work(team, kind):
    ours, theirs = Store.open(KINDS[kind](team)), team.first
    ours.snapshot("morning")
    theirs.edit("pool", replace=("One", "Uno"))
    theirs.edit("x", append="Y")
    theirs.sync()
    ours.edit("pool", replace=("Two", "Dos"))
    ours.mv("pool", "db/size")
    assert ours.sync().conflicts == ()
    assert ours.show("size").body == "Uno\n\nDos\n\nThree"
    assert ("gpgsig" in git(ours.path, "cat-file", "commit", "HEAD")) == (kind == "signing")
    assert git(team.remote, "show", "main:event/x.md") == "X\n\nY"
    assert "Dos" in ours.diff("size", "HEAD~3" if kind != "no_commits" else "HEAD^2").diff
    if kind in ("shallow", "partial"):
        with pytest.raises(Conflict, match=kind):
            ours.backup(team.folder / "bundle")
    else:
        assert ours.backup(team.folder / "bundle").uncommitted == ()
    ours.restore(snapshot="morning")
    assert ours.show("db/pool").body == "One\n\nTwo\n\nThree"
    assert git(ours.path, "status", "--porcelain") == ""
    git(ours.path, "fsck", "--strict")


def test_a_text_that_a_partial_clone_lacks_is_refused_by_name(team):
    store = Store.open(KINDS["partial"](team))
    with pytest.raises(Conflict, match="partial clone"):
        store.show("pool", at="HEAD~")
    git(store.path, "fetch", "-q", "--refetch", "--no-filter")
    assert store.show("pool", at="HEAD~").body == "One\n\nTwo"
    assert store.backup(team.folder / "bundle").commits == 2


@pytest.mark.parametrize("state", ["merge", "rebase"])
def test_in_the_middle_of_a_conflict_only_saving_goes_on(team, state):
    store = Store.open(clone(team))
    for one, text in ((team.first, "Theirs"), (store, "Ours")):
        one.edit("pool", body=text)
    team.first.sync()
    pull = ["git", "-C", store.path, "pull", "--rebase" if state == "rebase" else "--no-rebase"]
    assert subprocess.run(pull, capture_output=True).returncode
    with pytest.raises(Conflict, match=state):
        store.sync()
    assert store.backup(team.folder / "bundle").uncommitted == ("db/pool.md",)
    git(store.path, state, "--abort")
    assert store.sync().conflicts == ("db/pool",)


def test_sha256_is_read_and_otherwise_refused_by_name(team, tmp_path):
    git(tmp_path, "init", "-q", "--object-format=sha256", "notes")
    write(tmp_path / "notes", {"gitmem.toml": "format = 1\n", "a.md": "Amber"})
    git(tmp_path / "notes", "add", ".")
    git(tmp_path / "notes", "commit", "-qm", "Start")
    store = Store.open(tmp_path / "notes")
    assert (ids(store.search("amber")), store.status().uncommitted) == (["a"], ())
    for action in (lambda: store.sync(to=team.remote), lambda: store.backup(tmp_path / "b")):
        with pytest.raises(Conflict, match="sha256"):
            action()
