"""The parts of an SVG: elements, text, and the dot and label that stand for a node."""

import math
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

from wcwidth import wcswidth, wrap

from gitmem.graph.spacing import Box, Point, Size
from gitmem.graph.styles import PAPER, NodeToDraw, drawable

LINE_HEIGHT = 13
_CELL_WIDTH = 6
"""The average width of a character, as the viewer's font is not known."""
_LABEL_CELLS = 24
_LABEL_LINES = 3


class Mark(NamedTuple):
    """A node as it is drawn: a dot, and below it the lines of a label if `is_labelled`."""

    radius: float
    lines: list[str]
    is_labelled: bool = True
    dot: Point = Point(0, 0)

    def size(self, labelled: bool) -> Size:
        lines = self.lines if labelled else []
        width = max([2 * self.radius, *(wcswidth(line) * _CELL_WIDTH for line in lines)])
        return Size(width, 2 * self.radius + len(lines) * LINE_HEIGHT)

    def bounds(self) -> Box:
        size = self.size(self.is_labelled)
        return Box.at(Point(self.dot.x, self.dot.y - self.radius + size.height / 2), size)

    def rim(self, goal: Point, avoid_label: bool) -> Point:
        """Where an edge toward `goal` starts: outside the dot, or past a label in its way."""
        dot, labelled = self.dot, avoid_label and self.is_labelled
        length = math.dist(dot, goal) or 1
        across, down = (goal.x - dot.x) / length, (goal.y - dot.y) / length
        distance = self.radius
        if labelled and down > 0:
            width, height = self.size(labelled)
            past_label = min(width / 2 / (abs(across) or 1e-9), (height - self.radius + 3) / down)
            if past_label * down > self.radius + 3 and past_label < length:
                distance = past_label
        return Point(dot.x + across * (distance + 2), dot.y + down * (distance + 2))


def mark_of(node: NodeToDraw, degree: int, is_small: bool) -> Mark:
    radius = min((5 if is_small else 3) + 1.3 * math.sqrt(degree), 18)
    label = drawable(node.label)
    if not is_small:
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
    """Add text with a halo, so that it can be read over edges."""
    halo = {"stroke": PAPER, "stroke_width": 3, "stroke_linejoin": "round", "paint_order": "stroke"}
    add(parent, "text", x=x, y=y, **halo).text = text
