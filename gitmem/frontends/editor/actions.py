"""What can be done at the cursor: mend a link, change a memory's standing, make a new memory."""

import posixpath
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from gitmem.config import load_settings
from gitmem.ide import cited
from gitmem.ide.anchors import anchor_for
from gitmem.ide.cards import escaped, one_line, pending_state
from gitmem.ide.diagnostics import Finding, link_finding
from gitmem.ide.page import Page
from gitmem.ide.results import Change, Command, Span, overlap
from gitmem.ide.snapshot import Link, Snapshot
from gitmem.index.catalogue import Row
from gitmem.model.document import Document
from gitmem.model.ids import EXTENSION, without_extension
from gitmem.model.links import has_anchor, relative_path
from gitmem.model.parsing import Parsed
from gitmem.model.relinking import Splice, pointed_at
from gitmem.model.slugs import fault_in_id
from gitmem.reads.problems import last_known_id
from gitmem.reads.show import successors

_MOST_CHOICES = 10
_CONTENTS = re.compile(r"<!-- ?toc ?-->.*?<!-- ?/toc ?-->", re.DOTALL)


class Action(NamedTuple):
    title: str
    kind: Literal["quickfix", "refactor.extract", "refactor.rewrite"]
    does: Change | Command
    mends: Finding | None = None


def actions(page: Page, span: Span) -> Iterator[Action]:
    selected = page.text[slice(*span)]
    if not page.memory:
        yield from _on_code(page, span)
        return
    for link in [link for link in page.links if overlap(link.extent, span)][:_MOST_CHOICES]:
        if finding := link_finding(page, link):
            for title, does in _mendings(page, page.memory, link):
                yield Action(title, "quickfix", does, finding)
    if selected.strip() and span[0] >= page.document.body_start:
        arguments = {"start": span[0], "text": selected}
        yield _running(
            Command("Make the selection a new memory", "extract", page.file, arguments),
            "refactor.extract",
        )
    if page.row:
        yield from map(_running, _standing(page, page.memory, page.row))
    yield from _contents(page, page.memory, span[0])


def _running(
    command: Command, kind: Literal["refactor.extract", "refactor.rewrite"] = "refactor.rewrite"
) -> Action:
    return Action(command.title, kind, command)


def _mendings(page: Page, memory: Parsed, link: Link) -> Iterator[tuple[str, Change | Command]]:
    store, target = page.store, link.target

    def point_at(memory_id: str, what: str = "") -> tuple[str, Change]:
        splice = pointed_at(memory, link.written, memory_id)
        change = Change({page.file: [splice._replace(end=link.name_span[1])]})
        return f"Point at {what}{memory_id}", change

    def restore(memory_id: str, path: str) -> tuple[str, Command]:
        return f"Restore {memory_id}", Command(f"Restore {memory_id}", "restore", store.file(path))

    heading = one_line(link.anchor.rpartition("#")[2]) if link.anchor[:1] != "^" else ""
    if target:
        if heading and not has_anchor(
            link.anchor, (other := store.load(target.path)).markup.anchors
        ):
            change = Change({store.file(target.path): [_appended(other.document, heading)]})
            yield f"Add the heading “{heading}” to {target.id}", change
        for newer in _latest(store, target):
            if newer != page.row:
                yield point_at(newer.id, "the successor, ")
        if "retired" in target.inactive:
            yield restore(target.id, target.path)
    elif link.candidates:
        yield from map(point_at, link.candidates[:_MOST_CHOICES])
    elif known := last_known_id(store.view, link.written.name):
        yield point_at(known) if store.row(known) else restore(known, known + EXTENSION)
    else:
        if path := _path_for(memory, link):
            title = f"Create {without_extension(path)}"
            arguments = {"scope": memory.fields.scope, "heading": heading}
            yield title, Command(title, "create", store.file(path), arguments)
        from gitmem.reads.names import close_ids

        yield from map(point_at, close_ids(link.written.name, store.view.catalogue.ids()))


def _appended(document: Document, heading: str) -> Splice:
    end, newline = len(document.text.rstrip()), document.newline
    return Splice(end, len(document.text), f"{2 * newline * bool(end)}## {heading}{newline}")


def _latest(store: Snapshot, row: Row) -> Iterator[Row]:
    """The active memories at the ends of the chain of successors."""
    seen, waiting = {row.id}, [*successors(store.view, row)]
    while waiting:
        if (memory_id := waiting.pop(0)) not in seen and (newer := store.row(memory_id)):
            seen.add(memory_id)
            waiting += successors(store.view, newer)
            if not newer.inactive:
                yield newer


def _path_for(memory: Parsed, link: Link) -> str | None:
    """Where a new file has to be for the link to find it."""
    name = without_extension(link.written.name).rstrip("/")
    from_root = name.startswith("/") or (link.written.wiki and "/" in name and name[0] != ".")
    memory_id = (
        posixpath.normpath(name.lstrip("/")) if from_root else relative_path(name, memory.path)
    )
    return None if fault_in_id(memory_id) else memory_id + EXTENSION


def _standing(page: Page, memory: Parsed, row: Row) -> Iterator[Command]:
    if not memory.errors:
        yield Command("Accept this memory as reviewed", "accept", page.file)
        if memory.fields.retired:
            yield Command("Restore this memory", "restore", page.file)
        else:
            yield Command("Retire this memory", "retire", page.file)
        is_saved_edit = pending_state(page.store, row) == "uncommitted edits"
        if is_saved_edit and load_settings(page.store.view.layout).commit == "auto":
            yield Command("Commit the saved edits", "commit", page.file)
    yield Command("Show this memory's history", "history", page.file)


def _contents(page: Page, memory: Parsed, offset: int) -> Iterator[Action]:
    headings = [one for one in memory.markup.headings if one.text and one.level > 1]
    newline = page.document.newline
    if len(headings) < 2 or offset < page.document.body_start:
        return
    top = min(heading.level for heading in headings)
    items = (
        f"{'  ' * (one.level - top)}- [{escaped(one.text)}](#{anchor_for(one, as_text=False)})"
        for one in headings
    )
    table = newline.join(["<!-- toc -->", *items, "<!-- /toc -->"])
    if not (old := _CONTENTS.search(page.text)):
        start = page.document.start_of_line(offset)
        splice = Splice(start, start, table + 2 * newline)
        yield Action(
            "Insert a table of contents", "refactor.rewrite", Change({page.file: [splice]})
        )
    elif old[0] != table:
        change = Change({page.file: [Splice(*old.span(), table)]})
        yield Action("Update the table of contents", "refactor.rewrite", change)


def _on_code(page: Page, span: Span) -> Iterator[Action]:
    for citing in cited.citing(page):
        if overlap(citing.span, span):
            file, memory_id = page.store.file(citing.row.path), citing.row.id
            yield _running(Command(f"Open the memory {memory_id}", "open", file))
            # Accepting pins the code as it is on disk.
            if citing.warning and not page.store.buffers.is_unsaved(page.file):
                yield _running(Command(f"Accept {memory_id}: it still holds", "accept", file))
                yield _running(Command(f"Retire {memory_id}", "retire", file))
    if page.text[slice(*span)].strip() and cited.can_be_cited(page):
        lines = {
            "first": page.document.line_at(span[0]),
            "last": page.document.line_at(span[1] - 1),
        }
        command = Command("Save a memory about the selection", "remember", page.file, lines)
        yield _running(command, "refactor.extract")
