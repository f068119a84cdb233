"""Finds in history the two lines of work that a commit joined, and what each made of a memory."""

from collections.abc import Iterator
from typing import NamedTuple

from gitmem.index.cache import View
from gitmem.index.past import texts_of
from gitmem.vcs.log import Commit, read_commits, read_tree


class Branch(NamedTuple):
    """A memory at the end of one line of work. `text` is None if it was deleted there."""

    path: str
    text: str | None
    commits: list[Commit]
    """Those that changed it there, oldest first."""


class Fork(NamedTuple):
    base: Branch
    ours: Branch
    theirs: Branch


def parents_of(view: View, commit: str) -> list[str]:
    return (view.git.ask("rev-list", "-1", "--parents", commit, "--") or "").split()[1:]


def forks_before(view: View, commit: str, path: str) -> Iterator[Fork]:
    """How the file at `path` was merged in this commit: by a merge, or else perhaps by a rebase."""
    parents = parents_of(view, commit)
    if len(parents) == 2:
        yield _fork(view, view.git.ask("merge-base", *parents), parents[0], parents[1], path)
    elif len(parents) == 1:
        for original in _originals(view, commit):
            base = next(iter(parents_of(view, original)), None)
            yield _fork(view, base, parents[0], original, path)


def text_in(view: View, commit: str | None, path: str) -> str | None:
    blobs = read_tree(view.git, commit, [path]) if commit else {}
    return texts_of(view, blobs)[path].decode(errors="replace") if path in blobs else None


def _originals(view: View, commit: str) -> list[str]:
    """The commits that this one may be a rebased copy of. Only the clone that rebased has them."""

    def described(*which: str) -> list[tuple[str, str, str]]:
        form = ("--no-commit-header", "--format=%H %at %ae %s")
        listed = view.git.ask("rev-list", *form, *which, "--") or ""
        return [line.partition(" ") for line in listed.split("\n") if line]

    ((_, _, wanted),) = described("-1", commit)
    return [one for one, _, marks in described("--reflog", "--not", "HEAD") if marks == wanted]


def _fork(view: View, base: str | None, ours: str, theirs: str, path: str) -> Fork:
    tips = {tip: _commits_since(view, base, tip) for tip in (ours, theirs)}
    first_paths = (_path_before(commits, path) for commits in tips.values())
    first = next((one for one in first_paths if one != path), path)
    sides = (_followed(view, commits, tip, first) for tip, commits in tips.items())
    return Fork(Branch(first, text_in(view, base, first), []), *sides)


def _commits_since(view: View, base: str | None, tip: str) -> list[Commit]:
    commits = list(read_commits(view.git, view.layout.prefix, base, tip))
    # In a rebase, the copies of the other side's earlier commits are no work of this side.
    copied = {(one.time, one.email, one.message.subject) for one in commits if one.left_behind}
    return [one for one in commits if (one.time, one.email, one.message.subject) not in copied]


def _path_before(commits: list[Commit], path: str) -> str:
    for commit in reversed(commits):
        path = next((one.former_path or path for one in commit.changes if one.path == path), path)
    return path


def _followed(view: View, commits: list[Commit], tip: str, path: str) -> Branch:
    changing = []
    for commit in commits:
        if change := next((c for c in commit.changes if (c.former_path or c.path) == path), None):
            path = change.path
            changing.append(commit)
    return Branch(path, text_in(view, tip, path), changing)
