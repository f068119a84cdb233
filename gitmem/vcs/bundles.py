"""Writes git bundles from a scratch repository, which borrows the store's objects.

So a bundle can hold commits and refs that the store has not, and a read-only store can be saved.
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

# Not a signature, which would no longer hold.
_KEPT_HEADERS = (b"author ", b"committer ", b"encoding ")


class Bundler:
    def __init__(self, layout: Layout, scratch: str) -> None:
        Git(layout.root).refuse_unsupported()
        self._layout, self._scratch = layout, scratch
        self._own = self._new_repository("outgoing")
        objects = os.path.join(self._own.folder, ".git", "objects")
        with open(os.path.join(objects, "info", "alternates"), "wb") as file:
            file.write(os.fsencode(os.path.join(layout.repository.common_dir, "objects")))
        self.git = Git(layout.root, {"GIT_OBJECT_DIRECTORY": objects})
        """The store's repository, whose new objects go to the scratch one."""

    def write(self, file: str, refs: Mapping[str, str], branch: str) -> int:
        """Write the bundle, and restore it as a test. Gives the number of its commits."""
        updates = "".join(f"create {ref} {commit}\n" for ref, commit in refs.items())
        self._own.run("update-ref", "--stdin", stdin=updates.encode())
        self._own.run("symbolic-ref", "HEAD", branch)
        self._own.run("bundle", "create", "--quiet", file, "--all")
        # `git bundle verify` reads only the header. A fetch hashes every object, and walks them.
        trial = self._new_repository("restored")
        fetch = ("fetch", "--quiet", "--no-auto-maintenance", "--update-head-ok")
        trial.run("-c", "protocol.file.allow=always", *fetch, file, "refs/*:refs/*")
        if refs_of(trial, "refs") != refs:
            raise GitmemError("the bundle does not restore the store", "`git fsck` may say why.")
        return int(trial.run("rev-list", "--count", "--all"))

    def narrowed(self, tips: Mapping[str, str]) -> dict[str, str]:
        """These refs, in a history of the store's folder alone. One that never had it goes."""
        walk = ("rev-list", "--topo-order", "--full-history", "--simplify-merges")
        latest = {tip: self.git.ask(*walk, "-1", tip, "--", ".") for tip in set(tips.values())}
        starts = "".join(f"{commit}\n" for commit in latest.values() if commit).encode()
        listed = self.git.run(*walk, "--reverse", "--parents", "--stdin", "--", ".", stdin=starts)
        copies = self._copy([line.split() for line in decode(listed).splitlines()])
        return {ref: copies[commit] for ref, tip in tips.items() if (commit := latest[tip])}

    def _copy(self, lineage: list[list[str]]) -> dict[str, str]:
        """Give each commit the store's folder as its whole tree, and the listed parents."""
        repository = pygit2.Repository(self._own.folder)
        folder = self._layout.prefix.rstrip("/")
        copies: dict[str, str] = {}
        for name, *parents in lineage:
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
