"""A graph as a picture that stands alone: no script, no style sheet, nothing fetched.

It is built as a tree of elements, so a memory's text can only ever be text.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from xml.etree.ElementTree import Element, tostring

from gitmem.graph import styles
from gitmem.graph.arrows import add_edges, curves_of, name_edges
from gitmem.graph.legend import LEGEND_WIDTH, add_legend
from gitmem.graph.marks import LINE_HEIGHT, Mark, add, add_text, mark_of
from gitmem.graph.spacing import Box, Plane, Point, Size
from gitmem.graph.styles import INK, PAPER, Edge, Node, drawable

MOST_LABELS = 400
"""With more nodes, the best connected have a label where there is room, and all have a tooltip."""
_MARGIN = 28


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
    curves = list(curves_of(edges, marks, places, labelled if roomy else set()))
    add_edges(body, curves, roomy)
    if roomy:
        name_edges(body, curves, (marks[id_].bounds(places[id_], True) for id_ in labelled))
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
    gap, length = (24, 170) if roomy else (4, 40)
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
