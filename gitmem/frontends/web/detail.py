"""All that the page shows of one memory, in one answer."""

from dataclasses import dataclass

from gitmem.citations.results import Excerpt
from gitmem.errors import NotFound
from gitmem.frontends.web.rendering import Rendered, rendered
from gitmem.graph.results import Graph
from gitmem.model import indexed
from gitmem.reads.show import Memory
from gitmem.sessions.results import Run
from gitmem.sessions.runs import runs_of
from gitmem.store import Store
from gitmem.store.web import linked_with, saved_text, show_unless_deleted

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
        return _of_present(store, name, evidence)  # A delete may land between its reads.
    except NotFound as error:
        if error.code != "deleted":
            raise
        return Detail(None, rendered(saved_text(store, name)), {})


def _of_present(store: Store, name: str, evidence: bool) -> Detail:
    memory = show_unless_deleted(store, name)
    labels = {row.id: Label(row.title, row.type) for row in linked_with(store, memory)}
    if memory.trust == indexed.TRUST:
        return Detail(memory, None, labels)
    return Detail(
        memory,
        rendered(saved_text(store, memory.id)),
        labels,
        store.cited_code(memory.id) if memory.sources else (),
        tuple(runs_of(memory.id, memory.fields)),
        store.graph(memory.id, depth=2, limit=_EVIDENCE_NODES, inactive=True) if evidence else None,
    )
