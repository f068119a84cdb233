"""Keeps boxes from overlapping, within a connected part of a graph and between parts."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, product
from typing import NamedTuple

_CELL = 64
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_GAP = 24
_ASPECT = 1.5


class Point(NamedTuple):
    x: float
    y: float


class Size(NamedTuple):
    width: float
    height: float


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def at(cls, centre: Point, size: Size) -> "Box":
        (x, y), (width, height) = centre, size
        return cls(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    @classmethod
    def around(cls, boxes: Iterable["Box"]) -> "Box":
        lefts, tops, rights, bottoms = zip(*list(boxes) or [cls(0, 0, 0, 0)], strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def size(self) -> Size:
        return Size(self.right - self.left, self.bottom - self.top)


class OccupiedArea:
    """The boxes placed so far, indexed by the grid cells that they touch."""

    def __init__(self) -> None:
        self._cells: dict[tuple[int, int], list[Box]] = defaultdict(list)

    def claim(self, box: Box) -> bool:
        """Add a box unless it overlaps an earlier one. Returns whether it was added."""
        west, north, east, south = (int(side // _CELL) for side in box)
        cells = [self._cells[at] for at in product(range(west, east + 1), range(north, south + 1))]
        for cell in cells:
            for left, top, right, bottom in cell:
                if left < box.right and box.left < right and top < box.bottom and box.top < bottom:
                    return False
        for cell in cells:
            cell.append(box)
        return True


def without_overlap(centres: Sequence[Point], sizes: Sequence[Size]) -> list[Point]:
    """Move each box in turn to the nearest place that is free."""
    taken = OccupiedArea()
    return [
        next(at for at in _spiral(centre, min(size) / 3) if taken.claim(Box.at(at, size)))
        for centre, size in zip(centres, sizes, strict=True)
    ]


def packed(parts: Sequence[Sequence[tuple[Point, Size]]]) -> list[Point]:
    """Pack the parts in rows, tallest first, stacked where they fit. Returns all centres."""
    frames = [Box.around(Box.at(*box) for box in part) for part in parts]
    sizes = [Size(frame.size.width + _GAP, frame.size.height + _GAP) for frame in frames]
    room = math.sqrt(_ASPECT * sum(width * height for width, height in sizes))
    room = max([room, *(size.width for size in sizes)])
    corners = {}
    row = column = Box(0, 0, 0, 0)
    for part in sorted(range(len(parts)), key=lambda part: -sizes[part].height):
        width, height = sizes[part]
        if column.bottom + height <= row.bottom and column.left + width <= room:
            left, top = column.left, column.bottom
        elif height <= row.size.height and row.right + width <= room:
            left, top = row.right, row.top
        else:
            left, top = 0, row.bottom
            row = Box(0, top, 0, top + height)
        column = Box(left, top, left + width, top + height)
        row = Box.around([row, column])
        corners[part] = Point(left - frames[part].left, top - frames[part].top)
    return [
        Point(x + corners[number].x, y + corners[number].y)
        for number, part in enumerate(parts)
        for (x, y), _ in part
    ]


def _spiral(centre: Point, step: float) -> Iterator[Point]:
    """Points around a centre, ever faster outward, so that a crowded place is soon left."""
    for turn in count():
        radius, angle = step * turn**0.75, turn * _GOLDEN_ANGLE
        yield Point(centre.x + radius * math.cos(angle), centre.y + radius * math.sin(angle))
