"""What `graph` returns."""

from dataclasses import dataclass

from gitmem.graph.drawing import draw


@dataclass(frozen=True)
class GraphNode:
    """`kind` is `memory`, `code` or `self`. Only a memory has a `type` of another name."""

    id: str
    kind: str
    type: str
    label: str
    degree: int = 0
    """How many nodes it has an edge with in the filtered store, shown or not."""
    depth: int | None = None
    """How many steps it is from the memory that was asked for."""
    tier: str | None = None
    scope: str | None = None
    trust: str | None = None
    importance: int | None = None
    inactive: tuple[str, ...] = ()


@dataclass(frozen=True)
class GraphEdge:
    """`kind` is `link`, `cites`, `similar` or `about`. Only a link has a `rel` of another name."""

    source: str
    target: str
    rel: str
    kind: str = "link"
    weight: float | None = None
    """For `similar`: the cosine."""


@dataclass(frozen=True)
class GraphSummary:
    root: str | None
    depth: int | None
    nodes: int
    edges: int
    memories: int
    types: dict[str, int]
    relations: dict[str, int]
    truncated: bool
    dropped_nodes: int
    dropped_edges: int
    notes: tuple[str, ...]
    """For people: each cap that was reached, and anything else that is missing."""


@dataclass(frozen=True)
class Graph:
    nodes: tuple[GraphNode, ...]
    edges: tuple[GraphEdge, ...]
    summary: GraphSummary

    def draw(self, format: str = "svg") -> str:
        """As `svg`, `dot` or `mermaid`."""
        return draw(self.nodes, self.edges, format, self.summary.notes)
