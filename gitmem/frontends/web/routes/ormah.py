"""Ormah's HTTP routes and JSON keys, so that scripts for it work. Its "space" is our scope."""

from dataclasses import dataclass

from pydantic import Field

from gitmem.frontends.web.routing import Body, TheStore, routes
from gitmem.model.dates import iso
from gitmem.model.vocabulary import GLOBAL_SCOPE, SELF
from gitmem.reads.show import Memory
from gitmem.store.web import WholeMemory, show_unless_deleted, whole_memories
from gitmem.writes.intent import GIT_USER

router = routes("Ormah", prefix="")

_NO_SPACE = ("", "null", "none", GLOBAL_SCOPE)
_USUAL_WEIGHT = 0.5


@dataclass(frozen=True)
class OrmahNode:
    """`space` is null for the global scope. `importance` runs from 0 to 1."""

    id: str
    type: str
    tier: str
    space: str | None
    title: str
    content: str
    tags: tuple[str, ...]
    importance: float
    confidence: float
    created: str
    updated: str
    file_path: str
    file_hash: str
    inactive: tuple[str, ...]


@dataclass(frozen=True)
class OrmahHit(OrmahNode):
    _score: float


@dataclass(frozen=True)
class OrmahEdge:
    source_id: str
    target_id: str
    edge_type: str
    weight: float = _USUAL_WEIGHT


@dataclass(frozen=True)
class OrmahGraph:
    nodes: list[OrmahNode]
    edges: list[OrmahEdge]
    user_node_id: str | None


@dataclass(frozen=True)
class OrmahText:
    text: str
    node_id: str


class OrmahUpdate(Body):
    """What is null or left out stays as it is."""

    content: str | None = None
    title: str | None = None
    type: str | None = None
    tier: str | None = None
    tags: list[str] | None = Field(None, description="Replaces all its tags.")
    space: str | None = Field(None, description="Empty for the global scope.")
    confidence: float | None = None


@router.get("/ui/graph")
def ormah_graph(store: TheStore) -> OrmahGraph:
    """Every memory, inactive ones too, and the links between them."""
    nodes = list(map(_node, whole_memories(store)))
    links = store.graph(code=False, limit=0, inactive=True).edges
    edges = [OrmahEdge(link.source, link.target, link.rel) for link in links]
    return OrmahGraph(nodes, edges, next((SELF for node in nodes if node.id == SELF), None))


@router.get("/ui/search")
def ormah_search(store: TheStore, q: str, limit: int = 20) -> list[OrmahHit]:
    """The memories that match best."""
    scores = {hit.id: hit.score for hit in store.search(q, limit=limit).results}
    nodes = map(_node, whole_memories(store, list(scores)))
    return [OrmahHit(**vars(node), _score=scores[node.id]) for node in nodes]


@router.get("/agent/recall/{id:path}")
def ormah_recall(store: TheStore, id: str) -> OrmahText:
    """A memory and its connections, as text."""
    memory = show_unless_deleted(store, id)
    return OrmahText(_as_text(memory), memory.id)


@router.delete("/agent/recall/{id:path}")
def ormah_delete(store: TheStore, id: str) -> OrmahText:
    """Delete a memory. History keeps it."""
    deleted = store.rm(id, actor=GIT_USER).id or id
    return OrmahText(f"Deleted {deleted}", deleted)


@router.post("/agent/update/{id:path}")
def ormah_update(store: TheStore, id: str, update: OrmahUpdate) -> OrmahText:
    """Change a memory's text or fields."""
    fields = update.model_dump(exclude={"content", "space"}, exclude_none=True)
    if update.space is not None:
        fields["scope"] = "" if update.space.strip().lower() in _NO_SPACE else update.space
    emptied = [key for key, value in fields.items() if value in ("", [])]
    given = {key: value for key, value in fields.items() if key not in emptied}
    written = store.edit(id, body=update.content, set=given, unset=emptied, actor=GIT_USER)
    edited = written.id or id
    return OrmahText(f"Updated {edited}" if written.changed else f"No change to {edited}", edited)


def _node(memory: WholeMemory) -> OrmahNode:
    row = memory.row
    return OrmahNode(
        id=row.id,
        type=row.type,
        tier=row.tier,
        space=None if row.scope == GLOBAL_SCOPE else row.scope,
        title=row.title,
        content=memory.body,
        tags=row.tags,
        importance=row.importance / 10,
        confidence=row.confidence,
        created=iso(row.created),
        updated=iso(row.updated),
        file_path=memory.file,
        file_hash=row.revision,
        inactive=row.inactive,
    )


def _as_text(memory: Memory) -> str:
    facts = {
        "ID": memory.id,
        "Type": memory.type,
        "Tier": memory.tier,
        "Space": memory.scope,
        "Tags": ", ".join(memory.tags),
        "Inactive": ", ".join(memory.inactive),
    }
    connections = [
        *(f"- {link.rel} → {link.target}" for link in memory.links if link.target),
        *(f"- {link.rel} ← {link.source}" for link in memory.backlinks),
    ]
    parts = [
        f"# {memory.title}",
        "\n".join(f"{name}: {value}" for name, value in facts.items() if value),
        memory.body,
        "\n".join(["## Connections", *connections] if connections else []),
    ]
    return "\n\n".join(filter(None, parts))
