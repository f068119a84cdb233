"""Finds the commit that this clone was at on a date, whatever has been merged in since.

First parents do not say: after a teammate's merge they lead into the teammate's past.
"""

import re
from typing import NamedTuple

from gitmem.vcs.layout import Repository
from gitmem.vcs.program import Git
from gitmem.vcs.reflogs import moves_of

SYNC_MOVE = "gitmem: sync"
"""What the reflog says when a sync has moved the branch."""

MERGE_SUBJECT = "Merge the remote"

_ARRIVAL = re.compile(f"{SYNC_MOVE}|pull|merge|rebase|reset")
_MERGES_THE_REMOTE = re.compile(
    rf"{MERGE_SUBJECT}|^Merge branch '([^']+)' of (?!.* into (?!\1$))"
    r"|^Merge remote-tracking branch '[^']+'$"
)


class _Dated(NamedTuple):
    time: int
    previous: str | None
    """The parent that the remote was at, if this merged the remote, or else the first."""


def commit_at(git: Git, repository: Repository, time: int) -> str | None:
    """The commit at that time, or None before the first. Commits are dated by author time.

    The search starts from before the first arrival after that time. Further back than this clone
    remembers, it follows the remote's line.
    """
    history = _history(git)
    moves = moves_of(repository, repository.branch_ref)
    starts = [move.old for move in moves if move.time > time and _ARRIVAL.match(move.message)]
    passed: set[str] = set()
    for start in (*starts, next(iter(history), None)):
        commit = start
        while commit in history and commit not in passed:
            if history[commit].time <= time:
                return commit
            passed.add(commit)
            commit = history[commit].previous
    return None


def _history(git: Git) -> dict[str, _Dated]:
    """Every commit that HEAD has, starting with it."""
    listed = git.ask("rev-list", "--no-commit-header", "--format=%at %H %P:%s", "HEAD", "--") or ""
    history = {}
    for line in filter(None, listed.split("\n")):
        ids, _, subject = line.partition(":")
        time, commit, *parents = ids.split()
        if len(parents) > 1 and _MERGES_THE_REMOTE.search(subject):
            parents.reverse()
        history[commit] = _Dated(int(time), parents[0] if parents else None)
    return history
