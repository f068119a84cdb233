"""Chooses what to tell at the moment of action: when an agent opens a file or runs a command.

Memories on the very lines, and rules for the file, are told in full. The file's other memories,
and procedures that quote the command, are named.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from gitmem.citations.cited_files import may_be_cited
from gitmem.citations.roots import CodeRoot, Roots
from gitmem.citations.why import cited_at
from gitmem.delivery.commands import commands_in
from gitmem.delivery.context import Section
from gitmem.delivery.offers import ALWAYS, FULL, NAMED, Offers, merged, of_rows
from gitmem.delivery.visibility import Visibility
from gitmem.files import is_within
from gitmem.index.cache import View
from gitmem.model.globs import matching_glob
from gitmem.settings.projects import working_folder

Lines: TypeAlias = list[tuple[int, int]]
"""Ranges of lines, each as its first and last."""
END_OF_FILE = 10**9
Reasons: TypeAlias = dict[int, str]
"""Why each memory is offered, by its number, in the order to tell them."""

_MOST_READ = 60


class _Kind(NamedTuple):
    heading: str
    depth: str
    budget: int
    most: int = _MOST_READ


_KINDS = (
    _Kind("They cite this code.", FULL, 500),
    # Like a core memory, a rule is never cut to a part of its text.
    _Kind("Rules for such files.", ALWAYS, 1200),
    _Kind("They cite other lines of it; `read` opens one.", NAMED, 200, most=5),
    _Kind("Procedures that quote this command; `read` opens one.", NAMED, 150, most=3),
)
ACTION_BUDGET = sum(kind.budget for kind in _KINDS)


class Touched(NamedTuple):
    """Some lines of a file, or with None all. A file that a search came upon is not opened."""

    path: str
    lines: Lines | None = None
    is_opened: bool = True


class Action(NamedTuple):
    touched: Sequence[Touched]
    commands: Sequence[Sequence[str]]


class _Place(NamedTuple):
    root: CodeRoot | None
    path: str
    touched: Touched


def reasons_for(action: Action, view: View) -> list[Reasons]:
    """One store's memories for each section, whether or not this agent may be told them."""
    procedures = _procedures(view, action.commands)
    if not action.touched:
        return [{}, {}, {}, procedures]
    roots = Roots(view.layout)
    places = list(_places(roots, action.touched))
    on_the_lines, nearby = _citing(view, roots, places)
    return [on_the_lines, _rules(view, places), nearby, procedures]


def offers_for(each: Sequence[Reasons], view: View, visibility: Visibility) -> list[Offers]:
    return [
        _offered(view, visibility, reasons, kind.depth) if reasons else Offers([])
        for reasons, kind in zip(each, _KINDS, strict=True)
    ]


def sections_of(stores: Sequence[list[Offers]]) -> list[Section]:
    return [
        Section(kind.heading, merged([each[place] for each in stores]), kind.budget, kind.most)
        for place, kind in enumerate(_KINDS)
    ]


def _places(roots: Roots, touched: Iterable[Touched]) -> Iterator[_Place]:
    """Each file by its path in its checkout or, outside any repository, in the working folder."""
    for one in touched:
        if root := roots.seen_from(os.path.realpath(os.path.dirname(one.path))):
            if path := root.relative(one.path):
                yield _Place(root, path, one)
        elif is_within(one.path, folder := working_folder()):
            yield _Place(None, os.path.relpath(one.path, folder).replace(os.sep, "/"), one)


def _citing(view: View, roots: Roots, places: Sequence[_Place]) -> tuple[Reasons, Reasons]:
    """The memories on the touched lines, the narrowest first, and then the others, the nearest."""
    found = []
    for root, path, touched in places:
        if not (root and may_be_cited(view, roots, root, path)):
            continue
        for citation, verdict in cited_at(view, roots, root, path):
            gap = _gap(touched.lines, verdict.first, verdict.last)
            if touched.is_opened or not gap:
                width = verdict.last - verdict.first if verdict.path else END_OF_FILE
                found.append((gap, width, citation.number, f"cites {verdict.now or path}"))
    on_the_lines: Reasons = {}
    nearby: Reasons = {}
    for gap, _, number, why in sorted(found):
        if number not in on_the_lines:
            (nearby if gap else on_the_lines).setdefault(number, why)
    return on_the_lines, nearby


def _gap(lines: Lines | None, first: int, last: int) -> int:
    """How far cited lines are from the touched ones: 0 if they overlap."""
    if lines is None:
        return 0
    return min((max(first - end, start - last, 0) for start, end in lines), default=END_OF_FILE)


def _rules(view: View, places: Sequence[_Place]) -> Reasons:
    paths = [place.path for place in places if place.touched.is_opened]
    reasons = {
        number: f"applies to {glob}"
        for number, patterns in (view.catalogue.globs() if paths else {}).items()
        for path in paths
        if (glob := matching_glob(patterns, path))
    }
    return _most_important_first(view, reasons)


def _procedures(view: View, commands: Iterable[Sequence[str]]) -> Reasons:
    reasons = {
        number: f"quotes `{command.name}`"
        for words in commands
        for command in commands_in(words)
        if command.may_be_quoted
        for number, text in view.catalogue.procedures_with(command.program)
        if command.is_quoted_in(text)
    }
    return _most_important_first(view, reasons)


def _most_important_first(view: View, reasons: Reasons) -> Reasons:
    rows = view.catalogue.numbered(reasons).values() if reasons else ()
    in_order = sorted(rows, key=lambda row: (-row.importance, row.id))
    return {row.number: reasons[row.number] for row in in_order}


def _offered(view: View, visibility: Visibility, reasons: Reasons, depth: str) -> Offers:
    rows = view.catalogue.numbered(reasons)
    view.fading.prepare(list(rows.values()))
    allowed = [row for row in map(rows.get, reasons) if row and visibility.may_offer(row, False)]
    told_as = FULL if depth == ALWAYS else depth
    best = [
        one._replace(
            hit=replace(one.hit, why=reasons.get(one.row.number, one.hit.why), depth=told_as)
        )
        for one in of_rows(
            view, visibility, allowed[:_MOST_READ], "holds in this checkout", depth
        ).best
    ]
    return Offers(best, len(allowed[_MOST_READ:]))
