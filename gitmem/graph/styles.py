"""The node and edge types that drawings accept, and the colour of each type and relation."""

from collections import Counter
from collections.abc import Iterable
from itertools import cycle
from typing import NamedTuple, Protocol

from gitmem.graph.kinds import ABOUT, CITES, SIMILAR
from gitmem.model.printable import shortened
from gitmem.model.vocabulary import PLAIN_RELATION

INK, FAINT, PAPER = "#1f2430", "#6b7280", "#ffffff"

_TYPES = {
    "fact": "#3b82c4",
    "decision": "#e8892b",
    "preference": "#c9579b",
    "insight": "#d9b40b",
    "event": "#1aa6a0",
    "task": "#d9483b",
    "procedure": "#4c9f45",
    "concept": "#8a63d2",
    "note": "#7fa3c7",
    "relationship": "#9c6644",
    "goal": "#0e7490",
    "observation": "#8f9a1c",
    "person": "#9d174d",
    "project": "#4338ca",
    "code": "#64748b",
    "self": INK,
}
_RELATIONS = {
    PLAIN_RELATION: "#9aa3b2",
    CITES: "#64748b",
    SIMILAR: "#8a63d2",
    ABOUT: "#c9579b",
    "supersedes": "#e8892b",
    "contradicts": "#d9483b",
    "supports": "#4c9f45",
    "depends_on": "#3b82c4",
    "derived_from": "#9c6644",
    "caused_by": "#0e7490",
    "related_to": "#8f9a1c",
    "part_of": "#9d174d",
    "defines": "#4338ca",
}
_OTHERS = ("#f08a8a", "#3fbf8f", "#b491e0", "#c2a878", "#38bdf8", "#a3c93a", "#e879f9", "#92400e")


class NodeToDraw(Protocol):
    @property
    def id(self) -> str: ...
    @property
    def type(self) -> str: ...
    @property
    def label(self) -> str: ...


class EdgeToDraw(Protocol):
    @property
    def source(self) -> str: ...
    @property
    def target(self) -> str: ...
    @property
    def rel(self) -> str: ...


class LegendKey(NamedTuple):
    """The colour of a type or relation, and how many nodes or edges have it."""

    colour: str
    uses: int


def type_keys(nodes: Iterable[NodeToDraw]) -> dict[str, LegendKey]:
    return _keys((node.type for node in nodes), _TYPES)


def relation_keys(edges: Iterable[EdgeToDraw]) -> dict[str, LegendKey]:
    return _keys((edge.rel for edge in edges), _RELATIONS)


def type_colours(names: Iterable[str]) -> dict[str, str]:
    return {name: key.colour for name, key in _keys(names, _TYPES).items()}


def relation_colours(names: Iterable[str]) -> dict[str, str]:
    return {name: key.colour for name, key in _keys(names, _RELATIONS).items()}


def is_derived(rel: str) -> bool:
    """Whether gitmem computes this relation instead of reading it from links. It is dashed."""
    return rel in (CITES, SIMILAR, ABOUT)


def has_direction(rel: str) -> bool:
    return rel != SIMILAR


def is_inactive(node: NodeToDraw) -> bool:
    return bool(getattr(node, "inactive", ()))


def drawable(text: str, most: int = 80) -> str:
    """Text as one short line, without control characters or the two more that XML forbids."""
    return shortened(text, most).replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd")


def _keys(names: Iterable[str], usual: dict[str, str]) -> dict[str, LegendKey]:
    """A legend key for each name, the most used first."""
    others = cycle(_OTHERS)
    counts = Counter(names).most_common()
    return {name: LegendKey(usual.get(name) or next(others), uses) for name, uses in counts}
