"""The memories that cite a piece of code, wherever it stood when they did."""

import os
from typing import NamedTuple

from gitmem.code import STALE, is_pinned
from gitmem.code.resources import Target, target_of
from gitmem.code.results import Citer
from gitmem.code.roots import CodeRoot, Roots
from gitmem.code.unpinned import with_unpinned_placed
from gitmem.code.verdicts import Verdict, cited_target, verdicts_of
from gitmem.errors import InvalidInput
from gitmem.index.cache import View
from gitmem.index.catalogue import Citation
from gitmem.projects import working_folder


class Cited(NamedTuple):
    citation: Citation
    verdict: Verdict


def why(view: View, typed: str, inactive: bool) -> list[Citer]:
    """Each memory once. For lines, the closest citation comes first; else they go down the file."""
    asked = target_of(typed.strip())
    if not (asked and asked.path) or "\0" in typed:
        raise InvalidInput(f"'{typed}' is not a path", "Give PATH, PATH:LINE or PATH::symbol.")
    roots = Roots(view.layout)
    is_absolute = os.path.isabs(asked.path)
    root = roots.seen_from(os.path.realpath(asked.path)) if is_absolute else roots.here
    path = root.as_cited(asked.path, working_folder(), prefer_folder=True) if root else asked.path
    if is_absolute and (root is None or os.path.isabs(path)):
        return []
    found = cited_at(view, roots, root, path)
    if lines := root and found and _lines(root, asked._replace(path=path)):
        found = [one for one in found if _overlaps(one.verdict, path, *lines)]
        found.sort(key=lambda one: one.verdict.last - one.verdict.first)
    rows, citers = view.catalogue.numbered(one.citation.number for one in found), {}
    for citation, verdict in found:
        row = rows[citation.number]
        is_news = row.id not in citers or verdict.state in STALE
        if is_news and (inactive or not row.inactive):
            about = row.id, row.title, row.type, row.trust, citation.resource
            citers[row.id] = Citer(*about, verdict.state, verdict.now, row.inactive)
    return list(citers.values())


def cited_at(view: View, roots: Roots, root: CodeRoot | None, path: str) -> list[Cited]:
    """The citations whose code is in this file or folder, or was and is nowhere now."""
    project = root and roots.project_of(root)
    citations = [
        one
        for one in view.catalogue.citations()
        if (one.entry.get("project", project) == project if is_pinned(one) else _names(one, path))
    ]
    seen_here = roots.standing_in(root)
    verdicts = verdicts_of(view, citations, seen_here)
    verdicts = with_unpinned_placed(view, citations, verdicts, seen_here)
    was_removed = root is None or not os.path.lexists(root.file(path))
    found = [
        Cited(citation, verdict)
        for citation, verdict in zip(citations, verdicts, strict=True)
        if verdict.root == root
        and (
            (verdict.path and _is_in(verdict.path, path))
            or ((was_removed or not verdict.path) and _names(citation, path))
        )
    ]
    return sorted(found, key=lambda one: (not one.verdict.path, one.verdict[1:4], one.citation[:2]))


def _lines(root: CodeRoot, asked: Target) -> tuple[int, int] | None:
    if not asked.symbol:
        return asked.lines
    from gitmem.code.selecting import lines_named
    from gitmem.code.sources import SourceFile

    return lines_named(SourceFile(asked.path, root.read(asked.path)), asked)


def _overlaps(verdict: Verdict, path: str, first: int, last: int) -> bool:
    return verdict.path == path and verdict.first <= last and first <= verdict.last


def _names(citation: Citation, path: str) -> bool:
    target = cited_target(citation)
    return target is not None and _is_in(target.path, path)


def _is_in(path: str, file_or_folder: str) -> bool:
    return file_or_folder in (path, ".") or path.startswith(file_or_folder + "/")
