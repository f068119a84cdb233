"""Plain `git merge` and `git pull`."""

import subprocess
import sys

import pytest
from support import code_repository, git, write

from gitmem import Store
from gitmem.writes.trust import set_trusted


def merge(folder, base, ours, theirs):
    for files, switch in ((base, ["-c", "topic"]), (theirs, ["main"]), (ours, ["main"])):
        write(folder, files)
        git(folder, "add", "-A")
        git(folder, "commit", "-qm", "Change")
        git(folder, "switch", "-q", *switch)
    return subprocess.run(["git", "-C", folder, "merge", "topic"], capture_output=True, text=True)


def test_a_plain_pull_merges_by_meaning_once_the_clone_has_synced(pair):
    a, b = pair
    b.sync()
    a.edit("pool", tag="y", replace=("Ten", "Nine"))
    b.edit("pool", tag="z", replace=("Ten", "Twelve"))
    a.sync()
    git(b.path, "pull", "-q", "--no-rebase")
    memory = b.show("pool")
    assert memory.tags == ("x", "y", "z")
    assert memory.body.startswith("Nine connections.\n\nTwelve connections.")
    assert b.status().sharing.conflicts == ("pool",)


@pytest.mark.parametrize(
    "trust",
    [lambda it: it.config("trusted", True), lambda it: set_trusted(it._gateway.layout, True)],
)
def test_trusting_a_clone_registers_it(pair, trust):
    trust(clone := pair[1])
    assert git(clone.path, "check-attr", "merge", "db/x.md") == "db/x.md: merge: gitmem"


def test_in_a_code_repository_it_merges_the_store_alone_and_runs_none_of_the_code(tmp_path):
    project = code_repository(tmp_path / "app")
    Store.init(project / "my [notes]", tracked=True)
    write(project, {"gitmem/__init__.py": "open('ran', 'w')"})
    sides = (
        {"README.md": text, "my [notes]/a.md": text} for text in ("1\n2\n", "a\n2\n", "1\nb\n")
    )
    merge(project, *sides)
    assert git(project, "diff", "--name-only", "--diff-filter=U") == "README.md"
    assert (project / "my [notes]/a.md").read_text() == "a\nb\n"
    assert not (project / "ran").exists()


def test_once_gitmem_is_uninstalled_git_merges_as_usual(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "gone"))
    store = Store.init(tmp_path / "store")
    sides = ({"a.md": text} for text in ("1\n2\n3\n", "a\n2\n3\n", "1\n2\nb\n"))
    assert merge(store.path, *sides).returncode == 0
    assert store.raw("a") == b"a\n2\nb\n"
