"""The interface for the web server: what it needs of a store beyond the public methods."""

from contextlib import AbstractContextManager
from typing import NamedTuple, Unpack

from gitmem.citations.following import state_of_cited_code
from gitmem.errors import NotFound, TooLarge
from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.index.filters import EVERYTHING
from gitmem.local_state import servers
from gitmem.model import editing
from gitmem.model.document import Document
from gitmem.model.encoding import encode
from gitmem.model.line_merge import SideName
from gitmem.model.vocabulary import MAX_MEMORY_BYTES
from gitmem.model.written import Written
from gitmem.reads import linked_text
from gitmem.reads.linked_text import LinkedText
from gitmem.reads.names import find_id
from gitmem.reads.show import Memory, linked_rows
from gitmem.search.embeddings.status import embeddings_of
from gitmem.sharing import sides
from gitmem.store import Store
from gitmem.writes.add import title_from
from gitmem.writes.intent import WriteOptions


class WholeMemory(NamedTuple):
    row: Row
    body: str
    file: str


class InUse(NamedTuple):
    """How many memories have each type and each scope, and whether any is embedded."""

    types: dict[str, int]
    scopes: dict[str, int]
    embedded: bool
    active_types: dict[str, int]


def show_unless_deleted(store: Store, name: str) -> Memory:
    """Like `show`, but a deleted memory's id is not found, even if another id ends with it."""
    memory = store.show(name)
    meant = name if memory.id == name else store._gateway.read(lambda view: find_id(view, name))
    if meant != memory.id:
        raise NotFound(f"{meant} was deleted", code="deleted")
    return memory


def linked_with(store: Store, memory: Memory) -> list[Row]:
    return store._gateway.read(lambda view: linked_rows(view, memory))


def saved_text(store: Store, name: str, at: str | None = None) -> LinkedText:
    return store._gateway.read(lambda view: linked_text.saved_text(view, name, at))


def typed_text(
    store: Store, memory_id: str | None, text: str, whole_file: bool
) -> tuple[LinkedText, str]:
    """How a body or a whole file would be read if it were saved, and the title it would have."""
    if len(encode(text)) > MAX_MEMORY_BYTES:
        raise TooLarge
    data = encode(text if whole_file else editing.set_body(Document(""), text).text)
    read = store._gateway.read(lambda view: linked_text.linked_text(view, memory_id or "new", data))
    is_added = not (memory_id or whole_file)
    return read, title_from(read.parsed.document.body) if is_added else read.parsed.fields.title


def whole_memories(store: Store, ids: list[str] | None = None) -> list[WholeMemory]:
    """The memories with these ids, in this order; or with no ids every memory, newest first."""

    def gather(view: View) -> list[WholeMemory]:
        catalogue = view.catalogue
        if ids is None:
            rows = catalogue.select(EVERYTHING, "created", 0, 0)
        else:
            rows = list(filter(None, map(catalogue.get, ids)))
        return [
            WholeMemory(row, catalogue.contents(row.number).body, view.layout.file(row.path))
            for row in rows
        ]

    return store._gateway.read(gather)


def in_use(store: Store) -> InUse:
    def count(view: View) -> InUse:
        is_embedded = embeddings_of(view).embedded > 0
        types, active = map(view.catalogue.type_counts, (EVERYTHING, EVERYTHING.active()))
        return InUse(types, view.catalogue.scope_counts(), is_embedded, active)

    return store._gateway.read(count)


def conflict_sides(store: Store, name: str) -> sides.Sides:
    return store._gateway.read(lambda view: sides.sides_of(view, name))


def keep_side(store: Store, name: str, side: SideName, **options: Unpack[WriteOptions]) -> Written:
    return store._gateway.write("tidy", sides.keep_side, options, name=name, side=side)


def cited_code_state(store: Store) -> object:
    return store._gateway.read(state_of_cited_code)


def announcing_server(store: Store, port: int, address: str) -> AbstractContextManager[None]:
    return servers.announcing(store._gateway.layout, port, address)


def running_servers(store: Store) -> tuple[str, ...]:
    return servers.running_servers(store._gateway.layout)
