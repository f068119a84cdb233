"""Compares and builds trees and commits of any files, touching no working file and no branch."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from gitmem.scratch import scratch_folder
from gitmem.vcs.program import STATUS, Git, decode, nul_terminated

EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
# Options for a scratch index, which must not depend on any other file.
PLAIN_INDEX = ("-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false")


class TreeEntry(NamedTuple):
    mode: str
    blob: str

    @property
    def is_file(self) -> bool:
        """Whether this is a regular file: not a link, and not a submodule."""
        return self.mode.startswith("100")


class TreeDifference(NamedTuple):
    before: TreeEntry | None
    after: TreeEntry | None

    def accounts_for(self, blob: str | None) -> bool:
        """Whether a working file with this blob is safe to replace: absent, or equal to a side."""
        return blob is None or any(entry and entry.blob == blob for entry in self)


def differences(git: Git, old: str | None, new: str | None) -> dict[str, TreeDifference]:
    """The files that differ, by path from the work tree's top. Paths need not be UTF-8."""
    compare = ("diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none")
    tokens = git.run(*compare, old or EMPTY_TREE, new or EMPTY_TREE, "--").split(b"\0")[:-1]
    found = {}
    for record, path in zip(tokens[::2], tokens[1::2], strict=True):
        old_mode, new_mode, old_blob, new_blob, _ = record[1:].decode().split()
        before = TreeEntry(old_mode, old_blob) if int(old_mode) else None
        after = TreeEntry(new_mode, new_blob) if int(new_mode) else None
        found[os.fsdecode(path)] = TreeDifference(before, after)
    return found


def paths_in(git: Git, commit: str) -> list[str]:
    listed = git.run("ls-tree", "-r", "-z", "--name-only", commit)
    return [os.fsdecode(path) for path in listed.split(b"\0")[:-1]]


def write_blob(git: Git, path: str, data: bytes) -> str:
    """Store a working file's bytes, through the filters of its path."""
    return decode(git.run("hash-object", "-w", "--stdin", f"--path={path}", stdin=data)).strip()


@contextmanager
def scratch_index() -> Iterator[dict[str, str]]:
    """The environment in which git uses an empty index."""
    with scratch_folder() as folder:
        yield {"GIT_INDEX_FILE": os.path.join(folder, "index")}


def write_tree(git: Git, base: str | None, changes: Mapping[str, TreeEntry | None]) -> str:
    """The tree of `base`, with these changes."""
    return _tree_after(git, base, ("-z", "--index-info"), index_lines(changes))


def index_lines(entries: Mapping[str, TreeEntry | None]) -> Iterator[str]:
    """Input for `--index-info`. Removals go first, as a folder may take a file's place."""
    for path, entry in sorted(entries.items(), key=lambda item: item[1] is not None):
        yield f"{entry.mode} {entry.blob}\t{path}" if entry else f"0 {'0' * 40}\t{path}"


def write_commit(
    git: Git, tree: str, parents: Sequence[str], text: str, env: Mapping[str, str] | None = None
) -> str:
    """Make a commit on no branch, signed if git is set to sign."""
    signing = ["-S"] if git.is_on("commit.gpgsign") else []
    arguments = ["commit-tree", *signing, *(f"-p{parent}" for parent in parents), tree]
    return decode(git.run(*git.identity_options, *arguments, stdin=text.encode(), env=env)).strip()


def refs_of(git: Git, *prefixes: str) -> dict[str, str]:
    listed = decode(git.run("for-each-ref", "--format=%(refname) %(objectname)", *prefixes))
    return dict(line.split(" ") for line in listed.split("\n") if line)


def count_commits(git: Git, tip: str, without: Sequence[str | None], within: str = "") -> int:
    """Count the commits that `tip` has and `without` has not. An unknown commit excludes none.

    If `within` is not empty, only commits that change git's folder count.
    """
    excluded = (f"^{commit}" for commit in without if commit)
    paths = ["."] if within else []
    return int(git.run("rev-list", "--count", "--ignore-missing", tip, *excluded, "--", *paths))


def is_ancestor(git: Git, commit: str, of: str) -> bool:
    return git.ask("merge-base", "--is-ancestor", commit, of) is not None


def uncommitted_paths(git: Git, prefix: str) -> list[str]:
    """Every file at or below git's folder that may differ from HEAD, unless it is ignored."""
    lines = git.run(*STATUS, "--untracked-files=all", "--", ".").split(b"\0")[:-1]
    paths = {os.fsdecode(line[3:]).removeprefix(prefix) for line in lines}
    return sorted(path for path in paths if not path.endswith("/"))  # A nested repository.


def tree_with_files(git: Git, base: str | None, paths: Sequence[str]) -> str:
    """The tree of `base`, with these files as they are on the disk."""
    return _tree_after(git, base, ("--add", "--remove", "--replace", "-z", "--stdin"), paths)


def _tree_after(git: Git, base: str | None, update: Sequence[str], lines: Iterable[str]) -> str:
    with scratch_index() as env:
        git.run(*PLAIN_INDEX, "read-tree", base or "--empty", env=env)
        git.run(*PLAIN_INDEX, "update-index", *update, stdin=nul_terminated(lines), env=env)
        return decode(git.run(*PLAIN_INDEX, "write-tree", env=env)).strip()
