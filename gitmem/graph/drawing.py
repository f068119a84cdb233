"""Draws any nodes and edges. In every format, what a memory says stays text."""

from collections.abc import Mapping, Sequence

from gitmem.errors import require_one_of
from gitmem.graph.styles import Edge, Node

FORMATS = ("svg", "dot", "mermaid")


def draw(
    nodes: Sequence[Node],
    edges: Sequence[Edge],
    format: str,
    notes: Sequence[str] = (),
    *,
    positions: Mapping[str, tuple[float, float]] | None = None,
) -> str:
    """An SVG keeps `positions`, in pixels, if every node has one."""
    require_one_of(FORMATS, format, "a format")
    ids = {node.id for node in nodes}
    edges = [edge for edge in edges if edge.source in ids and edge.target in ids]
    if format == "svg":
        from gitmem.graph.svg import svg

        return svg(nodes, edges, notes, positions)
    from gitmem.graph.languages import dot, mermaid

    return (dot if format == "dot" else mermaid)(nodes, edges, notes)
