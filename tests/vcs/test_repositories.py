"""Settings and kinds of repository in which libgit2 alone would go wrong."""

import os
import shutil
import subprocess

import pytest
from support import code_repository, git, ids, write

from gitmem import Conflict, GitmemError, Store


def assert_clean(store):
    assert git(store.path, "status", "--porcelain") == ""
    assert store.commit().changed is False


def test_without_a_git_user_a_fallback_is_the_author(home, tmp_path):
    (home / ".gitconfig").write_text("[user]\nuseConfigOnly = true\n")
    store = Store.init(tmp_path / "store")
    store.add("One")
    assert git(store.path, "log", "-1", "--format=%an %ae") == "gitmem gitmem@localhost"


@pytest.mark.parametrize("mode", ["auto", "manual"])
def test_autocrlf_keeps_crlf_on_disk_and_lf_in_history(tmp_path, mode):
    git(tmp_path, "config", "--global", "core.autocrlf", "true")
    write(tmp_path / "store", {"a.md": "One\r\n"})
    store = Store.init(tmp_path / "store", commit=mode)
    store.edit("a", append="Two")
    store.commit()
    assert git(store.path, "cat-file", "-s", "HEAD:a.md") == str(len("One\n\nTwo\n"))
    assert_clean(store)
    store.undo()
    assert (store.path / "a.md").read_bytes() == b"One\r\n"


def test_a_clean_filter_sees_every_text_before_history_does(store):
    for side in ("clean", "smudge"):
        git(store.path, "config", f"filter.rot.{side}", "tr a-z n-za-m")
    write(store.path, {".git/info/attributes": "*.md filter=rot\n", "a.md": "hello\n"})
    store.edit("a", append="world")
    assert git(store.path, "show", "HEAD~:a.md", "HEAD:a.md") == "uryyb\nuryyb\n\njbeyq"
    assert_clean(store)
    store.rm("a")
    store.restore("a")
    assert store.raw("a") == b"hello\n\nworld\n"


@pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="needs ssh-keygen")
def test_commits_are_signed_if_git_is_set_to(store, home):
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", home / "key"], check=True)
    (home / "signers").write_text("ada@example.com " + (home / "key.pub").read_text())
    git(store.path, "config", "gpg.format", "ssh")
    git(store.path, "config", "gpg.ssh.allowedSignersFile", home / "signers")
    git(store.path, "config", "user.signingKey", home / "key")
    git(store.path, "config", "commit.gpgSign", "true")
    store.add("One")
    assert git(store.path, "log", "-1", "--format=%G? %s") == "G Add fact/one"
    assert store.log().results[0].action == "add"


def test_a_split_index(store):
    git(store.path, "config", "core.splitIndex", "true")
    git(store.path, "update-index", "--split-index")
    store.add("One")
    store.mv("one", "two")
    assert git(store.path, "ls-files") == "gitmem.toml\ntwo.md"
    assert_clean(store)


def test_a_sparse_index_keeps_the_files_that_are_not_checked_out(tmp_path):
    project = code_repository(tmp_path / "project")
    store = Store.init(project / "notes", tracked=True, commit="auto")
    git(project, "sparse-checkout", "set", "--sparse-index", "notes")
    store.add("One")
    committed = git(project, "ls-tree", "-r", "--name-only", "HEAD").split()
    assert committed == ["notes/fact/one.md", "notes/gitmem.toml", "src/app.py"]
    assert_clean(store)


def test_memories_outside_a_sparse_checkout_are_not_committed_as_deleted(store):
    store.add("One")
    store.add("Two", type="event")
    git(store.path, "sparse-checkout", "set", "--sparse-index", "fact")
    assert_clean(store)


def test_a_linked_worktree_commits_to_its_own_branch(store, tmp_path):
    git(store.path, "worktree", "add", "-q", "-b", "topic", tmp_path / "linked")
    linked = Store.open(tmp_path / "linked")
    assert linked.add("One").commit == git(store.path, "rev-parse", "topic")
    assert (ids(linked.list()), ids(store.list())) == (["fact/one"], [])
    assert_clean(linked)
    assert_clean(store)


def test_a_shallow_clone_gains_its_history_when_deepened(store, tmp_path):
    store.add("One")
    store.edit("one", append="Two")
    git(tmp_path, "clone", "-q", "--depth=1", store.path.as_uri(), "clone")
    clone = Store.open(tmp_path / "clone")
    clone.edit("one", append="Three")
    assert clone.log("one").total == 2
    git(clone.path, "fetch", "-q", "--unshallow")
    assert [entry.action for entry in clone.log("one").results] == ["edit", "edit", "add"]


def test_a_shallow_clone_does_not_take_its_first_commit_for_the_start(store, tmp_path):
    store.add("One")
    last = store.add("Two", session="s").commit
    git(tmp_path, "clone", "-q", "--depth=1", store.path.as_uri(), "clone")
    clone = Store.open(tmp_path / "clone")
    clone.add("Three")
    clone.undo()
    for beyond_the_cut in (
        clone.undo,
        lambda: clone.undo(last),
        lambda: clone.undo(session="s"),
        lambda: clone.list(as_of="2020-01-01"),
        lambda: clone.restore("one", at="2020-01-01"),
    ):
        with pytest.raises(Conflict, match="shallow clone") as raised:
            beyond_the_cut()
        assert "--unshallow" in raised.value.hint
    assert clone.list().total == 2
    git(clone.path, "fetch", "-q", "--unshallow")
    clone.undo()
    assert ids(clone.list()) == ["fact/one"]


def test_a_sha256_repository_is_refused_by_name(tmp_path):
    git(tmp_path, "init", "-q", "--object-format=sha256", "notes")
    with pytest.raises(Conflict, match="sha256"):
        Store.init(tmp_path / "notes")


def test_packed_refs(store):
    git(store.path, "gc", "-q")
    store.add("One")
    assert git(store.path, "rev-list", "--count", "HEAD") == "2"


def test_no_hook_runs(store, home):
    hooks = ("pre-commit", "commit-msg", "post-commit", "post-index-change", "post-checkout")
    for name in (*hooks, "reference-transaction"):
        write(store.path, {f".git/hooks/{name}": f"#!/bin/sh\ntouch '{home}/ran-{name}'\n"})
        (store.path / ".git/hooks" / name).chmod(0o755)
    store.add("One")
    store.rm("one")
    store.restore("one")
    assert list(home.glob("ran-*")) == []


def test_run_from_a_hook_it_leaves_the_code_repository_alone(cli, tmp_path):
    project = code_repository(tmp_path / "project")
    inherited = {"GIT_DIR": ".git", "GIT_INDEX_FILE": ".git/index", "GIT_WORK_TREE": ""}
    cli("add", "One", env={name: str(project / path) for name, path in inherited.items()})
    assert git(cli.folder, "log", "-1", "--format=%s") == "Add fact/one"
    assert git(project, "log", "--format=%s") == "Start"
    assert git(project, "status", "--porcelain") == git(cli.folder, "status", "--porcelain") == ""


@pytest.mark.parametrize(
    "setting",
    [
        *("log.showSignature=true", "log.showRoot=false", "diff.renames=copies", "color.ui=always"),
        *("diff.relative=true", "i18n.logOutputEncoding=utf-16", "status.showUntrackedFiles=no"),
        *("index.version=4", "core.untrackedCache=true", "log.decorate=full"),
    ],
)
def test_the_users_settings_do_not_change_what_is_read(store, setting):
    git(store.path, "config", *setting.split("="))
    store.add("Café")
    store.mv("café", "thé")
    subjects = [entry.subject for entry in store.log("thé").results]
    assert subjects == ["Move fact/café to thé", "Add fact/café"]
    assert_clean(store)


@pytest.mark.skipif(os.name != "posix" or os.geteuid(), reason="only root can give a folder away")
def test_git_alone_says_whether_another_users_repository_is_safe(store, monkeypatch):
    for folder in (store.path, store.path / ".git"):
        os.chown(folder, 12345, -1)
    with pytest.raises(GitmemError, match="dubious ownership"):
        store.add("Refused")
    # libgit2 reads no such file, as it reads no `FOLDER/*`, which needs git 2.46.
    write(store.path.parent, {"config": "[safe]\ndirectory = *\n"})
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(store.path.parent / "config"))
    assert store.add("Allowed").commit
