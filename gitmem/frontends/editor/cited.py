"""Cited code from both ends: the memories that cite a buffer, and the code that a memory cites."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from gitmem.code import STALE
from gitmem.code.resources import target_of
from gitmem.ide.cards import Card, fenced
from gitmem.ide.page import Page
from gitmem.ide.results import Location, Span, holds, span_of_lines
from gitmem.ide.snapshot import Snapshot
from gitmem.index.catalogue import Row
from gitmem.model.fields import resource_of
from gitmem.model.parsing import Parsed

if TYPE_CHECKING:
    from gitmem.code.results import Excerpt

_SHOWN_LINES = 15


class Citing(NamedTuple):
    """An active memory that cites part of a buffer."""

    row: Row
    resource: str
    span: Span
    """For a whole file its first line, and for code that is gone the line where it began."""
    head: Span
    warning: str
    """Says so if the memory is stale, or would be once the buffer is saved."""

    def entry(self, store: Snapshot) -> Location:
        """Where the memory names the code."""
        entries = _entries(store.load(self.row.path))
        span = next((span for resource, span in entries if resource == self.resource), (0, 0))
        return Location(store.file(self.row.path), span)


class Cited(NamedTuple):
    """One of a memory's sources, with the code as it is now."""

    span: Span
    code: "Excerpt"

    def card(self) -> Card:
        code = self.code
        lines = (code.diff or code.text or "").split("\n")
        language = "diff" if code.diff else (code.file or "").rpartition(".")[2]
        shown = "\n".join(lines[:_SHOWN_LINES] + ["…"] * (len(lines) > _SHOWN_LINES))
        facts = (" · ".join(filter(None, [code.state, code.now, code.reason])),)
        return Card(code.resource, facts, body=fenced(shown, language) if shown else "")

    def location(self, store: Snapshot) -> Location | None:
        file, first, last = self.code.file, self.code.first, self.code.last
        if not file:
            return None
        if store.buffers.is_unsaved(file):
            from gitmem.code.buffers import cited_in

            for found in cited_in(store.view, file, store.buffers.text_of(file)):
                if found.resource == self.code.resource and found.first:
                    first, last = found.first, found.last
        return Location(file, span_of_lines(store.buffers.text_of(file), first or 1, last or 1))


def citing(page: Page) -> Iterator[Citing]:
    view = page.store.view
    if not view.database.execute("select 1 from citations limit 1").fetchone():
        return
    from gitmem.code.buffers import cited_in

    found = cited_in(view, page.file, page.text)
    rows = view.catalogue.numbered(one.number for one in found)
    for one in found:
        target = target_of(one.resource)
        was_at = target.lines[0] if target and target.lines else 1
        first, last = (1, 1) if one.whole_file else (one.first or was_at, one.last or was_at)
        warning = ""
        if one.saved_state in STALE and one.state in STALE:
            what = "has changed" if one.state == "changed" else "is gone"
            warning = f"Stale: the code that this memory cites {what}"
        elif one.state in STALE:
            warning = "This edit makes a memory stale"
        if not rows[one.number].inactive:
            spans = page.lines(first, last), page.lines(first, first)
            yield Citing(rows[one.number], one.resource, *spans, warning)


def citing_at(page: Page, offset: int) -> list[Citing]:
    """Those that cite the cursor's line, the narrowest first, and each memory once."""
    line_at = page.document.line_at
    found: dict[Row, Citing] = {}
    for one in sorted(citing(page), key=lambda one: one.span[1] - one.span[0]):
        if line_at(one.span[0]) <= line_at(offset) <= line_at(one.span[1]):
            found.setdefault(one.row, one)
    return list(found.values())


def sources_at(page: Page, offset: int) -> Iterator[Cited]:
    for resource, span in _entries(page.memory) if page.memory and page.row else ():
        if holds(span, offset) and page.row:
            from gitmem.code.verifying import excerpts_of

            same = (
                one for one in excerpts_of(page.store.view, page.row) if one.resource == resource
            )
            yield from (Cited(span, code) for code in list(same)[:1])


def can_be_cited(page: Page) -> bool:
    from gitmem.code.roots import Roots

    root = Roots(page.store.view.layout).here
    return bool(root and root.relative(page.file))


def _entries(memory: Parsed) -> Iterator[tuple[str, Span]]:
    document = memory.document
    entry = document.entry("sources") if memory.fields.sources else None
    if entry:
        base = document.header_start
        for node in entry.node.children if isinstance(entry.node.value, list) else [entry.node]:
            yield resource_of(node.value), (base + node.start, base + node.end)
