"""`self`, the memory of who the user is. Only the personal store has it, made on first need."""

from gitmem.model import editing
from gitmem.model.dates import iso
from gitmem.model.document import Document
from gitmem.model.ids import EXTENSION, fold
from gitmem.model.rendering import render_header
from gitmem.model.vocabulary import SELF
from gitmem.settings.locations import personal_folder
from gitmem.writes.draft import Draft

_PATH = SELF + EXTENSION
_RELATION, _LINK = "defines", f"[[{SELF}]]"


def make_self(draft: Draft) -> bool:
    """Add `self` unless the user has deleted or moved it, and say whether it now exists."""
    view = draft.view
    if view.layout.root != personal_folder():
        return False
    if draft.read(_PATH) is None and SELF not in view.history.ids_ever(SELF):
        header = {"type": "person", "title": view.git.author.name, "tier": "core"}
        text = render_header({**header, "created": iso(draft.now), "generated": draft.signature()})
        draft.save(_PATH, Document(f"{text}\nThe user whose personal store this is.\n"))
        draft.subject = draft.subject or f"Add {SELF}"
    return draft.read(_PATH) is not None


def linked_to_self(draft: Draft, document: Document, kind: str) -> Document:
    """Link a preference in the personal store to `self`. Other memories stay as they are."""
    if document.error or fold(kind) != "preference" or not make_self(draft):
        return document
    is_there = _LINK in editing.items_of(document, _RELATION)
    return document if is_there else editing.add_item(document, _RELATION, _LINK)


def without_self(document: Document) -> Document:
    """Remove the link to `self`, for a memory that leaves the personal store."""
    if document.error:
        return document
    return editing.remove_items(document, _RELATION, lambda item: item == _LINK)
