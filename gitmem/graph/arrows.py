"""Draws the edges of an SVG, and labels them with their relations."""

import math
import operator
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

from wcwidth import wcswidth

from gitmem.graph import styles
from gitmem.graph.marks import Mark, add, add_text
from gitmem.graph.spacing import Box, OccupiedArea, Point, Size
from gitmem.graph.styles import EdgeToDraw, drawable
from gitmem.model.vocabulary import PLAIN_RELATION

_MOST_NAMED_EDGES = 80
_MOST_STRONG_EDGES = 5000
_BEND = 26
_NAME_CELL = Size(4.8, 10)
_NAME_PLACES = (0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8)
"""Where a name may stand, as shares of the way along its edge, best first."""


class Curve(NamedTuple):
    start: Point
    control: Point
    end: Point

    def at(self, share: float) -> Point:
        weights = (1 - share) ** 2, 2 * share * (1 - share), share**2
        axes = zip(*self, strict=True)
        return Point(*(sum(map(operator.mul, weights, axis)) for axis in axes))


def curves_of(
    edges: Sequence[EdgeToDraw], marks: dict[str, Mark], avoid_labels: bool
) -> Iterator[tuple[EdgeToDraw, Curve]]:
    """A curve for each edge, from the rim of one node to the other. Parallel edges bend apart."""
    between = defaultdict(list)
    for edge in edges:
        between[frozenset((edge.source, edge.target))].append(edge)
    for parallel in between.values():
        for place, edge in enumerate(parallel):
            ends = marks[edge.source], marks[edge.target]
            (x1, y1), (x2, y2) = (mark.dot for mark in ends)
            bend = (place - (len(parallel) - 1) / 2) * _BEND
            if edge.source > edge.target:
                bend = -bend
            bend /= math.hypot(x2 - x1, y2 - y1) or 1
            control = Point((x1 + x2) / 2 - (y2 - y1) * bend, (y1 + y2) / 2 + (x2 - x1) * bend)
            start, end = (mark.rim(control, avoid_labels) for mark in ends)
            yield edge, Curve(start, control, end)


def add_edges(parent: Element, curves: list[tuple[EdgeToDraw, Curve]], is_small: bool) -> None:
    edges = [edge for edge, _ in curves]
    groups, opacity = {}, 1 if is_small else 0.7 if len(edges) < _MOST_STRONG_EDGES else 0.3
    for number, (rel, key) in enumerate(styles.relation_keys(edges).items()):
        group = add(parent, "g", stroke=key.colour, fill="none", stroke_opacity=opacity)
        groups[rel] = group
        if styles.is_derived(rel):
            group.set("stroke-dasharray", "4 3")
        if is_small and styles.has_direction(rel):
            size = {"markerWidth": 7, "markerHeight": 6, "refX": 6, "refY": 3}
            marker = add(parent, "marker", id=f"arrow{number}", orient="auto", **size)
            add(marker, "path", d="M0 0L7 3L0 6z", fill=key.colour)
            group.set("marker-end", f"url(#arrow{number})")
    for edge, curve in curves:
        start, control, end = (f"{x:.0f} {y:.0f}" for x, y in curve)
        add(groups[edge.rel], "path", d=f"M{start}Q{control} {end}")


def name_edges(
    parent: Element, curves: list[tuple[EdgeToDraw, Curve]], labels: Iterable[Box]
) -> None:
    """Label each edge with its relation, unless that would cover text: the colour shows it too."""
    typed = [(edge, curve) for edge, curve in curves if edge.rel != PLAIN_RELATION]
    if len(typed) > _MOST_NAMED_EDGES:
        return
    names = add(parent, "g", font_size=9, text_anchor="middle", fill=styles.FAINT)
    taken = OccupiedArea()
    for label in labels:
        taken.claim(label)
    for edge, curve in typed:
        name = drawable(edge.rel, 24)
        size = Size(wcswidth(name) * _NAME_CELL.width, _NAME_CELL.height)
        free = (at for at in map(curve.at, _NAME_PLACES) if taken.claim(Box.at(at, size)))
        if place := next(free, None):
            add_text(names, name, place.x, place.y + 3)
