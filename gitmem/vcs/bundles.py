"""Writes git bundles from a scratch repository, which borrows the store's objects.

So a bundle can hold commits and refs that the store lacks, and a read-only store can be saved.
"""

import os
from collections.abc import Mapping

import pygit2
from pygit2.enums import ObjectType

from gitmem.errors import GitmemError
from gitmem.vcs.commits import create_repository
from gitmem.vcs.layout import Layout
from gitmem.vcs.program import Git, decode
from gitmem.vcs.trees import refs_of

# The headers that a copied commit keeps. A signature would no longer be valid.
_KEPT_HEADERS = (b"author ", b"committer ", b"encoding ")


class Bundler:
    def __init__(self, layout: Layout, scratch: str) -> None:
        Git(layout.root).refuse_unsupported()
        self._layout, self._scratch = layout, scratch
        self._outgoing = self._new_repository("outgoing")
        objects = os.path.join(self._outgoing.folder, ".git", "objects")
        with open(os.path.join(objects, "info", "alternates"), "wb") as file:
            file.write(os.fsencode(os.path.join(layout.repository.common_dir, "objects")))
        self.git = Git(layout.root, {"GIT_OBJECT_DIRECTORY": objects})
        """Runs git in the store's repository, but writes new objects to the scratch one."""

    def write(self, file: str, refs: Mapping[str, str], branch: str) -> int:
        """Write the bundle, and restore it as a test. Gives the number of its commits."""
        updates = "".join(f"create {ref} {commit}\n" for ref, commit in refs.items())
        self._outgoing.run("update-ref", "--stdin", stdin=updates.encode())
        self._outgoing.run("symbolic-ref", "HEAD", branch)
        self._outgoing.run("bundle", "create", "--quiet", file, "--all")
        # `git bundle verify` reads only the header. A fetch hashes every object, and walks them.
        trial = self._new_repository("restored")
        fetch = ("fetch", "--quiet", "--no-auto-maintenance", "--update-head-ok")
        trial.run(*fetch, file, "refs/*:refs/*", env={"GIT_ALLOW_PROTOCOL": "file"})
        if refs_of(trial, "refs") != refs:
            raise GitmemError("the bundle does not restore the store", "`git fsck` may say why.")
        return int(trial.run("rev-list", "--count", "--all"))

    def narrowed(self, tips: Mapping[str, str]) -> dict[str, str]:
        """Rewrite each ref's history to hold only the store's folder, and give the new tips.

        A ref whose history never had the folder is left out.
        """
        walk = ("rev-list", "--topo-order", "--full-history", "--simplify-merges")
        latest = {tip: self.git.ask(*walk, "-1", tip, "--", ".") for tip in set(tips.values())}
        starts = "".join(f"{commit}\n" for commit in latest.values() if commit).encode()
        listed = self.git.run(*walk, "--reverse", "--parents", "--stdin", "--", ".", stdin=starts)
        copies = self._copy([line.split() for line in decode(listed).splitlines()])
        return {ref: copies[commit] for ref, tip in tips.items() if (commit := latest[tip])}

    def _copy(self, commits_and_parents: list[list[str]]) -> dict[str, str]:
        """Copy each commit, with the store's folder as its whole tree. Maps old ids to new."""
        repository = pygit2.Repository(self._outgoing.folder)
        folder = self._layout.prefix.rstrip("/")
        copies: dict[str, str] = {}
        for name, *parents in commits_and_parents:
            commit = repository[name].peel(pygit2.Commit)
            tree = folder in commit.tree and commit.tree[folder]
            tree_id = tree.id if isinstance(tree, pygit2.Tree) else repository.TreeBuilder().write()
            header, _, text = commit.read_raw().partition(b"\n\n")
            lines = [f"tree {tree_id}", *(f"parent {copies[parent]}" for parent in parents)]
            kept = [line for line in header.split(b"\n") if line.startswith(_KEPT_HEADERS)]
            raw = b"\n".join([*map(str.encode, lines), *kept, b"", text])
            copies[name] = str(repository.odb.write(ObjectType.COMMIT, raw))
        return copies

    def _new_repository(self, name: str) -> Git:
        folder = os.path.join(self._scratch, name)
        create_repository(folder)
        return Git(folder)
