"""All that the page shows of one memory, in one answer."""

from dataclasses import dataclass

from gitmem.code.results import Excerpt
from gitmem.errors import NotFound
from gitmem.graph.results import Graph
from gitmem.index.cache import View
from gitmem.lineage.results import Run
from gitmem.lineage.runs import runs_of
from gitmem.reads.names import find_id
from gitmem.reads.show import Memory
from gitmem.store import Store
from gitmem.web import rendering
from gitmem.web.rendering import Rendered

_INDEXED_SOURCE = "indexed-source"
_EVIDENCE_NODES = 16


@dataclass(frozen=True)
class Label:
    title: str
    type: str


@dataclass(frozen=True)
class Detail:
    """A deleted memory has only `rendered`, and indexed source has only `memory`.

    `labels` names the memories at the other end of its links and backlinks.
    """

    memory: Memory | None
    rendered: Rendered | None
    labels: dict[str, Label]
    cited: tuple[Excerpt, ...] = ()
    runs: tuple[Run, ...] = ()
    evidence: Graph | None = None


def detail(store: Store, name: str, evidence: bool) -> Detail:
    try:
        memory = show_unless_deleted(store, name)
    except NotFound as error:
        if error.code != "deleted":
            raise
        return Detail(None, store._read(lambda view: rendering.saved(view, name, None)), {})
    labels = store._read(lambda view: _labels(view, memory))
    if memory.trust == _INDEXED_SOURCE:
        return Detail(memory, None, labels)
    return Detail(
        memory,
        store._read(lambda view: rendering.saved(view, memory.id, None)),
        labels,
        store.cited_code(memory.id) if memory.sources else (),
        tuple(runs_of(memory.id, memory.fields)),
        store.graph(memory.id, depth=2, limit=_EVIDENCE_NODES, inactive=True) if evidence else None,
    )


def show_unless_deleted(store: Store, name: str) -> Memory:
    """The address of a deleted memory must not lead to another whose name ends alike."""
    memory = store.show(name)
    meant = name if memory.id == name else store._read(lambda view: find_id(view, name))
    if meant != memory.id:
        raise NotFound(f"{meant} was deleted", code="deleted")
    return memory


def _labels(view: View, memory: Memory) -> dict[str, Label]:
    ids = {link.target for link in memory.links} | {link.source for link in memory.backlinks}
    rows = map(view.catalogue.get, filter(None, ids))
    return {row.id: Label(row.title, row.type) for row in rows if row}
