"""A graph as a picture that stands alone: no script, no style sheet, nothing fetched.

It is built as a tree of elements, so a memory's text can only ever be text.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from xml.etree.ElementTree import Element, tostring

from gitmem.graph import styles
from gitmem.graph.arrows import add_edges, curves_of, name_edges
from gitmem.graph.layout import lay_out
from gitmem.graph.legend import LEGEND_WIDTH, add_legend
from gitmem.graph.marks import LINE_HEIGHT, Mark, add, add_text, mark_of
from gitmem.graph.spacing import Box, OccupiedArea, Point, Size
from gitmem.graph.styles import INK, PAPER, EdgeToDraw, NodeToDraw, drawable

MOST_LABELS = 400
"""In a larger graph only the best connected nodes get a label, if it fits. All get a tooltip."""
_MARGIN = 28


def svg(
    nodes: Sequence[NodeToDraw],
    edges: Sequence[EdgeToDraw],
    notes: Sequence[str],
    positions: Mapping[str, tuple[float, float]] | None,
) -> str:
    degrees = Counter(end for edge in edges for end in (edge.source, edge.target))
    is_small = len(nodes) <= MOST_LABELS
    marks = {node.id: mark_of(node, degrees[node.id], is_small) for node in nodes}
    if positions is not None and marks.keys() <= positions.keys():
        places = {node_id: Point(*positions[node_id]) for node_id in marks}
    else:
        places = _places(marks, edges, is_small)
    marks = {node_id: mark._replace(dot=places[node_id]) for node_id, mark in marks.items()}
    marks, width, height = _framed(_without_covering_labels(marks, degrees))
    picture = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img")
    add(picture, "title").text = "A graph of memories"
    paper = add(picture, "rect", fill=PAPER)
    drawing = add(picture, "g", font_family="Helvetica, Arial, sans-serif", font_size=11, fill=INK)
    # A picture that must be shrunk to be seen whole needs a larger legend.
    zoom = max(1, max(width, height) / 1400)
    legend = add(drawing, "g", transform=f"scale({zoom:.2f})")
    legend_height = add_legend(legend, nodes, edges, notes)
    body = add(drawing, "g", transform=f"translate({LEGEND_WIDTH * zoom:.0f} 0)")
    curves = list(curves_of(edges, marks, avoid_labels=is_small))
    add_edges(body, curves, is_small)
    if is_small:
        name_edges(body, curves, (mark.bounds() for mark in marks.values() if mark.is_labelled))
    _add_nodes(body, nodes, marks)
    width, height = round(width + LEGEND_WIDTH * zoom), round(max(height, legend_height * zoom))
    paper.attrib.update(width=str(width), height=str(height))
    picture.attrib.update(width=f"{width / zoom:.0f}", height=f"{height / zoom:.0f}")
    picture.set("viewBox", f"0 0 {width} {height}")
    return tostring(picture, encoding="unicode") + "\n"


def _places(
    marks: dict[str, Mark], edges: Sequence[EdgeToDraw], is_small: bool
) -> dict[str, Point]:
    numbers = {node_id: number for number, node_id in enumerate(marks)}
    pairs = ((numbers[edge.source], numbers[edge.target]) for edge in edges)
    gap, length = (24, 170) if is_small else (4, 40)
    sizes = [mark.size(is_small) for mark in marks.values()]
    centres = lay_out([Size(width + gap, height + gap) for width, height in sizes], pairs, length)
    return {
        node_id: Point(x, y - size.height / 2 + mark.radius)
        for (node_id, mark), size, (x, y) in zip(marks.items(), sizes, centres, strict=True)
    }


def _without_covering_labels(marks: dict[str, Mark], degrees: Counter[str]) -> dict[str, Mark]:
    """Take off each label that would cover the label of a better connected node."""
    best, taken = sorted(marks, key=lambda id_: -degrees[id_])[:MOST_LABELS], OccupiedArea()
    labelled = {id_ for id_ in best if taken.claim(marks[id_].bounds())}
    return {id_: mark._replace(is_labelled=id_ in labelled) for id_, mark in marks.items()}


def _framed(marks: dict[str, Mark]) -> tuple[dict[str, Mark], float, float]:
    """Move the marks to start a margin from the corner. Also returns the width and height."""
    frame = Box.around(mark.bounds() for mark in marks.values())
    left, top = frame.left - _MARGIN, frame.top - _MARGIN
    moved = {
        id_: mark._replace(dot=Point(mark.dot.x - left, mark.dot.y - top))
        for id_, mark in marks.items()
    }
    return moved, frame.right - left + _MARGIN, frame.bottom - top + _MARGIN


def _add_nodes(parent: Element, nodes: Sequence[NodeToDraw], marks: dict[str, Mark]) -> None:
    keys = styles.type_keys(nodes)
    dots, labels = add(parent, "g"), add(parent, "g", text_anchor="middle")
    for node in nodes:
        mark, (x, y), colour = marks[node.id], marks[node.id].dot, keys[node.type].colour
        fill, rim = (PAPER, colour) if styles.is_inactive(node) else (colour, PAPER)
        dot = add(dots, "circle", cx=x, cy=y, r=mark.radius, fill=fill, stroke=rim)
        tooltip = (drawable(text, 300) for text in (node.label, node.type, node.id))
        add(dot, "title").text = "\n".join(tooltip)
        for number, line in enumerate(mark.lines if mark.is_labelled else (), start=1):
            add_text(labels, line, x, y + mark.radius + number * LINE_HEIGHT)
