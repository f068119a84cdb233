"""What `query` gives."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Rows:
    """Each row has a value for each column. `cut_by` is `rows` or `size` if `truncated`.

    A node is `{"node": ID, "label", "properties"}`, an edge `{"edge": LABEL, "source", "target"}`
    and a path `{"nodes", "edges"}`.
    """

    columns: tuple[str, ...]
    rows: tuple[tuple[Any, ...], ...]
    truncated: bool
    cut_by: str | None


@dataclass(frozen=True)
class NodeLabel:
    """`properties` maps each name to its Cypher type."""

    label: str
    count: int
    properties: dict[str, str]


@dataclass(frozen=True)
class EdgeLabel:
    """`ends` has the pairs of node labels that such an edge may join."""

    label: str
    count: int
    ends: tuple[tuple[str, str], ...]
    properties: dict[str, str]


@dataclass(frozen=True)
class GraphSchema:
    nodes: tuple[NodeLabel, ...]
    edges: tuple[EdgeLabel, ...]
    examples: tuple[str, ...]
    functions: tuple[str, ...]
