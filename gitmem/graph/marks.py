"""The parts of an SVG: elements, text, and the dot and label that stand for a node."""

import math
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

from wcwidth import wcswidth, wrap

from gitmem.graph.spacing import Box, Point, Size
from gitmem.graph.styles import PAPER, Node, drawable

LINE_HEIGHT = 13
_CELL_WIDTH = 6
"""Of a character, on average. The viewer's font is not known."""
_LABEL_CELLS = 24
_LABEL_LINES = 3


class Mark(NamedTuple):
    radius: float
    lines: list[str]

    def size(self, labelled: bool) -> Size:
        lines = self.lines if labelled else []
        width = max([2 * self.radius, *(wcswidth(line) * _CELL_WIDTH for line in lines)])
        return Size(width, 2 * self.radius + len(lines) * LINE_HEIGHT)

    def bounds(self, dot: Point, labelled: bool) -> Box:
        """With the dot at that point, and the label below it."""
        size = self.size(labelled)
        return Box.at(Point(dot.x, dot.y - self.radius + size.height / 2), size)

    def rim(self, dot: Point, goal: Point, labelled: bool) -> Point:
        """Where a line toward the goal leaves the dot, and the label if that is in its way."""
        length = math.dist(dot, goal) or 1
        across, down = (goal.x - dot.x) / length, (goal.y - dot.y) / length
        distance = self.radius
        if labelled and down > 0:
            width, height = self.size(labelled)
            past_label = min(width / 2 / (abs(across) or 1e-9), (height - self.radius + 3) / down)
            if past_label * down > self.radius + 3 and past_label < length:
                distance = past_label
        return Point(dot.x + across * (distance + 2), dot.y + down * (distance + 2))


def mark_of(node: Node, degree: int, roomy: bool) -> Mark:
    radius = min((5 if roomy else 3) + 1.3 * math.sqrt(degree), 18)
    label = drawable(node.label)
    if not roomy:
        return Mark(radius, [drawable(label, _LABEL_CELLS + 8)])
    lines = wrap(label, _LABEL_CELLS)
    if len(lines) > _LABEL_LINES:
        lines[_LABEL_LINES - 1 :] = [lines[_LABEL_LINES - 1] + "…"]
    return Mark(radius, lines)


def add(parent: Element, tag: str, **attributes: object) -> Element:
    values = {
        name.replace("_", "-"): f"{value:.1f}" if isinstance(value, float) else str(value)
        for name, value in attributes.items()
    }
    element = SubElement(parent, tag, values)
    element.tail = "\n"
    return element


def add_text(parent: Element, text: str, x: float, y: float) -> None:
    """With a halo, so that it can be read over edges."""
    halo = {"stroke": PAPER, "stroke_width": 3, "stroke_linejoin": "round", "paint_order": "stroke"}
    add(parent, "text", x=x, y=y, **halo).text = text
