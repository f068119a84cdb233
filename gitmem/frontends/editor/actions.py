"""Code actions: fix a link, review or retire a memory, or make a new one from a selection."""

import posixpath
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from gitmem.frontends.editor import cited
from gitmem.frontends.editor.anchors import anchor_for
from gitmem.frontends.editor.cards import escaped, one_line, pending_state
from gitmem.frontends.editor.diagnostics import Diagnostic, link_diagnostic
from gitmem.frontends.editor.edited_store import EditedStore, ResolvedLink
from gitmem.frontends.editor.open_file import OpenFile
from gitmem.frontends.editor.results import EditorCommand, Span, TextChange, overlap
from gitmem.model.document import Document
from gitmem.model.ids import EXTENSION, without_extension
from gitmem.model.links import has_anchor, relative_path
from gitmem.model.parsing import Parsed
from gitmem.model.relinking import Splice, pointed_at
from gitmem.model.slugs import fault_in_id
from gitmem.store.editor.view import Row

_MOST_CHOICES = 10
_CONTENTS = re.compile(r"<!-- ?toc ?-->.*?<!-- ?/toc ?-->", re.DOTALL)


class Action(NamedTuple):
    title: str
    effect: TextChange | EditorCommand
    kind: Literal["quickfix", "refactor.extract", "refactor.rewrite"] = "refactor.rewrite"
    fixes: Diagnostic | None = None


def actions(doc: OpenFile, span: Span) -> Iterator[Action]:
    if not doc.memory:
        yield from _on_code(doc, span)
        return
    selected = doc.text[slice(*span)]
    for link in [link for link in doc.links if overlap(link.extent, span)][:_MOST_CHOICES]:
        if diagnostic := link_diagnostic(doc, doc.memory, link):
            for fix in _fixes(doc, doc.memory, link):
                yield fix._replace(kind="quickfix", fixes=diagnostic)
    if selected.strip() and span[0] >= doc.document.body_start:
        title = "Make the selection a new memory"
        action = _command(title, "extract", doc.file, start=span[0], text=selected)
        yield action._replace(kind="refactor.extract")
    if doc.row:
        yield from _on_memory(doc, doc.memory, doc.row)
    yield from _table_of_contents(doc, doc.memory, span[0])


def _command(title: str, name: str, file: str, **arguments: object) -> Action:
    return Action(title, EditorCommand(title, name, file, arguments))


def _edit(title: str, file: str, splice: Splice) -> Action:
    return Action(title, TextChange({file: [splice]}))


def _fixes(doc: OpenFile, memory: Parsed, link: ResolvedLink) -> Iterator[Action]:
    store, target = doc.store, link.target

    def point_at(memory_id: str, what: str = "") -> Action:
        splice = pointed_at(memory, link.written, memory_id)._replace(end=link.name_span[1])
        return _edit(f"Point at {what}{memory_id}", doc.file, splice)

    def restore(memory_id: str, path: str) -> Action:
        return _command(f"Restore {memory_id}", "restore", store.file(path))

    heading = one_line(link.anchor.rpartition("#")[2]) if link.anchor[:1] != "^" else ""
    if target:
        if heading and not has_anchor(link.anchor, store.load(target.path).markup.anchors):
            title, other = f"Add the heading “{heading}” to {target.id}", store.load(target.path)
            yield _edit(title, store.file(target.path), _append_heading(other.document, heading))
        for newer in _active_successors(store, target):
            if newer != doc.row:
                yield point_at(newer.id, "the successor, ")
        if "retired" in target.inactive:
            yield restore(target.id, target.path)
    elif link.candidates:
        yield from map(point_at, link.candidates[:_MOST_CHOICES])
    elif known := store.view.last_known_id(link.written.name):
        yield point_at(known) if store.row(known) else restore(known, known + EXTENSION)
    else:
        if path := _path_for(memory, link):
            title, scope = f"Create {without_extension(path)}", memory.fields.scope
            yield _command(title, "create", store.file(path), scope=scope, heading=heading)
        yield from map(point_at, store.view.close_ids(link.written.name))


def _append_heading(document: Document, heading: str) -> Splice:
    end, newline = len(document.text.rstrip()), document.newline
    gap = 2 * newline if end else ""
    return Splice(end, len(document.text), f"{gap}## {heading}{newline}")


def _active_successors(store: EditedStore, row: Row) -> Iterator[Row]:
    """The active memories that replace this one, directly or through a chain of successors."""
    seen, waiting = {row.id}, [*store.view.successors(row)]
    while waiting:
        if (memory_id := waiting.pop(0)) not in seen and (newer := store.row(memory_id)):
            seen.add(memory_id)
            waiting += store.view.successors(newer)
            if not newer.inactive:
                yield newer


def _path_for(memory: Parsed, link: ResolvedLink) -> str | None:
    """Where a new file has to be for the link to find it."""
    name = without_extension(link.written.name).rstrip("/")
    if name.startswith("/") or (link.written.wiki and "/" in name and name[0] != "."):
        memory_id = posixpath.normpath(name.lstrip("/"))
    else:
        memory_id = relative_path(name, memory.path)
    return None if fault_in_id(memory_id) else memory_id + EXTENSION


def _on_memory(doc: OpenFile, memory: Parsed, row: Row) -> Iterator[Action]:
    if not memory.errors:
        yield _accept("Accept this memory as reviewed", doc, row)
        if memory.fields.retired:
            yield _command("Restore this memory", "restore", doc.file)
        else:
            yield _command("Retire this memory", "retire", doc.file)
        is_saved_edit = pending_state(doc.store, row) == "uncommitted edits"
        if is_saved_edit and doc.view.commits_automatically():
            yield _command("Commit the saved edits", "commit", doc.file)
    yield _command("Show this memory's history", "history", doc.file)


def _table_of_contents(doc: OpenFile, memory: Parsed, offset: int) -> Iterator[Action]:
    headings = [one for one in memory.markup.headings if one.text and one.level > 1]
    newline = doc.document.newline
    if len(headings) < 2 or offset < doc.document.body_start:
        return
    top = min(heading.level for heading in headings)
    items = (
        f"{'  ' * (one.level - top)}- [{escaped(one.text)}](#{anchor_for(one, as_text=False)})"
        for one in headings
    )
    table = newline.join(["<!-- toc -->", *items, "<!-- /toc -->"])
    if not (old := _CONTENTS.search(doc.text)):
        start = doc.document.start_of_line(offset)
        splice = Splice(start, start, table + 2 * newline)
        yield _edit("Insert a table of contents", doc.file, splice)
    elif old[0] != table:
        yield _edit("Update the table of contents", doc.file, Splice(*old.span(), table))


def _accept(title: str, doc: OpenFile, row: Row) -> Action:
    """The action to accept a memory, which covers its code only as that is now."""
    cited_code = doc.view.cited_code(row)
    shown = {"shown": " ".join(one.digest for one in cited_code if one.digest)}
    return _command(title, "accept", doc.store.file(row.path), **(shown if cited_code else {}))


def _on_code(doc: OpenFile, span: Span) -> Iterator[Action]:
    for citing in cited.citing(doc):
        if overlap(citing.span, span):
            file, memory_id = doc.store.file(citing.row.path), citing.row.id
            yield _command(f"Open the memory {memory_id}", "open", file)
            # Accepting pins the code as it is on disk, so the buffer must be saved first.
            if citing.warning and not doc.store.buffers.is_unsaved(doc.file):
                # Accepting would pin the latest text, which is not the one that holds here.
                if not (citing.holder and citing.holder.body is not None):
                    yield _accept(f"Accept {memory_id}: it still holds", doc, citing.row)
                yield _command(f"Retire {memory_id}", "retire", file)
    if doc.text[slice(*span)].strip() and doc.view.can_be_cited(doc.file):
        first, last = doc.document.line_at(span[0]), doc.document.line_at(span[1] - 1)
        title = "Save a memory about the selection"
        action = _command(title, "remember", doc.file, first=first, last=last)
        yield action._replace(kind="refactor.extract")
