"""The commands that code actions, lenses and an editor's own key bindings run."""

import os
import tempfile
import weakref
from contextlib import ExitStack
from functools import cached_property, partial
from typing import Any, NamedTuple

from gitmem.errors import Conflict, UnsavedEdits, some_of
from gitmem.frontends.editor.anchors import place_named
from gitmem.frontends.editor.blocks import blocks_of
from gitmem.frontends.editor.days import day_named, note_for
from gitmem.frontends.editor.history_page import history_page
from gitmem.frontends.editor.navigation import backlinks
from gitmem.frontends.editor.open_file import OpenFile
from gitmem.frontends.editor.renaming import new_id_for
from gitmem.frontends.editor.results import Location, TextChange
from gitmem.frontends.editor.saving import Saving
from gitmem.frontends.editor.workspace import Workspace
from gitmem.model.ids import EXTENSION, last_segment
from gitmem.model.relinking import Splice
from gitmem.model.vocabulary import GLOBAL_SCOPE
from gitmem.model.written import Written
from gitmem.scratch import scratch_folder
from gitmem.settings.projects import working_in
from gitmem.store.editor.open_store import OpenStore

NAMES = (
    *("accept", "retire", "restore", "commit", "move", "create", "extract", "remember", "add"),
    *("daily", "mark", "search", "open", "backlinks", "history", "diff"),
)

_MOST_HITS = 30


class Outcome(NamedTuple):
    """`result` is for the program that asked; the rest is for the editor to show or do."""

    result: Any = None
    message: str = ""
    show: str | None = None
    change: TextChange | None = None
    locations: list[Location] | None = None


class Commands:
    def __init__(self, workspace: Workspace, saving: Saving) -> None:
        self._workspace = workspace
        self._saving = saving

    def accept(self, file: str, reason: str | None = None, shown: str | None = None) -> Outcome:
        """`shown` has the digests of the changed code that the reviewer saw, between spaces."""
        opened, memory_id = self._saved_memory(file)
        digests = None if shown is None else shown.split()
        return _report(opened.store.review(memory_id, "accept", shown=digests, reason=reason))

    def retire(self, file: str, reason: str = "Retired in the editor.") -> Outcome:
        opened, memory_id = self._saved_memory(file)
        return _report(opened.store.retire(memory_id, reason=reason))

    def restore(self, file: str, reason: str | None = None) -> Outcome:
        opened, memory_id = self._saved_memory(file)
        return _report(opened.store.restore(memory_id, reason=reason))

    def commit(self, file: str, reason: str | None = None) -> Outcome:
        self._refuse_unsaved(file)
        return _report(self._saving.commit(file, reason))

    def move(self, file: str, name: str, reason: str | None = None) -> Outcome:
        """Rename a memory on disk, for an editor that cannot move a file as part of an edit."""
        opened, memory_id = self._saved_memory(file)
        new_id = new_id_for(memory_id, name)
        return _report_and_open(opened.store.mv(memory_id, new_id, reason=reason))

    def create(self, file: str, scope: str = GLOBAL_SCOPE, heading: str = "") -> Outcome:
        opened, memory_id = self._saved_memory(file)
        return _report_and_open(opened.create(memory_id + EXTENSION, scope, heading))

    def daily(self, day: str = "today", file: str | None = None) -> Outcome:
        """Open that day's note, which is made if there is none."""
        opened = self._workspace.required_store(file)
        memory_id = self._workspace.read(opened, lambda store: note_for(store, day_named(day)))
        note = _file(opened.root, memory_id)
        exists = os.path.exists(note) or note in self._workspace.buffers
        return self.open(note) if exists else self.create(note)

    def mark(self, file: str, block: str) -> Outcome:
        """Append its `^id` to a block, after a completion has inserted a link to that id."""
        found = self._workspace.ask(file, lambda doc: blocks_of(doc.memory) if doc.memory else ())
        named = [one for one in found if one.name == block]
        if not named:
            raise Conflict("the linked text has changed", "Link to it again.")
        if any(one.is_marked for one in named):
            return Outcome()
        return Outcome(change=TextChange({file: [Splice(named[0].end, named[0].end, f" {block}")]}))

    def extract(self, file: str, start: int, text: str) -> Outcome:
        opened, _ = self._workspace.required_memory(file)
        if not self._workspace.buffers.text_of(file).startswith(text, start):
            raise Conflict("the selected text has changed", "Select it again.")
        scopes = self._workspace.ask(file, lambda doc: [doc.row.scope] if doc.row else [])
        scope = scopes[0] if scopes else GLOBAL_SCOPE
        written = opened.extract(opened.path_of(file) or "", text, scope)
        span = start + len(text) - len(text.lstrip()), start + len(text.rstrip())
        change = TextChange({file: [Splice(*span, f"[[{written.id}]]")]})
        return _report(written)._replace(change=change)

    def remember(self, file: str, first: int, last: int, text: str | None = None) -> Outcome:
        """Save a memory that cites these lines. Without `text`, save a stub and open it."""
        self._refuse_unsaved(file)
        store = self._workspace.required_store(file).store
        lines = f"line {first}" if first == last else f"lines {first} to {last}"
        about = f"About {os.path.basename(file)}, {lines}"
        with working_in(os.path.dirname(file)):
            written = store.add(text or about, cite=f"{file}#L{first}-L{last}")
        return _report(written) if text else _report_and_open(written)

    def add(self, text: str, file: str | None = None, type: str | None = None) -> Outcome:
        opened = self._workspace.required_store(file)
        folders = [os.path.dirname(file)] if file else [*self._workspace.folders, opened.root]
        with working_in(folders[0]):
            return _report_and_open(opened.store.add(text, type=type))

    def search(self, query: str, file: str | None = None) -> Outcome:
        """Search the file's stores. An empty query lists the latest memories."""
        found = []
        for opened in self._workspace.stores(file):
            find = partial(opened.store.search, query) if query.strip() else opened.store.list
            found += [
                {"id": hit.id, "title": hit.title, "type": hit.type}
                | {"snippet": getattr(hit, "snippet", ""), "file": _file(opened.root, hit.id)}
                for hit in find(limit=_MOST_HITS).results
            ]
        return Outcome(found)

    def open(self, file: str) -> Outcome:
        return Outcome(show=file)

    def backlinks(self, file: str, anchor: str = "") -> Outcome:
        def links(doc: OpenFile) -> list[Location]:
            place = place_named(doc.memory, anchor) if doc.memory and anchor else None
            return list(backlinks(doc.store, doc.row, place)) if doc.row else []

        found = self._workspace.ask(file, links)
        ids = sorted({self._workspace.required_memory(one.file)[1] for one in found})
        return Outcome(message=f"Linked from {some_of(ids) or 'nowhere'}.", locations=found)

    def history(self, file: str) -> Outcome:
        opened, memory_id = self._workspace.required_memory(file)
        self._saving.commit_move_to(file)
        text = history_page(opened.store, memory_id)
        return self._show_text(f"{last_segment(memory_id)}.history.md", text)

    def diff(self, file: str) -> Outcome:
        """Show the saved edits that are not committed, else the last change."""
        opened, memory_id = self._workspace.required_memory(file)
        return self._show_text(f"{last_segment(memory_id)}.diff", opened.store.diff(memory_id).diff)

    def _saved_memory(self, file: str) -> tuple[OpenStore, str]:
        opened, memory_id = self._workspace.required_memory(file)
        self._refuse_unsaved(file)
        self._saving.commit_move_to(file)
        return opened, memory_id

    def _refuse_unsaved(self, file: str) -> None:
        if self._workspace.buffers.is_unsaved(file):
            raise UnsavedEdits(os.path.basename(file))

    def _show_text(self, name: str, text: str) -> Outcome:
        # A new folder each time, as an editor would go on showing a file that it has open.
        file = os.path.join(tempfile.mkdtemp(dir=self._temporary_folder), name[-100:])
        with open(file, "w", encoding="utf-8", newline="") as stream:
            stream.write(text)
        return Outcome({"text": text, "file": file}, show=file)

    @cached_property
    def _temporary_folder(self) -> str:
        until_the_end = ExitStack()
        weakref.finalize(self, until_the_end.close)
        return until_the_end.enter_context(scratch_folder())


def _report(written: Written) -> Outcome:
    result = {key: getattr(written, key) for key in ("id", "revision", "commit", "changed")}
    done = f"Done: {written.summary}." if written.changed else "Nothing changed."
    return Outcome(result, " ".join([done, *written.notes]))


def _report_and_open(written: Written) -> Outcome:
    outcome, file = _report(written), written.id and _file(written.store, written.id)
    return outcome._replace(result=outcome.result | {"file": file}, show=file) if file else outcome


def _file(root: str, memory_id: str) -> str:
    return os.path.join(root, *(memory_id + EXTENSION).split("/"))
