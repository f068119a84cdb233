"""Adds citations to a memory, with their pins."""

import os
import posixpath
from collections.abc import Mapping, Sequence
from functools import partial

from gitmem.citations.checkout import Checkout
from gitmem.citations.pinning import pin_for
from gitmem.citations.pins import UnreadablePin, is_same_code, keys_of, pin_of
from gitmem.citations.resources import Target, target_of
from gitmem.citations.roots import CodeRoot, Roots
from gitmem.citations.source_file import SourceFile
from gitmem.errors import InvalidInput
from gitmem.model import editing
from gitmem.model.document import Document
from gitmem.model.fields import keyed
from gitmem.model.header import Value
from gitmem.model.record_editing import update_record
from gitmem.settings.projects import working_folder
from gitmem.vcs.program import Git
from gitmem.writes.draft import Draft
from gitmem.writes.header_edits import resource_in
from gitmem.writes.projects import record_project

_COMMIT_DIGITS = 12


class Pinner:
    """Pins cited code for one draft, and records the code's projects in the store's settings."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self.roots = Roots(draft.view.layout, draft.settings)
        self._checkouts: dict[CodeRoot, Checkout] = {}
        self._origins: dict[CodeRoot, tuple[str, str]] = {}  # Project name and commit.

    def checkout(self, root: CodeRoot) -> Checkout:
        if root not in self._checkouts:
            paths = partial(root.files_but_memories, self._draft.view.layout.root)
            self._checkouts[root] = Checkout(root, paths)
        return self._checkouts[root]

    def entry(self, typed: str) -> dict[str, str]:
        """The `sources` entry for a resource as it was typed, with a pin if it names code."""
        if not typed:
            raise InvalidInput("a source is empty", "Cite a URL or a path.", code="bad-value")
        if (target := target_of(typed)) is None:
            return {"resource": typed}
        root = self.roots.here
        if root is None and os.path.isabs(target.path):
            root = self.roots.seen_from(os.path.realpath(os.path.dirname(target.path)))
        if root is None:
            self._draft.notes.append(
                f"{typed} is not pinned, as there is no code repository here."
                " `gitmem verify --update`, run in its project, pins it."
            )
            return {"resource": typed}
        path = root.as_cited(target.path, working_folder())
        is_as_typed = path == posixpath.normpath(target.path)
        resource = typed if is_as_typed else path + typed[len(target.path) :]
        return {"resource": resource, **self.pin_keys(root, target._replace(path=path))}

    def pin_keys(self, root: CodeRoot, target: Target) -> dict[str, str]:
        """The header keys that pin this code. Raises `BadCitation` if it cannot be pinned."""
        checkout = self.checkout(root)
        file = checkout.file(target.path) or SourceFile(target.path, root.read(target.path))
        pin = pin_for(checkout, file, target)
        if root not in self._origins:
            project = record_project(self._draft, root.repository, around=root.is_home)
            self._origins[root] = project, (Git(root.folder).head() or "")[:_COMMIT_DIGITS]
        project, commit = self._origins[root]
        return keys_of(pin._replace(project=project, commit=commit))


def with_citations(draft: Draft, document: Document, resources: Sequence[str]) -> Document:
    pinner = Pinner(draft)
    for typed in map(str.strip, resources):
        entry = pinner.entry(typed)
        items = editing.items_of(document, "sources")
        same = [position for position, item in enumerate(items) if _is_same(item, entry)]
        if not same:
            written: Value = {key: value for key, value in entry.items() if value}
            document = editing.add_item(document, "sources", written)
        elif "pin" in entry and not keyed(items[same[0]]).get("pin"):
            document = update_record(document, "sources", same[0], entry)
        elif "pin" in entry and not _pin_same_code(keyed(items[same[0]]), entry):
            again = "`gitmem review ID accept` pins it anew"
            draft.notes.append(f"It cites {typed} already, as that code then was: {again}.")
    return document


def _pin_same_code(one: Mapping[str, object], other: Mapping[str, object]) -> bool:
    try:
        return is_same_code(pin_of(one), pin_of(other))
    except UnreadablePin:
        return False


def _is_same(item: Value, entry: dict[str, str]) -> bool:
    """Whether both cite one resource. The same path in another project is another file."""
    had, new = keyed(item).get("project"), entry.get("project")
    return resource_in(item) == entry["resource"] and (had is None or new is None or had == new)
