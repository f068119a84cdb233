"""Clones of one store, and their remote: a bare repository."""

from support import git, write

from gitmem import Store


class Team:
    def __init__(self, folder):
        self.folder = folder
        self.remote = folder / "remote.git"
        git(folder, "init", "-q", "--bare", self.remote)

    def start(self, files, size):
        write(self.folder / "clone-0", files)
        first = Store.init(self.folder / "clone-0")
        first.sync(to=self.remote)
        return [first, *(self.clone(f"clone-{number}") for number in range(1, size))]

    def clone(self, name):
        git(self.folder, "clone", "-q", self.remote, name)
        return Store.open(self.folder / name)


def meet(first, second):
    """Sync until both have everything. Gives the result of the sync that merged."""
    first.sync()
    merging = second.sync()
    first.sync()
    assert tree(first) == tree(second)
    assert [git(one.path, "status", "--porcelain") for one in (first, second)] == ["", ""]
    return merging


def tree(store):
    return git(store.path, "rev-parse", "HEAD^{tree}")


def commit_all(store):
    git(store.path, "add", "-A")
    git(store.path, "commit", "-qm", "With plain git")


def script(path, text):
    write(path.parent, {path.name: f"#!/bin/sh\n{text}\n"})
    path.chmod(0o755)
    return path
