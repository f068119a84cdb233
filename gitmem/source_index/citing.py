"""Joins indexed source to the memories that cite it, by where the cited code stands now."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from gitmem.code.resources import Target
from gitmem.code.roots import CodeRoot, Roots
from gitmem.code.unpinned import with_unpinned_placed
from gitmem.code.verdicts import cited_target, verdicts_of
from gitmem.index.cache import View
from gitmem.indexed.coverage import has_changed
from gitmem.indexed.ingest import roots_in
from gitmem.indexed.survey import Root, is_same_checkout

CITES = "cites"


class Cited(NamedTuple):
    """The numbers of a memory and of an entry, each in its own catalogue."""

    memory: int
    entry: int
    state: str


def cited(present: View, code: View, path: str | None = None) -> Iterator[Cited]:
    """All citations of indexed source, or those of one file."""
    indexed = roots_in(code)
    citations = present.catalogue.citations() if indexed else []
    if not citations:
        return
    roots = Roots(present.layout)

    @cache
    def indexed_as(checkout: CodeRoot | None) -> Root | None:
        return checkout and next((one for one in indexed if is_same_checkout(one, checkout)), None)

    verdicts = with_unpinned_placed(
        present, citations, verdicts_of(present, citations, roots), roots
    )
    for citation, verdict in zip(citations, verdicts, strict=True):
        written, root = cited_target(citation), indexed_as(verdict.root)
        if written and root and verdict.path and path in (None, verdict.path):
            now = Target(verdict.path)
            if written.lines or written.symbol:
                now = Target(verdict.path, (verdict.first, verdict.last), verdict.symbol)
            for entry in _entries_at(code, root, now):
                yield Cited(citation.number, entry, verdict.state)


def _entries_at(code: View, root: Root, target: Target) -> Iterator[int]:
    """Lines lead to all that holds any of them; a whole file, to its module or its chunks."""
    run, file = code.database.execute, (root.name, target.path)
    query = "select stamp, revision from source_files where root = ? and path = ?"
    if (indexed := run(query, file).fetchone()) is None:
        return
    entries = run(
        "select number, kind, title, start, end from places join memories using (number)"
        " where root = ? and places.path = ?",
        file,
    ).fetchall()
    spans = [target.lines] if target.lines else []
    # The lines of a file that has changed since the ingest are no longer those of the index.
    if target.symbol and has_changed(root, target.path, *indexed):
        ending = "." + target.symbol
        spans = [(start, end) for _, _, name, start, end in entries if f".{name}".endswith(ending)]
    for number, kind, _, start, end in entries:
        is_whole = kind == "module" or (kind == "chunk" and not target.lines)
        if is_whole or any(first <= end and start <= last for first, last in spans):
            yield number
