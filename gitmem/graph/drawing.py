"""Draws any nodes and edges. In every format, what a memory says stays text."""

from collections.abc import Mapping, Sequence

from gitmem.errors import require_one_of
from gitmem.graph.styles import EdgeToDraw, NodeToDraw
from gitmem.graph.text_formats import dot, mermaid

FORMATS = ("svg", "dot", "mermaid")


def draw(
    nodes: Sequence[NodeToDraw],
    edges: Sequence[EdgeToDraw],
    format: str,
    notes: Sequence[str] = (),
    *,
    positions: Mapping[str, tuple[float, float]] | None = None,
) -> str:
    """Draw as SVG, DOT or Mermaid. An SVG keeps `positions`, in pixels, if every node has one."""
    require_one_of(FORMATS, format, "a format")
    ids = {node.id for node in nodes}
    edges = [edge for edge in edges if edge.source in ids and edge.target in ids]
    if format == "svg":
        from gitmem.graph.svg import svg

        return svg(nodes, edges, notes, positions)
    return (dot if format == "dot" else mermaid)(nodes, edges, notes)
