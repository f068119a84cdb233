"""Searches git's history for pinned code. It goes by content, as a squash or a rebase keeps that.

The commit in a pin only bounds the search. It may lack the code, which was often not committed
when it was cited, and it may be unknown here.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Literal, NamedTuple, TypeAlias

from gitmem.citations.branches.gains import Sides, has_gained, has_reworked
from gitmem.citations.digests import word_checksums
from gitmem.citations.matching import in_cited_file
from gitmem.citations.pins import Pin, pin_of
from gitmem.citations.roots import CodeRoot
from gitmem.citations.source_file import SourceFile
from gitmem.citations.verdicts import CitationVerdict, cited_path
from gitmem.errors import GitmemError
from gitmem.index.catalogue import Citation
from gitmem.vcs.file_versions import Branch, FileChange, blobs_named
from gitmem.vcs.program import Git

Owner: TypeAlias = Literal["this", "edited", "other"] | None
"""The branch that has had some code: `this` one, only some `other`, or None if it is in doubt.

With `edited`, this one has gained it in another form, which may not be committed yet.
"""

_MOST_VERSIONS = 200
_COMMIT = re.compile(r"[0-9a-f]{7,64}")
_GONE = CitationVerdict("gone")


class Sought(NamedTuple):
    pin: Pin
    paths: list[str]
    """The cited file, and the one that the code seems to have gone to."""
    verdict: CitationVerdict
    since: float
    """When its memory was made, which is no later than when it was pinned."""

    @staticmethod
    def of(citation: Citation, verdict: CitationVerdict = _GONE, since: float = 0) -> "Sought":
        paths = dict.fromkeys(filter(None, [cited_path(citation), verdict.path]))
        return Sought(pin_of(citation.entry), list(paths), verdict, since)

    def is_in(self, data: bytes | None) -> bool:
        if data is None:
            return False
        file = SourceFile(self.paths[0], data)
        if file.blob.startswith(self.pin.blob):
            return True
        has_words = self.pin.rare_words <= word_checksums(file.data)
        return has_words and in_cited_file(self.pin, file) is not None

    def at(self, commit: str) -> list[str]:
        """Git's names for its files in that commit."""
        return [f"{commit}:./{path}" for path in self.paths]

    def among(self, changes: Iterable[FileChange]) -> list[FileChange]:
        return [change for change in changes if change.path in self.paths]


class CodeHistory:
    """A pin's commit counts as another branch's only if this one has one of `first_commits`.

    Without them the history was rewritten, and lacks every commit that a pin could name.
    """

    def __init__(self, root: CodeRoot, first_commits: Sequence[str]) -> None:
        self._git, self._branch = Git(root.folder), Branch(root.folder, root.repository)
        self._root, self._fork_from = root, cache(self._branch.fork_from)
        self._is_shallow = root.repository.depth_stamp() != "-"
        self._first_commits = first_commits
        self._blobs: dict[str, bytes | None] = {}

    def owners(
        self, stale: Sequence[tuple[Citation, CitationVerdict]], made: Mapping[int, float]
    ) -> list[Owner]:
        """`made` has the time at which each memory was made, by its number."""
        every = [Sought.of(one, verdict, made[one.number]) for one, verdict in stale]
        sought = {at: one for at, one in enumerate(every) if _can_be_asked_for(one.paths)}
        owners: dict[int, Owner] = {}
        with suppress(GitmemError):  # There is no commit yet, or a partial clone lacks a file.
            self._find(sought, owners)
        return [owners.get(position) for position in range(len(stale))]

    def _find(self, sought: dict[int, Sought], owners: dict[int, Owner]) -> None:
        pinned_at = [one.pin.commit for one in sought.values()]
        names = filter(_COMMIT.fullmatch, {*pinned_at, *self._first_commits})
        commits = self._branch.commits_named(names)
        own = self._branch.own_among(commits.values())
        is_intact = any(commits.get(c) in own for c in self._first_commits)
        # Most stale code is in HEAD, or in the commit that it was pinned at. One read serves all.
        likeliest = {
            position: [*(one.at(commit) if commit in own else ()), *one.at("HEAD")]
            for position, one in sought.items()
            for commit in [commits.get(one.pin.commit, "")]
        }
        self._read(name for names in likeliest.values() for name in names)
        by_commit: dict[str | None, dict[int, Sought]] = defaultdict(dict)
        for position, one in sought.items():
            if self._has(one, likeliest[position]):
                owners[position] = "this"
            else:
                by_commit[commits.get(one.pin.commit)][position] = one
        paths = sorted({path for one in sought.values() for path in one.paths})
        theirs = self._branch.changes_elsewhere(paths, deleted=True) if by_commit else []
        for commit, group in by_commit.items():
            paths = sorted({path for one in group.values() for path in one.paths})
            ours = self._branch.changes_since(commit, paths)
            is_whole = not self._is_shallow or bool(commit and self._branch.meets(commit))
            for position, one in group.items():
                is_from_afar = bool(one.pin.commit) and commit not in own and is_intact
                owner = self._owner(one, commit, one.among(ours), one.among(theirs), is_from_afar)
                owners[position] = owner if is_whole or owner != "other" else None

    def _owner(
        self,
        sought: Sought,
        commit: str | None,
        ours: list[FileChange],
        theirs: list[FileChange],
        is_from_afar: bool,
    ) -> Owner:
        had = list(dict.fromkeys(blob for one in ours for blob in (one.after, one.before) if blob))
        if self._has(sought, had[:_MOST_VERSIONS]):
            return "this"
        if len(had) > _MOST_VERSIONS:
            return None
        others = [change.after for change in theirs if change.after][:_MOST_VERSIONS]
        self._read(others)
        holding = {blob for blob in others if sought.is_in(self._blobs[blob])}
        forward = [(change.before, change.after) for change in theirs]
        later = _reached(holding, forward) - _reached(holding, [(b, a) for a, b in forward])
        if not later.isdisjoint(had):
            return "this"  # That branch changed the code again, and was then squashed into this.
        sides = self._sides(sought, commit, min(holding, default=""), ours)
        if has_gained(sought.pin, sought.paths[0], sides):
            return "edited"
        if not (holding or is_from_afar):
            return None
        # While the other branch lives, the same lines may just have been changed on both.
        is_reworked = has_reworked(sought.pin, sought.verdict, sides)
        return "edited" if is_reworked and not self._is_on_a_branch(sought, holding) else "other"

    def _is_on_a_branch(self, sought: Sought, blobs: set[str]) -> bool:
        changes = self._branch.changes_elsewhere(sought.paths, deleted=False) if blobs else []
        return any(change.after in blobs for change in changes)

    def _sides(
        self, sought: Sought, commit: str | None, pinned: str, ours: list[FileChange]
    ) -> Sides:
        paths = sought.paths
        now = [SourceFile(one, data) for one in paths if (data := self._root.read_if_text(one))]
        if not (ours or now):
            return Sides([], [], [], None)
        fork = self._fork_from(commit, 0 if commit else sought.since)
        if not commit:  # Nothing bounded `ours`, so it also has what came before the fork.
            ours = self._branch.changes_since(fork, paths)
        at_fork = self._files(zip(paths, sought.at(fork), strict=True)) if fork else []
        committed = self._files((change.path, change.after) for change in ours)
        return Sides(at_fork, now, committed, next(iter(self._files([(paths[0], pinned)])), None))

    def _files(self, named: Iterable[tuple[str, str]]) -> list[SourceFile]:
        """A file for each path and name of a blob, if git has that."""
        pairs = [pair for pair in dict.fromkeys(named) if pair[1]]
        self._read(name for _, name in pairs)
        found = ((path, self._blobs[name]) for path, name in pairs)
        return [SourceFile(path, data) for path, data in found if data is not None]

    def _has(self, sought: Sought, names: Sequence[str]) -> bool:
        self._read(names)
        return any(sought.is_in(self._blobs[name]) for name in names)

    def _read(self, names: Iterable[str]) -> None:
        new = {name for name in names if name not in self._blobs}
        self._blobs |= dict.fromkeys(new) | blobs_named(self._git, new)


def _can_be_asked_for(paths: list[str]) -> bool:
    return all(path.isprintable() and not path.startswith(("/", "..")) for path in paths)


def _reached(starts: set[str], steps: list[tuple[str, str]]) -> set[str]:
    """These blobs, and those that the steps lead to from them."""
    reached = set(starts)
    while new := {end for start, end in steps if start in reached and end} - reached:
        reached |= new
    return reached
