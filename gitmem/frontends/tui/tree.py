"""The groups and their items. Only the rows on screen are drawn.

Textual's own tree makes a node for each item, which takes far longer than a keystroke may.
"""

from dataclasses import dataclass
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
from gitmem.model.printable import day, printable
from gitmem.store.shelf import Item, Key


class ItemTree(ScrollView, can_focus=True):
    COMPONENT_CLASSES: ClassVar = {"tree--cursor", "tree--group", "tree--faint", "tree--problem"}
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
        """`current` may have changed."""

    @dataclass
    class Entered(Message):
        """The user wants the item's text, or with `to_leads` what it leads to."""

        to_leads: bool

    def __init__(self) -> None:
        super().__init__()
        self.groups: dict[str, list[Item]] = {}
        self.opened: set[str] = set()
        self._rows: list[Item | str] = []
        self._cursor = 0

    @property
    def current(self) -> Item | str | None:
        """The cursor is on an item, on a group's name, or on nothing."""
        return self._rows[self._cursor] if self._rows else None

    def show(self, groups: dict[str, list[Item]], opened: set[str], keep: Key | None) -> None:
        """The cursor stays on the item `keep` if that is there, or else goes to the first."""
        self.groups, self.opened = groups, opened
        if not (keep and self.reveal(keep)):
            self._lay_out()
            self.scroll_to(y=0, animate=False, immediate=True)
            self._place(1 if next(iter(groups), None) in opened else 0)
        self.post_message(self.Highlighted())

    def reveal(self, key: Key) -> bool:
        """Put the cursor on an item without a message, opening its group."""
        item = next(
            (one for group in self.groups.values() for one in group if one.key == key), None
        )
        if item:
            self.opened.add(item.group)
            self._lay_out()
            self._place(self._rows.index(item))
        return item is not None

    def action_move(self, rows: int) -> None:
        self._go_to(self._cursor + rows)

    def action_page(self, direction: int) -> None:
        self.action_move(direction * max(self.size.height - 1, 1))

    def action_jump(self, row: int) -> None:
        self._go_to(row % max(len(self._rows), 1))

    def action_fold(self) -> None:
        """On an item it folds the group around it."""
        if (row := self.current) is not None:
            group = row if isinstance(row, str) else row.group
            self.opened ^= {group}
            self._lay_out()
            self._go_to(self._rows.index(group))

    def action_leave(self) -> None:
        if isinstance(row := self.current, Item):
            self._go_to(self._rows.index(row.group))
        elif row in self.opened:
            self.action_fold()

    def action_enter(self) -> None:
        if isinstance(row := self.current, Item):
            self.post_message(self.Entered(to_leads=False))
        elif row in self.opened:
            self.action_move(1)
        else:
            self.action_fold()

    def action_select(self) -> None:
        if isinstance(self.current, Item):
            self.post_message(self.Entered(to_leads=True))
        else:
            self.action_fold()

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

    def _label(self, row: Item | str, width: int) -> list[tuple[str, Style | None]]:
        faint = self._style("faint")
        if isinstance(row, str):
            mark, count = "▼ " if row in self.opened else "▶ ", f" ({len(self.groups[row]):,})"
            name = _clipped(row, width - len(mark + count))
            return [(mark, faint), (name, self._style("group")), (count, faint)]
        mark = "!" if row.is_flawed else "×" if row.inactive else " "
        date = f" {day(iso(row.time))} "
        return [
            (mark, self._style("problem") if row.is_flawed else faint),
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
        self._place(row)
        self.post_message(self.Highlighted())

    def _place(self, row: int) -> None:
        self._cursor = max(0, min(row, len(self._rows) - 1))
        self.refresh()
        # Once the new height has been laid out, which bounds the scrolling.
        self.call_after_refresh(self._scroll_to_cursor)

    def _scroll_to_cursor(self) -> None:
        self.scroll_to_region(Region(0, self._cursor, 1, 1), animate=False, immediate=True)


def _clipped(text: str, width: int) -> str:
    text = printable(text[: width * 4])
    return text if cell_len(text) <= width else set_cell_size(text, max(width - 1, 0)) + "…"
