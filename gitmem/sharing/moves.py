"""Finds what became of each file on one side of a merge.

A name does not say: after a move or a delete, another memory may have taken it.
"""

from collections.abc import Collection, Iterable, Mapping
from itertools import product

from gitmem.model.ids import is_memory_path
from gitmem.vcs.log import Commit, body_words, read_commits
from gitmem.vcs.program import Git
from gitmem.vcs.trees import TreeDifference

# Shares of two texts' words that both have.
_SAME_SUBJECT = 0.5
_SAME_TEXT = 0.8


def fates_between(
    git: Git, base: str, tip: str, changes: Mapping[str, TreeDifference], wanted: Collection[str]
) -> dict[str, str | None]:
    """Map each changed file of `base` to its path at `tip`, or to None if it was deleted.

    The commits are read, so a move is found however the text changed. Those that no commit shows
    are found by their text: if it is the same or, for the `wanted` files, nearly so.
    """
    before = {path: one.before.blob for path, one in changes.items() if one.before}
    after = {path: one.after.blob for path, one in changes.items() if one.after}
    if not (before and after) or (
        before.keys() == after.keys() and before.keys().isdisjoint(wanted)
    ):
        return {path: path if path in after else None for path in before}
    origins = _origins(read_commits(git, "", base, tip), before, after)
    fates: dict[str, str | None] = dict.fromkeys(before)
    for path in sorted(after, key=lambda path: origins[path] != path):
        if (origin := origins[path]) in fates and not fates[origin]:
            fates[origin] = path
    _follow_exact_texts(fates, before, after)
    _follow_like_texts(git, fates, {p: before[p] for p in wanted if p in before}, after)
    return fates


def moves_between(
    git: Git, base: str, tip: str, changes: Mapping[str, TreeDifference]
) -> dict[str, str]:
    """Map the old path of each moved file to its new one."""
    fates = fates_between(git, base, tip, changes, changes)
    return {old: new for old, new in fates.items() if new and new != old}


def _origins(
    commits: Iterable[Commit], before: Mapping[str, str], after: Mapping[str, str]
) -> dict[str, str]:
    """For each file at the tip, the path at which it was in the base, or "" if it is new.

    Versions are traced, and not names, as the commits of several clones are interleaved.
    """
    of_version = {(path, blob): path for path, blob in before.items()}
    latest = {path: path for path in before}
    for commit in commits:
        found = {}
        for path, old, new, former_path in commit.changes:
            source = former_path or path
            if old and new:
                found[path, new] = of_version.get((source, old), latest.get(source, ""))
            elif new:  # It is a new file, unless it was restored.
                found[path, new] = of_version.get((path, new), "")
        of_version |= found
        latest |= {path: origin for (path, _), origin in found.items()}
    return {
        path: of_version.get((path, blob), latest.get(path, "")) for path, blob in after.items()
    }


def _follow_exact_texts(
    fates: dict[str, str | None], before: Mapping[str, str], after: Mapping[str, str]
) -> None:
    """Follow the files that were moved by hand, even if others took their names at once."""
    by_blob = {blob: path for path, blob in after.items() if blob != before.get(path)}
    found = {old: by_blob.pop(before[old]) for old in before if before[old] in by_blob}
    owners = {new: old for old, new in fates.items()}
    for old, new in found.items():
        is_free = new not in owners or (owners[new] == new and new in found)
        if is_free and fates[old] in (None, old):
            fates[old] = new
    for old, new in found.items():
        if fates[old] == new != old and fates.get(new) == new:
            fates[new] = None


def _follow_like_texts(
    git: Git, fates: dict[str, str | None], before: Mapping[str, str], after: Mapping[str, str]
) -> None:
    """Follow the memories whose name is in use at the tip, but perhaps by another memory."""
    doubtful = [p for p in before if is_memory_path(p) and p in after and fates[p] in (None, p)]
    new = set(filter(is_memory_path, after)) - set(fates.values())
    if not (doubtful and new):
        return
    words = body_words(
        git, [*map(before.__getitem__, doubtful), *(after[p] for p in {*new, *doubtful})]
    )

    def likeness(old: str, path: str) -> float:
        one, other = words[before[old]], words[after[path]]
        return len(one & other) / (len(one | other) or 1)

    for old in doubtful:
        if old in new and likeness(old, old) >= _SAME_SUBJECT:  # Deleted, then written again.
            fates[old] = old
            new.remove(old)
    rewritten = [old for old in doubtful if likeness(old, old) < _SAME_SUBJECT]
    for old, path in product(rewritten, sorted(new)):
        if path in new and fates[old] in (None, old) and likeness(old, path) >= _SAME_TEXT:
            fates[old] = path
            new.remove(path)
