"""What code actions, lenses and an editor's own commands ask for. Each is about one file."""

import os
import tempfile
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from gitmem.errors import Conflict, some_of
from gitmem.ide.anchors import place_named
from gitmem.ide.blocks import blocks_of
from gitmem.ide.days import day_named, note_for
from gitmem.ide.navigation import backlinks
from gitmem.ide.open_store import UnsavedEdits
from gitmem.ide.page import Page
from gitmem.ide.renaming import new_id_for
from gitmem.ide.results import Change, Location
from gitmem.ide.saving import Saving
from gitmem.ide.snapshot import Snapshot
from gitmem.ide.workspace import Workspace
from gitmem.model.ids import EXTENSION, last_segment
from gitmem.model.relinking import Splice
from gitmem.model.vocabulary import GLOBAL_SCOPE
from gitmem.projects import working_in

if TYPE_CHECKING:
    from gitmem.store import Store
    from gitmem.writes.result import Written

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
    change: Change | None = None
    locations: list[Location] | None = None


class Commands:
    def __init__(self, workspace: Workspace, saving: Saving) -> None:
        self._workspace = workspace
        self._saving = saving

    def accept(self, file: str, reason: str | None = None) -> Outcome:
        store, memory_id = self._saved_memory(file)
        return _told(store.review(memory_id, "accept", reason=reason))

    def retire(self, file: str, reason: str = "Retired in the editor.") -> Outcome:
        store, memory_id = self._saved_memory(file)
        return _told(store.retire(memory_id, reason=reason))

    def restore(self, file: str, reason: str | None = None) -> Outcome:
        store, memory_id = self._saved_memory(file)
        return _told(store.restore(memory_id, reason=reason))

    def commit(self, file: str, reason: str | None = None) -> Outcome:
        self._refuse_unsaved(file)
        return _told(self._saving.commit(file, reason))

    def move(self, file: str, name: str, reason: str | None = None) -> Outcome:
        """A rename on disk, for an editor that cannot move a file as part of an edit."""
        store, memory_id = self._saved_memory(file)
        return _opening(store.mv(memory_id, new_id_for(memory_id, name), reason=reason))

    def create(self, file: str, scope: str = GLOBAL_SCOPE, heading: str = "") -> Outcome:
        from gitmem.ide.operations import create

        store, memory_id = self._saved_memory(file)
        request = {"path": memory_id + EXTENSION, "scope": scope, "heading": heading}
        return _opening(store._write("add", create, {}, False, **request))

    def daily(self, day: str = "today", file: str | None = None) -> Outcome:
        """Open that day's note, which is made if there is none."""
        opened, buffers = self._workspace.required_store(file), self._workspace.buffers
        memory_id = opened.read(lambda view: note_for(Snapshot(view, buffers), day_named(day)))
        note = _file(opened.root, memory_id)
        return self.open(note) if os.path.exists(note) or note in buffers else self.create(note)

    def mark(self, file: str, block: str) -> Outcome:
        """Give a block the id by which a completion has just linked to it."""
        found = self._workspace.ask(
            file, lambda page: blocks_of(page.memory) if page.memory else ()
        )
        named = [one for one in found if one.name == block]
        if not named:
            raise Conflict("the linked text has changed", "Link to it again.")
        if any(one.is_marked for one in named):
            return Outcome()
        return Outcome(change=Change({file: [Splice(named[0].end, named[0].end, f" {block}")]}))

    def extract(self, file: str, start: int, text: str) -> Outcome:
        from gitmem.ide.operations import extract

        opened, _ = self._workspace.required_memory(file)
        if not self._workspace.buffers.text_of(file).startswith(text, start):
            raise Conflict("the selected text has changed", "Select it again.")
        scopes = self._workspace.ask(file, lambda page: [page.row.scope] if page.row else [])
        request = {
            "source": opened.path_of(file),
            "text": text,
            "scope": [*scopes, GLOBAL_SCOPE][0],
        }
        written = opened.store._write("add", extract, {}, False, **request)
        span = start + len(text) - len(text.lstrip()), start + len(text.rstrip())
        return _told(written)._replace(change=Change({file: [Splice(*span, f"[[{written.id}]]")]}))

    def remember(self, file: str, first: int, last: int, text: str | None = None) -> Outcome:
        """A memory that cites these lines. Without a text it is opened, to be written there."""
        self._refuse_unsaved(file)
        store = self._workspace.required_store(file).store
        about = f"About {os.path.basename(file)}, " + (
            f"line {first}" if first == last else f"lines {first} to {last}"
        )
        with working_in(os.path.dirname(file)):
            written = store.add(text or about, cite=f"{file}#L{first}-L{last}")
        return _told(written) if text else _opening(written)

    def add(self, text: str, file: str | None = None, type: str | None = None) -> Outcome:
        opened = self._workspace.required_store(file)
        folders = [os.path.dirname(file)] if file else [*self._workspace.folders, opened.root]
        with working_in(folders[0]):
            return _opening(opened.store.add(text, type=type))

    def search(self, query: str, file: str | None = None) -> Outcome:
        """With an empty query, the latest."""
        found = []
        for opened in self._workspace.stores(file):
            store = opened.store
            page = (
                store.search(query, limit=_MOST_HITS)
                if query.strip()
                else store.list(limit=_MOST_HITS)
            )
            found += [
                {"id": hit.id, "title": hit.title, "type": hit.type}
                | {"snippet": getattr(hit, "snippet", ""), "file": _file(opened.root, hit.id)}
                for hit in page.results
            ]
        return Outcome(found)

    def open(self, file: str) -> Outcome:
        return Outcome(show=file)

    def backlinks(self, file: str, anchor: str = "") -> Outcome:
        def links(page: Page) -> list[Location]:
            place = place_named(page.memory, anchor) if page.memory and anchor else None
            return list(backlinks(page.store, page.row, place)) if page.row else []

        found = self._workspace.ask(file, links)
        ids = sorted({self._workspace.required_memory(one.file)[1] for one in found})
        return Outcome(message=f"Linked from {some_of(ids) or 'nowhere'}.", locations=found)

    def history(self, file: str) -> Outcome:
        from gitmem.ide.history_page import history_page

        opened, memory_id = self._workspace.required_memory(file)
        self._saving.settle(file)
        page = history_page(opened.store, memory_id)
        return self._showing(f"{last_segment(memory_id)}.history.md", page)

    def diff(self, file: str) -> Outcome:
        """The saved edits that are not committed, else the last change."""
        opened, memory_id = self._workspace.required_memory(file)
        return self._showing(f"{last_segment(memory_id)}.diff", opened.store.diff(memory_id).diff)

    def _saved_memory(self, file: str) -> tuple["Store", str]:
        opened, memory_id = self._workspace.required_memory(file)
        self._refuse_unsaved(file)
        self._saving.settle(file)
        return opened.store, memory_id

    def _refuse_unsaved(self, file: str) -> None:
        if self._workspace.buffers.is_unsaved(file):
            raise UnsavedEdits(os.path.basename(file))

    def _showing(self, name: str, text: str) -> Outcome:
        # A new folder each time, as an editor would go on showing a file that it has open.
        file = os.path.join(tempfile.mkdtemp(dir=self._pages.name), name[-100:])
        with open(file, "w", encoding="utf-8", newline="") as page:
            page.write(text)
        return Outcome({"text": text, "file": file}, show=file)

    @cached_property
    def _pages(self) -> tempfile.TemporaryDirectory[str]:
        return tempfile.TemporaryDirectory(prefix="gitmem-", ignore_cleanup_errors=True)


def _told(written: "Written") -> Outcome:
    result = {key: getattr(written, key) for key in ("id", "revision", "commit", "changed")}
    done = f"Done: {written.summary}." if written.changed else "Nothing changed."
    return Outcome(result, " ".join([done, *written.notes]))


def _opening(written: "Written") -> Outcome:
    outcome, file = _told(written), written.id and _file(written.store, written.id)
    return outcome._replace(result=outcome.result | {"file": file}, show=file) if file else outcome


def _file(root: str, memory_id: str) -> str:
    return os.path.join(root, *(memory_id + EXTENSION).split("/"))
