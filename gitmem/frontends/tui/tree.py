"""The left pane: the groups and their items. Only the rows on screen are drawn.

Textual's own tree makes a node for each item, which takes far longer than a keystroke may.
"""

from dataclasses import dataclass
from itertools import chain
from typing import ClassVar

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from gitmem.model.dates import iso
from gitmem.model.printable import printable, stated_day
from gitmem.store.browsing import BrowsedItem, ItemKey


class ItemTree(ScrollView, can_focus=True):
    COMPONENT_CLASSES: ClassVar = {
        f"tree--{part}" for part in ("cursor", "group", "faint", "problem", "stale")
    }
    BINDINGS: ClassVar = [
        Binding("up,k", "move(-1)", show=False),
        Binding("down,j", "move(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("home", "jump(0)", show=False),
        Binding("end", "jump(-1)", show=False),
        Binding("left", "leave", show=False),
        Binding("right", "enter", show=False),
        Binding("space", "fold", show=False),
        Binding("enter", "select", show=False),
    ]

    class Highlighted(Message):
        """The row under the cursor may have changed."""

    class Marked(Message):
        """`stale` was set, perhaps by another thread."""

    @dataclass
    class Entered(Message):
        """The user moves into the item's page or, with `to_related`, the list under it."""

        to_related: bool

    def __init__(self) -> None:
        super().__init__()
        self.groups: dict[str, list[BrowsedItem]] = {}
        self.opened: set[str] = set()
        self.stale: set[ItemKey] = set()
        self._rows: list[BrowsedItem | str] = []
        self._cursor = 0

    @property
    def current(self) -> BrowsedItem | str | None:
        """The item or the group's name under the cursor, if the tree has any rows."""
        return self._rows[self._cursor] if self._rows else None

    def show(
        self, groups: dict[str, list[BrowsedItem]], opened: set[str], keep: ItemKey | None
    ) -> None:
        """Replace the rows. The cursor goes to the item `keep`, or else to the first."""
        self.groups, self.opened = groups, opened
        if not (keep and self.reveal(keep)):
            self._lay_out()
            self.scroll_to(y=0, animate=False, immediate=True)
            self._set_cursor(1 if next(iter(groups), None) in opened else 0)
        self.post_message(self.Highlighted())

    def reveal(self, key: ItemKey) -> bool:
        """Open an item's group and put the cursor on it, posting no message. False if absent."""
        for item in chain.from_iterable(self.groups.values()):
            if item.key == key:
                self.opened.add(item.group)
                self._lay_out()
                self._set_cursor(self._rows.index(item))
                return True
        return False

    def action_move(self, rows: int) -> None:
        self._go_to(self._cursor + rows)

    def action_page(self, direction: int) -> None:
        self.action_move(direction * max(self.size.height - 1, 1))

    def action_jump(self, row: int) -> None:
        self._go_to(row % max(len(self._rows), 1))

    def action_fold(self) -> None:
        """Fold or unfold the group that the cursor is on or in."""
        if (row := self.current) is not None:
            group = row if isinstance(row, str) else row.group
            self.opened ^= {group}
            self._lay_out()
            self._go_to(self._rows.index(group))

    def action_leave(self) -> None:
        if isinstance(row := self.current, BrowsedItem):
            self._go_to(self._rows.index(row.group))
        elif row in self.opened:
            self.action_fold()

    def action_enter(self) -> None:
        if isinstance(row := self.current, BrowsedItem):
            self.post_message(self.Entered(to_related=False))
        elif row in self.opened:
            self.action_move(1)
        else:
            self.action_fold()

    def action_select(self) -> None:
        if isinstance(self.current, BrowsedItem):
            self.post_message(self.Entered(to_related=True))
        else:
            self.action_fold()

    def on_item_tree_marked(self) -> None:
        self.refresh()
        self.refresh_bindings()

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is not None and (row := offset.y + self.scroll_offset.y) < len(self._rows):
            self._go_to(row)
            if isinstance(self.current, str):
                self.action_fold()

    def render_line(self, y: int) -> Strip:
        position, width = y + self.scroll_offset.y, self.scrollable_content_region.width
        base = self.rich_style
        if position >= len(self._rows):
            return Strip.blank(width, base)
        cursor = self._style("cursor") if position == self._cursor else None
        pieces = self._label(self._rows[position], width)
        segments = (Segment(text, base + style + cursor) for text, style in pieces)
        return Strip(segments).adjust_cell_length(width, base + cursor)

    def _label(self, row: BrowsedItem | str, width: int) -> list[tuple[str, Style | None]]:
        faint = self._style("faint")
        if isinstance(row, str):
            mark, count = "▼ " if row in self.opened else "▶ ", f" ({len(self.groups[row]):,})"
            name = _clipped(row, width - len(mark + count))
            return [(mark, faint), (name, self._style("group")), (count, faint)]
        mark, style = "×" if row.inactive else " ", faint
        if row.has_problem:
            mark, style = "!", self._style("problem")
        elif row.key in self.stale and not row.inactive:
            mark, style = "~", self._style("stale")
        date = f" {stated_day(iso(row.time))} "
        return [
            (mark, style),
            (date, faint),
            (_clipped(row.title, width - len(mark + date)), faint if row.inactive else None),
        ]

    def _style(self, part: str) -> Style:
        return self.get_component_rich_style(f"tree--{part}")

    def _lay_out(self) -> None:
        self._rows = []
        for name, items in self.groups.items():
            self._rows += [name, *items] if name in self.opened else [name]
        self.virtual_size = Size(0, len(self._rows))

    def _go_to(self, row: int) -> None:
        self._set_cursor(row)
        self.post_message(self.Highlighted())

    def _set_cursor(self, row: int) -> None:
        self._cursor = max(0, min(row, len(self._rows) - 1))
        self.refresh()
        # Scroll only after the layout, as the new height bounds the scrolling.
        self.call_after_refresh(self._scroll_to_cursor)

    def _scroll_to_cursor(self) -> None:
        self.scroll_to_region(Region(0, self._cursor, 1, 1), animate=False, immediate=True)


def _clipped(text: str, width: int) -> str:
    text = printable(text[: width * 4])
    return text if cell_len(text) <= width else set_cell_size(text, max(width - 1, 0)) + "…"
