"""The right pane: an item's page, read on another thread, above its links, sources and history."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, TypeVar

from rich.console import RenderableType
from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical, VerticalScroll
from textual.message import Message
from textual.widgets import OptionList, Static

from gitmem.errors import GitmemError, explained
from gitmem.frontends.tui.collection import DetailPage, ItemCollection, RelatedRow
from gitmem.frontends.tui.dialogs import TextDialog
from gitmem.frontends.tui.text import plain
from gitmem.store.browsing import ItemKey

T = TypeVar("T")

# Wait this long before reading a page, so that a held key does not read each one it passes.
_SETTLE_SECONDS = 0.08


class PageView(VerticalScroll):
    BINDINGS: ClassVar = [
        Binding("left", "app.focus_tree", show=False),
        Binding("k", "scroll_up", show=False),
        Binding("j", "scroll_down", show=False),
    ]


class RelatedList(OptionList):
    BINDINGS: ClassVar = [
        Binding("enter", "select", "Follow"),
        Binding("left", "app.focus_tree", show=False),
        Binding("k", "cursor_up", show=False),
        Binding("j", "cursor_down", show=False),
    ]

    def on_focus(self) -> None:
        if self.highlighted is None:
            self.action_first()


class DetailPane(Vertical):
    @dataclass
    class Followed(Message):
        key: ItemKey

    def __init__(self) -> None:
        super().__init__()
        self.key: ItemKey | None = None
        """The item that is shown, or about to be."""
        self._page = Static(id="page")
        self._page_view = PageView(self._page)
        self._list = RelatedList()
        self._related: tuple[RelatedRow, ...] = ()
        self._wants_related = False

    def compose(self) -> ComposeResult:
        self._list.border_title = "Links, sources, history"
        self._list.display = False
        yield self._page_view
        yield self._list

    def say(self, text: Text) -> None:
        """Show a text in place of an item."""
        self.workers.cancel_group(self, "page")
        self.key = None
        self._present(DetailPage(text))

    def show(self, collection: ItemCollection, key: ItemKey) -> None:
        if key != self.key:
            self.key = key
            self._read(collection, key)

    def enter(self, to_related: bool) -> None:
        self._page_view.focus()
        self._wants_related = to_related
        if not any(worker.node is self and not worker.is_finished for worker in self.workers):
            self._focus_related_if_wanted()

    @work(exclusive=True, group="page")
    async def _read(self, collection: ItemCollection, key: ItemKey) -> None:
        self._related = ()  # The rows on screen belong to the previous page.
        await asyncio.sleep(_SETTLE_SECONDS)
        page = await _read_in_thread(lambda: collection.page(key))
        self._present(DetailPage(page) if isinstance(page, Text) else page)
        self._focus_related_if_wanted()

    def _present(self, page: DetailPage) -> None:
        self._page.update(page.content)
        self._page_view.scroll_home(animate=False)
        self._related = page.related
        if self._list.has_focus and not page.related:
            self._page_view.focus()
        self._list.set_options(row.label for row in page.related)
        self._list.display = bool(page.related)
        self._list.highlighted = 0 if page.related and self._list.has_focus else None

    def _focus_related_if_wanted(self) -> None:
        if self._wants_related and self._related:
            self._list.focus()
        self._wants_related = False

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        if event.option_index >= len(self._related):
            return
        row = self._related[event.option_index]
        if row.goes_to:
            self.post_message(self.Followed(row.goes_to))
        elif row.opens:
            self._open(row.opens)
        else:
            self.notify("This leads to no single memory.")

    @work(exclusive=True, group="open")
    async def _open(self, content: Callable[[], RenderableType]) -> None:
        self.app.push_screen(TextDialog(await _read_in_thread(content)))


async def _read_in_thread(read: Callable[[], T]) -> T | Text:
    """The result, or the error as text: the files may have changed since the tree was read."""
    try:
        return await asyncio.to_thread(read)
    except (GitmemError, OSError) as error:
        return plain(f"{explained(error).message}\n\nPress r to read again.", "red", lines=True)
