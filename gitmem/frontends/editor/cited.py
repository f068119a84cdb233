"""Cited code from both ends: the memories that cite a buffer, and the code that a memory cites."""

from collections.abc import Iterator
from typing import NamedTuple

from gitmem.citations.resources import target_of
from gitmem.frontends.editor.cards import Card, fenced
from gitmem.frontends.editor.edited_store import EditedStore
from gitmem.frontends.editor.open_file import OpenFile
from gitmem.frontends.editor.results import Location, Span, contains, span_of_lines, span_of_node
from gitmem.model.fields import resource_of
from gitmem.model.parsing import Parsed
from gitmem.model.vocabulary import STALE
from gitmem.store.editor.view import Excerpt, Holder, Row

_SHOWN_LINES = 15


class CitingMemory(NamedTuple):
    """An active memory that cites part of a buffer."""

    row: Row
    resource: str
    span: Span
    """The cited lines. Line 1 for a whole file, and the old first line for code that is gone."""
    first_line: Span
    warning: str
    """Empty unless the memory is stale, or would be once the buffer is saved."""
    holder: Holder | None

    def entry(self, store: EditedStore) -> Location:
        """The place of this citation under `sources` in the memory's header."""
        entries = _entries(store.load(self.row.path))
        span = next((span for resource, span in entries if resource == self.resource), (0, 0))
        return Location(store.file(self.row.path), span)


class CitedCode(NamedTuple):
    """One of a memory's sources, with the code as it is now."""

    span: Span
    code: Excerpt

    def card(self) -> Card:
        code = self.code
        lines = (code.diff or code.text or "").split("\n")
        language = "diff" if code.diff else (code.file or "").rpartition(".")[2]
        shown = "\n".join([*lines[:_SHOWN_LINES], "…"] if len(lines) > _SHOWN_LINES else lines)
        facts = (" · ".join(filter(None, [code.state, code.now, code.reason])),)
        return Card(code.resource, facts, body=fenced(shown, language) if shown else "")

    def location(self, store: EditedStore) -> Location | None:
        file, first, last = self.code.file, self.code.first, self.code.last
        if not file:
            return None
        if store.buffers.is_unsaved(file):
            for _, found in store.view.citing(file, store.buffers.text_of(file)):
                if found.resource == self.code.resource and found.first:
                    first, last = found.first, found.last
        return Location(file, span_of_lines(store.buffers.text_of(file), first or 1, last or 1))


def citing(doc: OpenFile) -> Iterator[CitingMemory]:
    for row, one in doc.view.citing(doc.file, doc.text):
        target = target_of(one.resource)
        was_at = target.lines[0] if target and target.lines else 1
        first, last = (1, 1) if one.whole_file else (one.first or was_at, one.last or was_at)
        warning = ""
        if one.saved_state in STALE and one.state in STALE:
            what = "has changed" if one.state == "changed" else "is gone"
            warning = f"Stale: the code that this memory cites {what}"
        elif one.state in STALE:
            warning = "This edit makes a memory stale"
        if not row.inactive:
            spans = doc.lines(first, last), doc.lines(first, first)
            yield CitingMemory(row, one.resource, *spans, warning, one.holder)


def citing_at(doc: OpenFile, offset: int) -> list[CitingMemory]:
    """The memories that cite the cursor's line, each once, the narrowest citation first."""
    line_at = doc.document.line_at
    found: dict[Row, CitingMemory] = {}
    for one in sorted(citing(doc), key=lambda one: one.span[1] - one.span[0]):
        if line_at(one.span[0]) <= line_at(offset) <= line_at(one.span[1]):
            found.setdefault(one.row, one)
    return list(found.values())


def sources_at(doc: OpenFile, offset: int) -> Iterator[CitedCode]:
    for resource, span in _entries(doc.memory) if doc.memory else ():
        if doc.row and contains(span, offset):
            same = (one for one in doc.view.cited_code(doc.row) if one.resource == resource)
            if code := next(same, None):
                yield CitedCode(span, code)


def _entries(memory: Parsed) -> Iterator[tuple[str, Span]]:
    if memory.fields.sources and (entry := memory.document.entry("sources")):
        for node in entry.node.children if isinstance(entry.node.value, list) else [entry.node]:
            yield resource_of(node.value), span_of_node(memory.document, node)
