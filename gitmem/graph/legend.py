"""The column at the left of an SVG that says what its colours mean, and what is not shown."""

from collections.abc import Iterator, Sequence
from itertools import count, islice
from xml.etree.ElementTree import Element

from wcwidth import wrap

from gitmem.graph import styles
from gitmem.graph.marks import add
from gitmem.graph.styles import FAINT, PAPER, EdgeToDraw, LegendKey, NodeToDraw, drawable
from gitmem.model.printable import counted

LEGEND_WIDTH = 200
_LEFT, _TEXT, _RIGHT, _ROW = 16, 42, 186, 18
_MOST_KEYS = 20
_CELLS = 30


def add_legend(
    parent: Element, nodes: Sequence[NodeToDraw], edges: Sequence[EdgeToDraw], notes: Sequence[str]
) -> int:
    """Draw the legend, and return its height."""
    legend = add(parent, "g", id="legend")
    rows = count(28, _ROW)
    add(legend, "text", x=_LEFT, y=next(rows), font_size=13, font_weight="bold").text = "Legend"
    heading = counted(len(nodes), "node")
    for _, key, y in _section(legend, heading, styles.type_keys(nodes), rows):
        add(legend, "circle", cx=_LEFT + 9, cy=y, r=5, fill=key.colour)
    if inactive := sum(map(styles.is_inactive, nodes)):
        y = _row(legend, "inactive", inactive, next(rows))
        add(legend, "circle", cx=_LEFT + 9, cy=y, r=5, fill=PAPER, stroke=FAINT)
    next(rows)
    heading = counted(len(edges), "edge")
    for rel, key, y in _section(legend, heading, styles.relation_keys(edges), rows):
        line = add(legend, "path", d=f"M{_LEFT} {y}h18", stroke=key.colour, stroke_width=2)
        if styles.is_derived(rel):
            line.set("stroke-dasharray", "4 3")
    for note in notes:
        next(rows)
        for text in wrap(drawable(note, 400), _CELLS):
            add(legend, "text", x=_LEFT, y=next(rows), fill=FAINT).text = text
    return next(rows)


def _section(
    legend: Element, heading: str, keys: dict[str, LegendKey], rows: Iterator[int]
) -> Iterator[tuple[str, LegendKey, int]]:
    """Write a heading and its rows, yielding the y at which each needs its colour sample."""
    add(legend, "text", x=_LEFT, y=next(rows), fill=FAINT).text = heading
    for name, key in islice(keys.items(), _MOST_KEYS):
        yield name, key, _row(legend, name, key.uses, next(rows))
    if rest := list(keys.values())[_MOST_KEYS:]:
        _row(legend, f"{len(rest):,} others", sum(key.uses for key in rest), next(rows))


def _row(legend: Element, name: str, uses: int, y: int) -> int:
    add(legend, "text", x=_TEXT, y=y).text = drawable(name, 19)
    add(legend, "text", x=_RIGHT, y=y, fill=FAINT, text_anchor="end").text = f"{uses:,}"
    return y - 4
