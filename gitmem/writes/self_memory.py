"""`self`: the user's own core memory. Only the personal store has one, from when it is needed."""

from gitmem.home import personal_folder
from gitmem.model import editing
from gitmem.model.dates import iso
from gitmem.model.document import Document
from gitmem.model.ids import EXTENSION, fold
from gitmem.model.rendering import render_header
from gitmem.model.vocabulary import SELF as SELF
from gitmem.writes.draft import Draft

_PATH = SELF + EXTENSION
_RELATION, _LINK = "defines", f"[[{SELF}]]"


def make_self(draft: Draft) -> bool:
    """Whether it is there now. One that the user has deleted or moved is not made again."""
    view = draft.view
    if view.layout.root != personal_folder():
        return False
    if draft.read(_PATH) is None and not view.history.ids_ever(SELF).count(SELF):
        header = {"type": "person", "title": view.git.author.name, "tier": "core"}
        text = render_header({**header, "created": iso(draft.now), "generated": draft.signature()})
        draft.save(_PATH, Document(f"{text}\nThe user whose personal store this is.\n"))
        draft.subject = draft.subject or f"Add {SELF}"
    return draft.read(_PATH) is not None


def linked_to_self(draft: Draft, document: Document, kind: str) -> Document:
    """A personal preference says who the user is."""
    if document.error or fold(kind) != "preference" or not make_self(draft):
        return document
    is_there = _LINK in editing.items_of(document, _RELATION)
    return document if is_there else editing.add_item(document, _RELATION, _LINK)


def without_self(document: Document) -> Document:
    """For a memory that leaves the personal store."""
    if document.error:
        return document
    return editing.remove_items(document, _RELATION, lambda item: item == _LINK)
