"""Chooses the part of the store that a graph shows, and says what it left out."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from gitmem.errors import InvalidInput, NotFound
from gitmem.graph.edges import RawEdge, about_the_user, citations, links, similar
from gitmem.graph.kinds import SIMILAR
from gitmem.graph.results import Graph, GraphEdge, GraphNode, GraphSummary
from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.index.filters import Selection
from gitmem.model.indexed import PREFIX, is_indexed_id
from gitmem.model.printable import counted
from gitmem.model.vocabulary import SELF
from gitmem.reads.names import find
from gitmem.reads.pages import check_bounds

MOST_NODES = 20_000
MOST_EDGES = 100_000


class GraphRequest(NamedTuple):
    name: str | None
    depth: int
    similar: bool
    code: bool
    self_: bool
    limit: int
    selection: Selection


def graph(view: View, request: GraphRequest) -> Graph:
    check_bounds(request.limit, 0)
    if request.depth < 0:
        raise InvalidInput("the depth is negative", "A depth of 1 shows the direct neighbours.")
    ids = view.catalogue.ids_of(view.catalogue.numbers(request.selection))
    root = request.name
    if root is not None and (row := _memory_named(view, root)):
        root = ids[row.number] = row.id  # The filters apply to its neighbours only.
    edges = _edges(view, ids, request)
    neighbours = _neighbours(edges)
    depths = None if root is None else _depths(root, neighbours, request.depth)
    found = set(depths or [*ids.values(), *neighbours])
    if request.self_ and not depths:
        found.add(SELF)
    kept = sorted(found, key=lambda id_: (depths[id_] if depths else 0, -len(neighbours[id_]), id_))
    kept = kept[: request.limit or None]
    shown = set(kept)
    rows = view.catalogue.numbered(number for number, id_ in ids.items() if id_ in shown)
    memories = {row.id: row for row in rows.values()}
    nodes = [
        _node(id_, memories.get(id_), len(neighbours[id_]), depths[id_] if depths else None)
        for id_ in kept
    ]
    between = [edge for edge in edges if edge.source in shown and edge.target in shown]
    between = sorted(between[: MOST_EDGES if request.limit else None])
    dropped_nodes = len(found) - len(nodes)
    dropped_edges = sum(edge.source in found and edge.target in found for edge in edges)
    dropped_edges -= len(between)
    notes = []
    if dropped_nodes or dropped_edges:
        left_out = f"{counted(dropped_nodes, 'node')} and {counted(dropped_edges, 'edge')}"
        best = "nearest" if root else "best connected"
        notes.append(f"Left out: {left_out}. These are the {len(nodes):,} {best}.")
    if request.similar and not any(edge.kind == SIMILAR for edge in edges):
        notes.append("No edges by meaning were found. They need `gitmem embed` to have been run.")
    summary = GraphSummary(
        root=root,
        depth=None if root is None else request.depth,
        nodes=len(nodes),
        edges=len(between),
        memories=len(memories),
        types=dict(Counter(node.type for node in nodes).most_common()),
        relations=dict(Counter(edge.rel for edge in between).most_common()),
        truncated=bool(dropped_nodes or dropped_edges),
        dropped_nodes=dropped_nodes,
        dropped_edges=dropped_edges,
        notes=tuple(notes),
    )
    return Graph(tuple(nodes), tuple(GraphEdge(*edge) for edge in between), summary)


def _memory_named(view: View, name: str) -> Row | None:
    """The memory that a graph starts from, or None if it starts from Self or a cited file."""
    if name == SELF:
        return view.catalogue.get(SELF)
    if is_indexed_id(name) and not view.catalogue.get(name):
        everything = view.catalogue.ids_of(one.number for one in view.catalogue.citations())
        if any(edge.target == name for edge in citations(view, everything)):
            return None
        hint = (
            "`gitmem graph` shows the cited files, and `gitmem show` what indexed source links to."
        )
        raise NotFound(f"{name} is no file that a memory cites", hint)
    return find(view, name)


def _edges(view: View, ids: Mapping[int, str], request: GraphRequest) -> list[RawEdge]:
    """All edges asked for. Written links come first, so that a cap cuts them last."""
    edges = list(links(view, ids))
    if request.code:
        edges += citations(view, ids)
    if request.self_ or request.name == SELF:
        edges += about_the_user(view, ids)
    if request.similar:
        edges += similar(view, ids)
    return list(dict.fromkeys(edges))


def _neighbours(edges: list[RawEdge]) -> dict[str, set[str]]:
    neighbours = defaultdict(set)
    for edge in edges:
        neighbours[edge.source].add(edge.target)
        neighbours[edge.target].add(edge.source)
    return neighbours


def _depths(root: str, neighbours: Mapping[str, set[str]], most: int) -> dict[str, int]:
    depths, frontier, depth = {root: 0}, {root}, 0
    while frontier and depth < most:
        depth += 1
        frontier = {other for one in frontier for other in neighbours[one] if other not in depths}
        depths.update(dict.fromkeys(frontier, depth))
    return depths


def _node(node_id: str, row: Row | None, degree: int, depth: int | None) -> GraphNode:
    if row is not None:
        facts = row.tier, row.scope, row.trust, row.importance, row.inactive
        return GraphNode(node_id, "memory", row.type.lower(), row.title, degree, depth, *facts)
    if node_id == SELF:
        return GraphNode(SELF, "self", "self", "Self", degree, depth)
    path = node_id.removeprefix(PREFIX)
    return GraphNode(node_id, "code", "code", path, degree, depth)
