"""Compares and builds trees and commits of any files, touching no working file and no branch."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from gitmem.vcs.program import Git, decode, terminated

EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
# For an index of our own, which should lean on no other file.
PLAIN_INDEX = ("-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false")


class Entry(NamedTuple):
    mode: str
    blob: str

    @property
    def is_file(self) -> bool:
        """Not a link, and not a submodule."""
        return self.mode.startswith("100")


class Difference(NamedTuple):
    before: Entry | None
    after: Entry | None


def differences(git: Git, old: str | None, new: str | None) -> dict[str, Difference]:
    """Paths count from the top of the work tree, and keep bytes that are not UTF-8."""
    compare = ("diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none")
    tokens = git.run(*compare, old or EMPTY_TREE, new or EMPTY_TREE, "--").split(b"\0")[:-1]
    found = {}
    for record, path in zip(tokens[::2], tokens[1::2], strict=True):
        old_mode, new_mode, old_blob, new_blob, _ = record[1:].decode().split()
        sides = ((old_mode, old_blob), (new_mode, new_blob))
        found[os.fsdecode(path)] = Difference(*(Entry(*s) if int(s[0]) else None for s in sides))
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
    with tempfile.TemporaryDirectory(prefix="gitmem-") as folder:
        yield {"GIT_INDEX_FILE": os.path.join(folder, "index")}


def write_tree(git: Git, base: str | None, changes: Mapping[str, Entry | None]) -> str:
    """The tree of `base`, with these changes."""
    return _tree_after(git, base, ("-z", "--index-info"), index_lines(changes))


def index_lines(entries: Mapping[str, Entry | None]) -> Iterator[str]:
    """For `update-index --index-info`. Removals go first, as a folder may take a file's place."""
    for path, entry in sorted(entries.items(), key=lambda item: item[1] is not None):
        yield f"{entry.mode} {entry.blob}\t{path}" if entry else f"0 {'0' * 40}\t{path}"


def write_commit(
    git: Git, tree: str, parents: Sequence[str], text: str, env: Mapping[str, str] | None = None
) -> str:
    """Signed, if git is set to sign."""
    signing = ["-S"] * git.is_on("commit.gpgsign")
    arguments = ["commit-tree", *signing, *(f"-p{parent}" for parent in parents), tree]
    return decode(git.run(*git.identity_options, *arguments, stdin=text.encode(), env=env)).strip()


def refs_of(git: Git, *prefixes: str) -> dict[str, str]:
    listed = decode(git.run("for-each-ref", "--format=%(refname) %(objectname)", *prefixes))
    return dict(line.split(" ") for line in listed.split("\n") if line)


def count_commits(git: Git, tip: str, without: Sequence[str | None], within: str = "") -> int:
    """A commit in `without` that this repository lacks takes nothing away."""
    excluded = (f"^{commit}" for commit in without if commit)
    paths = ["."] if within else []
    return int(git.run("rev-list", "--count", "--ignore-missing", tip, *excluded, "--", *paths))


def is_ancestor(git: Git, commit: str, of: str) -> bool:
    return git.ask("merge-base", "--is-ancestor", commit, of) is not None


def uncommitted_paths(git: Git, prefix: str) -> list[str]:
    """Every file at or below git's folder that may differ from HEAD, unless it is ignored."""
    status = ("status", "--porcelain", "-z", "--no-renames", "--ignore-submodules=all")
    lines = git.run(*status, "--untracked-files=all", "--", ".").split(b"\0")[:-1]
    paths = {os.fsdecode(line[3:]).removeprefix(prefix) for line in lines}
    return sorted(path for path in paths if not path.endswith("/"))  # That is another repository.


def tree_with_files(git: Git, base: str | None, paths: Sequence[str]) -> str:
    """The tree of `base`, with these files as they are on the disk."""
    return _tree_after(git, base, ("--add", "--remove", "--replace", "-z", "--stdin"), paths)


def _tree_after(git: Git, base: str | None, update: Sequence[str], lines: Iterable[str]) -> str:
    with scratch_index() as env:
        git.run(*PLAIN_INDEX, "read-tree", base or "--empty", env=env)
        git.run(*PLAIN_INDEX, "update-index", *update, stdin=terminated(lines), env=env)
        return decode(git.run(*PLAIN_INDEX, "write-tree", env=env)).strip()
