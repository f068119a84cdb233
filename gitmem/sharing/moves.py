"""Finds which files one side of a merge has moved, and where to."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from gitmem.vcs.log import read_commits
from gitmem.vcs.message import SYNC_ACTION
from gitmem.vcs.program import Git
from gitmem.vcs.trees import TreeDifference


def moves_between(
    git: Git, base: str, tip: str, changes: Mapping[str, TreeDifference]
) -> dict[str, str]:
    """Map old paths to new. The commits are read, so a move is found however the text changed."""
    gone = {path: one.before for path, one in changes.items() if one.after is None}
    new = {path: one.after for path, one in changes.items() if one.before is None}
    if not (gone and new):
        return {}
    moved_to = defaultdict(list)
    for commit in read_commits(git, "", base, tip):
        for change in commit.changes:
            # A sync renames only to resolve a name clash, so it did not move the base's file.
            moved_aside = commit.message.action == SYNC_ACTION and change.former_path in gone
            if change.former_path and not moved_aside:
                moved_to[change.former_path].append(change.path)
    by_content = {entry: path for path, entry in new.items()}
    moves = {}
    for path, entry in gone.items():
        candidates = (*_reachable(moved_to, path), by_content.get(entry))
        if target := next((one for one in candidates if one in new), None):
            moves[path] = target
            del new[target]
    return moves


def _reachable(moved_to: Mapping[str, list[str]], start: str) -> Iterator[str]:
    seen, stack = {start}, [start]
    while stack:
        for path in moved_to.get(stack.pop(), ()):
            if path not in seen:
                seen.add(path)
                stack.append(path)
                yield path
