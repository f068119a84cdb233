"""The graph, its drawings, and Cypher."""

from typing import Annotated, Any

from fastapi import Depends, Query, Response
from pydantic import Field, FiniteFloat, JsonValue

from gitmem.frontends.web.routing import Body, TheFilters, TheStore, routes
from gitmem.graph.cypher.results import GraphSchema, Rows
from gitmem.graph.drawing import draw
from gitmem.graph.results import Graph

router = routes("Graph")

_SVG = "image/svg+xml"
_DRAWN: dict[str, Any] = {"response_class": Response, "responses": {200: {"content": {_SVG: {}}}}}


class PlacedNode(Body):
    id: str
    kind: str
    type: str
    label: str
    x: FiniteFloat
    y: FiniteFloat


class DrawnEdge(Body):
    source: str
    target: str
    rel: str


class Drawing(Body):
    nodes: list[PlacedNode]
    edges: list[DrawnEdge]
    notes: tuple[str, ...] = ()


class Cypher(Body):
    cypher: str
    parameters: dict[str, JsonValue] | None = None
    limit: int = Field(1000, description="The most rows.")


@router.get("/graph")
def graph(
    store: TheStore,
    filters: TheFilters,
    id: Annotated[str | None, Query(description="Only this memory's neighbourhood.")] = None,
    depth: int = 1,
    similar: bool = False,
    code: bool = True,
    self_: Annotated[bool, Query(alias="self")] = False,
    limit: Annotated[int | None, Query(description="The most nodes; 0 for all.")] = None,
) -> Graph:
    """The store as nodes and edges. `summary` says what a cap left out."""
    return store.graph(
        id, depth=depth, similar=similar, code=code, self_=self_, limit=limit, **filters
    )


@router.get("/graph.svg", **_DRAWN)
def graph_svg(drawn: Annotated[Graph, Depends(graph)]) -> Response:
    """The same graph, laid out and drawn."""
    svg = draw(drawn.nodes, drawn.edges, "svg", notes=drawn.summary.notes)
    return Response(svg, media_type=_SVG)


@router.post("/drawing", **_DRAWN)
def drawing(view: Drawing) -> Response:
    """Draw these nodes where they stand. It reads no store."""
    positions = {node.id: (node.x, node.y) for node in view.nodes}
    edges = [edge for edge in view.edges if edge.source in positions and edge.target in positions]
    svg = draw(view.nodes, edges, "svg", notes=view.notes, positions=positions)
    return Response(svg, media_type=_SVG)


@router.post("/query")
def query(store: TheStore, request: Cypher) -> Rows:
    """Ask the graph in Cypher. It only reads."""
    return store.query(**request.model_dump())


@router.get("/query")
def query_schema(store: TheStore) -> GraphSchema:
    """What Cypher can ask about."""
    return store.query_schema()
