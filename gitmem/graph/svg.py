"""A graph as a picture that stands alone: no script, no style sheet, nothing fetched.

It is built as a tree of elements, so a memory's text can only ever be text.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from xml.etree.ElementTree import Element, tostring

from gitmem.graph import styles
from gitmem.graph.legend import LEGEND_WIDTH, add_legend
from gitmem.graph.marks import LINE_HEIGHT, Mark, add, add_text, mark_of
from gitmem.graph.spacing import Box, Plane, Point, Size
from gitmem.graph.styles import INK, PAPER, Edge, Node, drawable
from gitmem.model.vocabulary import PLAIN_RELATION

MOST_LABELS = 400
"""With more nodes, the best connected have a label where there is room, and all have a tooltip."""
_MOST_NAMED_EDGES = 80
_MOST_STRONG_EDGES = 5000
_MARGIN = 28
_BEND = 26


def svg(
    nodes: Sequence[Node],
    edges: Sequence[Edge],
    notes: Sequence[str],
    positions: Mapping[str, tuple[float, float]] | None,
) -> str:
    degrees = Counter(end for edge in edges for end in (edge.source, edge.target))
    roomy = len(nodes) <= MOST_LABELS
    marks = {node.id: mark_of(node, degrees[node.id], roomy) for node in nodes}
    if positions is not None and marks.keys() <= positions.keys():
        places = {node_id: Point(*positions[node_id]) for node_id in marks}
    else:
        places = _laid_out(marks, edges, roomy)
    labelled = _with_room(marks, places, degrees)
    places, width, height = _framed(marks, places, labelled)
    picture = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img")
    add(picture, "title").text = "A graph of memories"
    paper = add(picture, "rect", fill=PAPER)
    drawing = add(picture, "g", font_family="Helvetica, Arial, sans-serif", font_size=11, fill=INK)
    # A picture that must be shrunk to be seen whole needs a larger legend.
    zoom = max(1, max(width, height) / 1400)
    legend_height = add_legend(
        add(drawing, "g", transform=f"scale({zoom:.2f})"), nodes, edges, notes
    )
    body = add(drawing, "g", transform=f"translate({LEGEND_WIDTH * zoom:.0f} 0)")
    _add_edges(body, edges, marks, places, roomy)
    _add_nodes(body, nodes, marks, places, labelled)
    width, height = round(width + LEGEND_WIDTH * zoom), round(max(height, legend_height * zoom))
    paper.attrib.update(width=str(width), height=str(height))
    picture.attrib.update(width=f"{width / zoom:.0f}", height=f"{height / zoom:.0f}")
    picture.set("viewBox", f"0 0 {width} {height}")
    return tostring(picture, encoding="unicode") + "\n"


def _laid_out(marks: dict[str, Mark], edges: Sequence[Edge], roomy: bool) -> dict[str, Point]:
    from gitmem.graph.layout import lay_out

    numbers = {node_id: number for number, node_id in enumerate(marks)}
    pairs = ((numbers[edge.source], numbers[edge.target]) for edge in edges)
    gap, length = (16, 150) if roomy else (4, 40)
    sizes = [mark.size(roomy) for mark in marks.values()]
    centres = lay_out([Size(width + gap, height + gap) for width, height in sizes], pairs, length)
    return {
        node_id: Point(x, y - size.height / 2 + mark.radius)
        for (node_id, mark), size, (x, y) in zip(marks.items(), sizes, centres, strict=True)
    }


def _with_room(marks: dict[str, Mark], places: dict[str, Point], degrees: Counter[str]) -> set[str]:
    """The nodes whose label covers none of a better connected one."""
    best, plane = sorted(marks, key=lambda id_: -degrees[id_])[:MOST_LABELS], Plane()
    return {id_ for id_ in best if plane.claim(marks[id_].bounds(places[id_], labelled=True))}


def _framed(
    marks: dict[str, Mark], places: dict[str, Point], labelled: set[str]
) -> tuple[dict[str, Point], float, float]:
    """The places, moved to lie within a margin of the corner, and the size of it all."""
    frame = Box.around(mark.bounds(places[id_], id_ in labelled) for id_, mark in marks.items())
    left, top = frame.left - _MARGIN, frame.top - _MARGIN
    moved = {node_id: Point(x - left, y - top) for node_id, (x, y) in places.items()}
    return moved, frame.right - left + _MARGIN, frame.bottom - top + _MARGIN


def _add_edges(
    parent: Element,
    edges: Sequence[Edge],
    marks: dict[str, Mark],
    places: dict[str, Point],
    roomy: bool,
) -> None:
    groups, opacity = {}, 1 if roomy else 0.7 if len(edges) < _MOST_STRONG_EDGES else 0.3
    for number, (rel, key) in enumerate(styles.relation_keys(edges).items()):
        groups[rel] = group = add(
            parent, "g", stroke=key.colour, fill="none", stroke_opacity=opacity
        )
        if styles.is_derived(rel):
            group.set("stroke-dasharray", "4 3")
        if roomy and styles.has_direction(rel):
            size = {"markerWidth": 7, "markerHeight": 6, "refX": 6, "refY": 3}
            marker = add(parent, "marker", id=f"arrow{number}", orient="auto", **size)
            add(marker, "path", d="M0 0L7 3L0 6z", fill=key.colour)
            group.set("marker-end", f"url(#arrow{number})")
    named = sum(edge.rel != PLAIN_RELATION for edge in edges) <= _MOST_NAMED_EDGES and roomy
    names = add(parent, "g", font_size=9, text_anchor="middle", fill=styles.FAINT)
    between = defaultdict(list)
    for edge in edges:
        between[frozenset((edge.source, edge.target))].append(edge)
    for parallel in between.values():
        for place, edge in enumerate(parallel):
            bend = (place - (len(parallel) - 1) / 2) * _BEND * (-1) ** (edge.source > edge.target)
            path, middle = _curve(edge, marks, places, bend)
            add(groups[edge.rel], "path", d=path)
            if named and edge.rel != PLAIN_RELATION:
                add_text(names, drawable(edge.rel, 24), middle.x, middle.y + 3)


def _curve(
    edge: Edge, marks: dict[str, Mark], places: dict[str, Point], bend: float
) -> tuple[str, Point]:
    """A path from the rim of one node to the rim of the other, and its middle."""
    (x1, y1), (x2, y2) = start, end = places[edge.source], places[edge.target]
    length = math.dist(start, end) or 1
    pull = Point(
        (x1 + x2) / 2 - (y2 - y1) / length * bend, (y1 + y2) / 2 + (x2 - x1) / length * bend
    )
    start = _toward(start, pull, marks[edge.source].radius + 1)
    end = _toward(end, pull, marks[edge.target].radius + 2)
    via = f"Q{pull.x:.0f} {pull.y:.0f} " if bend else "L"
    middle = Point((start.x + end.x) / 4 + pull.x / 2, (start.y + end.y) / 4 + pull.y / 2)
    return f"M{start.x:.0f} {start.y:.0f}{via}{end.x:.0f} {end.y:.0f}", middle


def _toward(origin: Point, goal: Point, distance: float) -> Point:
    share = distance / (math.dist(origin, goal) or 1)
    return Point(origin.x + (goal.x - origin.x) * share, origin.y + (goal.y - origin.y) * share)


def _add_nodes(
    parent: Element,
    nodes: Sequence[Node],
    marks: dict[str, Mark],
    places: dict[str, Point],
    labelled: set[str],
) -> None:
    keys = styles.type_keys(nodes)
    dots, labels = add(parent, "g"), add(parent, "g", text_anchor="middle")
    for node in nodes:
        mark, (x, y), colour = marks[node.id], places[node.id], keys[node.type].colour
        fill, rim = (PAPER, colour) if styles.is_inactive(node) else (colour, PAPER)
        dot = add(dots, "circle", cx=x, cy=y, r=mark.radius, fill=fill, stroke=rim)
        tooltip = (drawable(text, 300) for text in (node.label, node.type, node.id))
        add(dot, "title").text = "\n".join(tooltip)
        for number, line in enumerate(mark.lines if node.id in labelled else (), start=1):
            add_text(labels, line, x, y + mark.radius + number * LINE_HEIGHT)
