"""The versions that some files have had, on this branch and on the others."""

import os
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from io import BytesIO
from typing import NamedTuple

from gitmem.vcs.layout import Repository
from gitmem.vcs.program import Git, fields

_CHANGES = (
    *("--literal-pathspecs", "log", "--stdin", "--format=", "--raw", "-z", "--no-abbrev"),
    *("--no-renames", "--relative", "--root", "--full-history", "--diff-merges=first-parent"),
    "--no-show-signature",
)
_CHANGE = re.compile(rb":\d+ \d+ (\w+) (\w+) \w+\0([^\0]*)\0")


class FileChange(NamedTuple):
    """What one commit did to one file. `before` and `after` are blob ids, or "" for no file."""

    path: str
    before: str
    after: str


class Branch:
    """The past of a checkout's HEAD. Paths start from `folder`."""

    def __init__(self, folder: str, repository: Repository) -> None:
        self._git, self._ref = Git(folder), repository.branch_ref

    @cached_property
    def _tips(self) -> list[str]:
        """HEAD, and where its branch stood before, as it did until an amend or a rebase."""
        earlier = self._ref and self._git.ask("rev-list", "--walk-reflogs", self._ref, "--")
        return ["HEAD", *dict.fromkeys((earlier or "").split())]

    def commits_named(self, names: Iterable[str]) -> dict[str, str]:
        """The full id for each of these abbreviated ones, if the repository has that commit."""
        wanted = sorted(names)
        request = _lines(f"{name}^{{commit}}" for name in wanted)
        answers = self._git.run("cat-file", "--batch-check=%(objectname)", stdin=request)
        pairs = zip(wanted, answers.decode().splitlines(), strict=True)
        return {name: commit for name, commit in pairs if commit.isalnum()}

    def own_among(self, commits: Iterable[str]) -> set[str]:
        """Those of these commits that are in this branch's past."""
        wanted = set(commits)
        request = _lines([*wanted, *(f"^{tip}" for tip in self._tips)])
        return wanted - set(self._git.run("rev-list", "--stdin", stdin=request).decode().split())

    def meets(self, commit: str) -> bool:
        """Whether the history at hand shows where this branch and that commit parted."""
        return self._git.ask("merge-base", "HEAD", commit) is not None

    def fork_from(self, commit: str | None, time: float) -> str | None:
        """Where this branch parted from that commit. If git lacks it, where it stood at `time`."""
        if commit:
            return self._git.ask("merge-base", "HEAD", commit)
        last = ("rev-list", "-1", "--first-parent")
        before = self._git.ask(*last, f"--min-age={max(int(time) - 1, 0)}", "HEAD", "--")
        return before or self._git.ask(*last, "--max-parents=0", "HEAD", "--")

    def changes_since(self, commit: str | None, paths: Sequence[str]) -> list[FileChange]:
        """What this branch did to these files, other than in `commit` and before it."""
        return self._changes([*self._tips, *([f"^{commit}"] if commit else [])], paths)

    def changes_elsewhere(self, paths: Sequence[str], *, deleted: bool) -> list[FileChange]:
        """What only other branches did to these files. `deleted` adds those that a reflog has."""
        others = ["--all", "--reflog"] if deleted else ["--all"]
        return self._changes([f"^{tip}" for tip in self._tips], paths, *others)

    def _changes(self, ends: list[str], paths: Sequence[str], *more: str) -> list[FileChange]:
        output = self._git.run(*_CHANGES, *more, "--", *paths, stdin=_lines(ends))
        return [
            FileChange(os.fsdecode(path), *(one.decode() if one.strip(b"0") else "" for one in ids))
            for *ids, path in _CHANGE.findall(output)
        ]


def blobs_named(git: Git, names: Iterable[str]) -> dict[str, bytes]:
    """The bytes for each name, such as a blob id or `COMMIT:./PATH`, that git has a blob for."""
    wanted, found = sorted({name for name in names if name.isprintable()}), {}
    output = BytesIO(git.run("cat-file", "--batch", stdin=_lines(wanted)) if wanted else b"")
    for name in wanted:
        if head := re.fullmatch(rb"\w+ (\w+) (\d+)\n", output.readline()):
            data = output.read(int(head[2]) + 1)[:-1]
            if head[1] == b"blob":
                found[name] = data
    return found


def paths_changed_since(git: Git, commit: str) -> list[str] | None:
    """The files that are new or differ from that commit, or None if git does not have it."""
    changed = git.ask("diff-index", "-z", "--name-only", "--relative", commit, "--")
    if changed is None:
        return None
    untracked = fields(git.run("ls-files", "-zo", "--exclude-standard"))
    return [*filter(None, changed.split("\0")), *untracked]


def _lines(texts: Iterable[str]) -> bytes:
    return os.fsencode("".join(f"{text}\n" for text in texts))
