"""The problems that only the whole store can show: links that lead nowhere, and cycles."""

import os
from collections.abc import Iterable, Iterator
from functools import cache, partial
from typing import TYPE_CHECKING

from gitmem.errors import some_of
from gitmem.index.cache import View
from gitmem.index.catalogue import Edge, Row
from gitmem.model.ids import EXTENSION, last_segment, name_key
from gitmem.model.links import Resolver, has_anchor, relative_path, resolve_link
from gitmem.model.problems import Problem, problem
from gitmem.model.vocabulary import SUPERSESSION

if TYPE_CHECKING:
    from gitmem.model.secrets import Secret


def problems_of(view: View, row: Row, edges: list[Edge]) -> list[Problem]:
    found = [*view.catalogue.problems(row.number), *link_problems(view, edges)]
    if row in view.catalogue.in_cycles():
        found.append(cycle_problem(view, row))
    return in_order(found)


def in_order(problems: Iterable[Problem]) -> list[Problem]:
    return sorted(dict.fromkeys(problems), key=lambda one: (one.path, one.line))


def link_problems(view: View, edges: Iterable[Edge]) -> Iterator[Problem]:
    return (found for _, found in faulty_links(view, edges))


def faulty_links(view: View, edges: Iterable[Edge]) -> Iterator[tuple[Edge, Problem]]:
    fault_of = cache(_Checker(view).fault)
    for edge in edges:
        if fault := fault_of(edge._replace(link=edge.link.anywhere)):
            code, cause = fault
            written = f"[[{edge.link.text}]]" if edge.link.wiki else f"({edge.link.text})"
            yield edge, problem(edge.source_path, edge.link.line, code, f"{written} {cause}")


def cycle_problem(view: View, row: Row) -> Problem:
    edges = view.catalogue.edges_from(row.number)
    line = next((edge.link.line for edge in edges if edge.link.rel in SUPERSESSION), 1)
    message = "this memory is on a cycle of `supersedes`, so the cycle hides nothing"
    return problem(row.path, line, "bad-value", message)


def duplicate_problem(row: Row) -> Problem:
    return problem(row.path, 1, "duplicate-id", f"another file has the id {row.id} too; rename one")


def secret_problem(path: str, secret: "Secret") -> Problem:
    what = "this" if secret.line else "its name"
    message = f"{what} looks like {secret.kind}, so the file stays uncommitted"
    return problem(path, secret.line or 1, "secret", message)


def last_known_id(view: View, name: str) -> str | None:
    """The id, now or when it was deleted, of a memory that once had this name."""
    key = name_key(name).strip("./")
    for earlier in view.history.ids_ever(last_segment(key)):
        if f"/{name_key(earlier)}".endswith(f"/{key}") and not view.catalogue.get(earlier):
            return view.history.latest_name(earlier)
    return None


class _Checker:
    """Asks the catalogue about each name and each target once, however many links have it."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._names = Resolver(view.catalogue.names)
        self._anchors = cache(lambda number: set(view.catalogue.contents(number).anchors))
        self._what_became_of = cache(partial(_what_became_of, view))

    def fault(self, edge: Edge) -> tuple[str, str] | None:
        if edge.target_number is not None:
            if not edge.anchor or has_anchor(edge.anchor, self._anchors(edge.target_number)):
                return None
            place = "block" if edge.anchor.startswith("^") else "heading"
            return "broken-link", f"names a {place} that {edge.target} does not have"
        candidates, _ = resolve_link(edge.link, edge.source, self._names)
        if candidates:
            return "ambiguous-link", f"could be {some_of(candidates, most=20)}"
        if edge.optional or _is_other_file(self._view, edge):
            return None
        return "broken-link", self._what_became_of(edge.link.name)


def _is_other_file(view: View, edge: Edge) -> bool:
    """Whether the link finds a folder, an attachment, an ignored note or a page in Org mode."""
    name = edge.link.name
    files = [view.layout.file(relative_path(name, edge.source))]
    if edge.link.wiki or name.startswith("/"):
        files.append(view.layout.file(relative_path(name.lstrip("/"), "")))
    is_there = os.path.isfile if edge.link.wiki else os.path.exists
    notes = (file + ending for file in files for ending in (EXTENSION, ".org"))
    return any(map(is_there, files)) or any(map(os.path.isfile, notes))


def _what_became_of(view: View, name: str) -> str:
    latest = last_known_id(view, name)
    if latest is None:
        return "names no memory"
    if view.catalogue.get(latest):
        return f"names a memory that has moved to {latest}"
    return f"names {latest}, which was deleted"
