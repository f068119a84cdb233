"""Which memory holds in this checkout. This is the only place that decides it.

A memory whose code is missing here gives way to an earlier version of itself, or to a memory that
it supersedes, whose code is here. If only another branch has had its code, it is withheld. If this
branch had the code and changed it, it is stale.
"""

from collections.abc import Iterable
from typing import NamedTuple

from gitmem.citations.branches.descent import SUPERSEDED, lines_from, successors_of
from gitmem.citations.branches.ownership import owners_of
from gitmem.citations.branches.versions import Version, versions_of
from gitmem.citations.roots import Roots
from gitmem.citations.verdicts import CitationVerdict, cited_path, verdicts_of
from gitmem.index.cache import View
from gitmem.index.catalogue import Citation, Row
from gitmem.model.vocabulary import STALE


class Holder(NamedTuple):
    """A version of a memory, with the verdict on each of its citations."""

    row: Row
    body: str | None
    """The text of an earlier version, or None for the present one."""
    citations: list[Citation]
    verdicts: list[CitationVerdict]
    line: tuple[int, ...]
    """The memories from the newest, each of which supersedes the next, down to this one."""
    newest: str
    """The id of the first of those."""

    @property
    def stale(self) -> list[tuple[Citation, CitationVerdict]]:
        pairs = zip(self.citations, self.verdicts, strict=True)
        return [pair for pair in pairs if pair[1].state in STALE]

    @property
    def is_here(self) -> bool:
        return not self.stale and any(verdict.path for verdict in self.verdicts)

    @property
    def remark(self) -> str:
        """Says that this is not the memory's latest form."""
        latest = f"{self.newest} replaces it" if self.line[1:] else "it has a later version"
        return f"It is the one for this checkout. Another branch differs: there, {latest}."


class Difference(NamedTuple):
    """How a memory stands in this checkout, if it is not simply fresh or stale."""

    holders: list[Holder]
    """What is told in its place, which may be nothing."""
    is_elsewhere: bool
    """False if there is nothing to excuse, or if what holds here is stale too."""

    @property
    def reason(self) -> str:
        names = [one.row.id if one.line[1:] else "an earlier version" for one in self.holders]
        instead = f"; {' and '.join(names)} {'holds' if len(names) == 1 else 'hold'} here"
        return "that code is on another branch" + (instead if names else "")


class Lineages:
    """Judges memories together with their predecessors, in few passes over the checkout."""

    def __init__(
        self, view: View, roots: Roots | None, known: list[tuple[Citation, CitationVerdict]]
    ) -> None:
        self._view, self._roots = view, roots
        self._verdicts = {_key(citation): verdict for citation, verdict in known}
        self._owners: dict[str, str | None] = {}

    def differences(self, numbers: set[int]) -> dict[int, Difference]:
        view = self._view
        rows = view.catalogue.numbered(numbers)
        lines = {number: list(lines_from(view, row)) for number, row in rows.items()}
        versions = versions_of(view, {row for some in lines.values() for _, row in some})
        present = {number: Version(row, []) for number, row in rows.items()}
        for citation in view.catalogue.citations(rows):
            present[citation.number].citations.append(citation)
        self._judge([*present.values(), *(one for some in versions.values() for one in some)])
        own = {number: self._holder(present[number], (number,), rows[number]) for number in rows}
        self._trace(own.values())
        found = {}
        for number, row in rows.items():
            each = ((line, one) for line, older in lines[number] for one in versions[older.number])
            candidates = [self._holder(one, line, row) for line, one in each]
            if difference := self._difference(own[number], candidates):
                found[number] = difference
        return found

    def _difference(self, memory: Holder, candidates: list[Holder]) -> Difference | None:
        here = _nearest(one for one in candidates if one.is_here)
        if not memory.stale:  # Its text may have been corrected for other code than it pins.
            earlier = [one for one in here if one.body is not None and one.line == memory.line]
            return Difference(self._told(earlier), False) if earlier else None
        changed_here = [pair for pair in memory.stale if self._owners[_key(pair[0])] != "other"]
        if changed_here:
            # A predecessor may cite other code, which proves nothing by still being here.
            rivals = [one for one in here if all(_rivals(one, *pair) for pair in changed_here)]
            return Difference(told, True) if (told := self._told(rivals)) else None
        if here:
            return Difference(self._told(here), True)
        self._trace(candidates)
        had = _nearest(one for one in candidates if self._owners_of(one) & {"this", "edited"})
        if told := self._told(had):
            return Difference(told, False)
        # This branch changed the very code of a hidden predecessor, and no memory tells how.
        is_open = any(_is_at(one, memory) and not self._has_other_successor(one) for one in had)
        return None if is_open else Difference([], True)

    def _told(self, holders: list[Holder]) -> list[Holder]:
        """Those that nothing else hides, as active memories."""
        return [
            one._replace(row=one.row._replace(inactive=()))
            for one in holders
            if one.row.inactive in ((), SUPERSEDED) and not self._has_other_successor(one)
        ]

    def _has_other_successor(self, holder: Holder) -> bool:
        """Whether it is also superseded by a memory that is not of another branch."""
        successors = successors_of(self._view, holder.row) if len(holder.line) > 1 else []
        for row in (one for one in successors if one.number not in holder.line):
            cited = self._view.catalogue.citations([row.number])
            self._judge([version := Version(row, cited)])
            self._trace([other := self._holder(version, (), row)])
            is_other_form = all(_rivals(holder, *pair) for pair in other.stale)
            if not other.stale or not (self._owners_of(other) == {"other"} or is_other_form):
                return True
        return False

    def _owners_of(self, holder: Holder) -> set[str | None]:
        return {self._owners[_key(citation)] for citation, _ in holder.stale}

    def _holder(self, version: Version, line: tuple[int, ...], newest: Row) -> Holder:
        verdicts = [self._verdicts[_key(citation)] for citation in version.citations]
        return Holder(version.row, version.body, version.citations, verdicts, line, newest.id)

    def _judge(self, versions: list[Version]) -> None:
        every = {_key(one): one for version in versions for one in version.citations}
        if new := {key: one for key, one in every.items() if key not in self._verdicts}:
            verdicts = verdicts_of(self._view, list(new.values()), self._roots)
            self._verdicts |= zip(new, verdicts, strict=True)

    def _trace(self, holders: Iterable[Holder]) -> None:
        stale = {_key(pair[0]): pair for holder in holders for pair in holder.stale}
        if new := {key: pair for key, pair in stale.items() if key not in self._owners}:
            answers = owners_of(self._view, list(new.values()))
            self._owners |= zip(new, answers, strict=True)


def _nearest(holders: Iterable[Holder]) -> list[Holder]:
    """The first of each line of descent."""
    kept: list[Holder] = []
    for holder in holders:
        if all(holder.line[: len(one.line)] != one.line for one in kept):
            kept.append(holder)
    return kept


def _is_at(one: Holder, other: Holder) -> bool:
    """Whether the same changed code stands in the place of both."""
    ours, theirs = ({verdict.now for _, verdict in holder.stale} for holder in (one, other))
    return any(ours & theirs)


def _rivals(holder: Holder, citation: Citation, verdict: CitationVerdict) -> bool:
    """Whether a holder's code is another form of this stale citation's.

    It is if it stands just where that would, or if their file is again just as the holder saw it.
    """
    from gitmem.citations.pins import pin_of
    from gitmem.citations.source_file import SourceFile

    path, root = cited_path(citation), verdict.root
    for own, found in zip(holder.citations, holder.verdicts, strict=True):
        if root is None or found.root != root or found.state in STALE or not found.path:
            continue
        if found.now == verdict.now:
            return True
        data = root.read_if_text(path) if found.path == path else None
        if data is not None and SourceFile(path, data).blob.startswith(pin_of(own.entry).blob):
            return True
    return False


def _key(citation: Citation) -> str:
    entry = citation.entry
    return f"{citation.resource} {entry.get('pin')} {entry.get('clues')} {entry.get('commit')}"
