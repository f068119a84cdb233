"""Finds the memories that cite a piece of code, even if it has moved since they did."""

import os
from typing import TYPE_CHECKING, NamedTuple

from gitmem.citations.branches.here import holders_of
from gitmem.citations.resources import Target, target_of
from gitmem.citations.results import Citer
from gitmem.citations.roots import CodeRoot, Roots
from gitmem.citations.unpinned import with_unpinned_placed
from gitmem.citations.verdicts import CitationVerdict, cited_target, verdicts_of
from gitmem.errors import InvalidInput
from gitmem.index.cache import View
from gitmem.index.catalogue import Citation
from gitmem.model.vocabulary import ELSEWHERE, STALE, is_pinned
from gitmem.settings.projects import working_folder

if TYPE_CHECKING:
    from gitmem.citations.branches.holding import Holder


class JudgedCitation(NamedTuple):
    citation: Citation
    verdict: CitationVerdict


def why(view: View, typed: str, inactive: bool) -> list[Citer]:
    """The memories that cite this code, each once, in order of path and line.

    If lines or a symbol were asked for, the narrowest citation comes first.
    """
    roots = Roots(view.layout)
    root, asked = place_named(roots, typed)
    path = asked.path
    if os.path.isabs(path):
        return []
    found, holders = held_at(view, roots, root, path)
    if lines := root and found and _lines(root, asked):
        found = [one for one in found if _overlaps(one.verdict, path, *lines)]
        found.sort(key=lambda one: one.verdict.last - one.verdict.first)
    rows = view.catalogue.numbered(one.citation.number for one in found)
    citers: dict[str, Citer] = {}
    for citation, verdict in found:
        holder = holders.get(citation.number)
        row = holder.row if holder else rows[citation.number]
        is_better = row.id not in citers or (
            verdict.state in STALE and not (verdict.minor and citers[row.id].state in STALE)
        )
        if is_better and (inactive or not (row.inactive or verdict.state == ELSEWHERE)):
            common = row.id, row.title, row.type, row.trust, citation.resource
            standing = verdict.state, verdict.now, row.inactive, verdict.minor
            citers[row.id] = Citer(*common, *standing, holder.remark if holder else None)
    return list(citers.values())


def place_named(roots: Roots, typed: str) -> tuple[CodeRoot | None, Target]:
    """A typed place, with its path from its code root. Outside any root, it stays as typed."""
    asked = target_of(typed.strip())
    if not (asked and asked.path) or "\0" in typed:
        raise InvalidInput(f"'{typed}' is not a path", "Give PATH, PATH:LINE or PATH::symbol.")
    is_absolute = os.path.isabs(asked.path)
    root = roots.seen_from(os.path.realpath(asked.path)) if is_absolute else roots.here
    path = root.as_cited(asked.path, working_folder(), prefer_folder=True) if root else asked.path
    return root, asked._replace(path=path)


def cited_at(view: View, roots: Roots, root: CodeRoot | None, path: str) -> list[JudgedCitation]:
    """The citations whose code is in this file or folder, or was there and is nowhere now."""
    return [one for one in held_at(view, roots, root, path)[0] if one.verdict.state != ELSEWHERE]


def held_at(
    view: View, roots: Roots, root: CodeRoot | None, path: str
) -> tuple[list[JudgedCitation], dict[int, "Holder"]]:
    """As `cited_at`, with each memory that holds here only because another branch differs.

    Such a memory has the citations of the version that holds. Those of a memory that does not
    hold here are included, as `elsewhere`.
    """
    project = root and roots.project_of(root)
    citations = [one for one in view.catalogue.citations() if _may_be_at(one, project, path)]
    seen_here = roots.standing_in(root)
    verdicts = verdicts_of(view, citations, seen_here)
    pairs = list(zip(citations, verdicts, strict=True))
    # What stands in for a stale memory may be anywhere.
    near = {one.number for one, its in pairs if its.state in STALE or _is_in(its.path or "", path)}
    pairs = [pair for pair in pairs if pair[0].number in near]
    instead = holders_of(view, [one for one, _ in pairs], seen_here, [its for _, its in pairs])
    holders = {holder.row.number: holder for some in instead.values() for holder in some}
    if instead:
        judged = [
            (citation, CitationVerdict(ELSEWHERE, root=verdict.root) if is_away else verdict)
            for citation, verdict in zip(citations, verdicts, strict=True)
            for is_away in [citation.number in instead]
            if citation.number not in holders
        ]
        for holder in holders.values():
            judged += zip(holder.citations, holder.verdicts, strict=True)
        citations, verdicts = [one for one, _ in judged], [one for _, one in judged]
    verdicts = with_unpinned_placed(view, citations, verdicts, seen_here)
    was_removed = root is None or not os.path.lexists(root.file(path))
    found = [
        JudgedCitation(citation, verdict)
        for citation, verdict in zip(citations, verdicts, strict=True)
        if verdict.root == root
        and (
            (verdict.path and _is_in(verdict.path, path))
            or ((was_removed or not verdict.path) and _cites_path(citation, path))
        )
    ]
    found.sort(key=lambda one: (not one.verdict.path, one.verdict[1:4], one.citation[:2]))
    return found, holders


def _may_be_at(citation: Citation, project: str | None, path: str) -> bool:
    if is_pinned(citation.entry):  # Its code may have moved anywhere in its project.
        return bool(citation.entry.get("project", project) == project)
    return _cites_path(citation, path)


def _lines(root: CodeRoot, asked: Target) -> tuple[int, int] | None:
    if not asked.symbol:
        return asked.lines
    from gitmem.citations.selecting import lines_named
    from gitmem.citations.source_file import SourceFile

    return lines_named(SourceFile(asked.path, root.read(asked.path)), asked)


def _overlaps(verdict: CitationVerdict, path: str, first: int, last: int) -> bool:
    return verdict.path == path and verdict.first <= last and first <= verdict.last


def _cites_path(citation: Citation, path: str) -> bool:
    target = cited_target(citation)
    return target is not None and _is_in(target.path, path)


def _is_in(path: str, file_or_folder: str) -> bool:
    return file_or_folder in (path, ".") or path.startswith(file_or_folder + "/")
