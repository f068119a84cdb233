"""Where the files that one side of a merge no longer has have gone."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from gitmem.vcs.log import read_commits
from gitmem.vcs.message import SYNC_ACTION
from gitmem.vcs.program import Git
from gitmem.vcs.trees import Difference


def moves_between(
    git: Git, base: str, tip: str, changes: Mapping[str, Difference]
) -> dict[str, str]:
    """By the commits, so that a move is followed however much the text has changed since."""
    gone = {path: one.before for path, one in changes.items() if one.after is None}
    new = {path: one.after for path, one in changes.items() if one.before is None}
    if not (gone and new):
        return {}
    onward = defaultdict(list)
    for commit in read_commits(git, "", base, tip):
        for change in commit.changes:
            # What made way for a file of the base was another memory of the same name.
            made_way = commit.message.action == SYNC_ACTION and change.former_path in gone
            if change.former_path and not made_way:
                onward[change.former_path].append(change.path)
    by_content = {entry: path for path, entry in new.items()}
    moves = {}
    for path, entry in gone.items():
        candidates = (*_reachable(onward, path), by_content.get(entry))
        if target := next((one for one in candidates if one in new), None):
            moves[path] = target
            del new[target]
    return moves


def _reachable(onward: Mapping[str, list[str]], start: str) -> Iterator[str]:
    seen, stack = {start}, [start]
    while stack:
        for path in onward.get(stack.pop(), ()):
            if path not in seen:
                seen.add(path)
                stack.append(path)
                yield path
