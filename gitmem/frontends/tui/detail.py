"""The right pane: a page that is read on another thread, above the rows that lead on from it."""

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
from gitmem.store.shelf import Key
from gitmem.tui.library import Lead, Library, Page
from gitmem.tui.text import plain

T = TypeVar("T")

# While a key repeats, no page that the cursor only passes is read.
_SETTLE_SECONDS = 0.08


class Reader(VerticalScroll):
    BINDINGS: ClassVar = [
        Binding("left", "app.focus_tree", show=False),
        Binding("k", "scroll_up", show=False),
        Binding("j", "scroll_down", show=False),
    ]


class Leads(OptionList):
    BINDINGS: ClassVar = [
        Binding("enter", "select", "Follow"),
        Binding("left", "app.focus_tree", show=False),
        Binding("k", "cursor_up", show=False),
        Binding("j", "cursor_down", show=False),
    ]

    def on_focus(self) -> None:
        if self.highlighted is None:
            self.action_first()


class Detail(Vertical):
    @dataclass
    class Followed(Message):
        key: Key

    def __init__(self) -> None:
        super().__init__()
        self.key: Key | None = None
        """The item that is shown, or about to be."""
        self._page = Static(id="page")
        self._reader = Reader(self._page)
        self._list = Leads()
        self._leads: tuple[Lead, ...] = ()
        self._wants_leads = False

    def compose(self) -> ComposeResult:
        self._list.border_title = "Links, sources, history"
        self._list.display = False
        yield self._reader
        yield self._list

    def say(self, text: Text) -> None:
        """Show a text in place of an item."""
        self.workers.cancel_group(self, "page")
        self.key = None
        self._present(Page(text))

    def show(self, library: Library, key: Key) -> None:
        if key != self.key:
            self.key = key
            self._read(library, key)

    def enter(self, to_leads: bool) -> None:
        self._reader.focus()
        self._wants_leads = to_leads
        if not any(worker.node is self and not worker.is_finished for worker in self.workers):
            self._focus_leads_if_wanted()

    @work(exclusive=True, group="page")
    async def _read(self, library: Library, key: Key) -> None:
        self._leads = ()  # Those on screen are the last page's.
        await asyncio.sleep(_SETTLE_SECONDS)
        page = await _attempt(lambda: library.page(key))
        self._present(Page(page) if isinstance(page, Text) else page)
        self._focus_leads_if_wanted()

    def _present(self, page: Page) -> None:
        leads = self._list
        self._page.update(page.content)
        self._reader.scroll_home(animate=False)
        self._leads = page.leads
        if leads.has_focus and not page.leads:
            self._reader.focus()
        leads.set_options(lead.label for lead in page.leads)
        leads.display = bool(page.leads)
        leads.highlighted = 0 if page.leads and leads.has_focus else None

    def _focus_leads_if_wanted(self) -> None:
        if self._wants_leads and self._leads:
            self._list.focus()
        self._wants_leads = False

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        for lead in self._leads[event.option_index : event.option_index + 1]:
            if lead.goes_to:
                self.post_message(self.Followed(lead.goes_to))
            elif lead.opens:
                self._open(lead.opens)
            else:
                self.notify("This leads to no single memory.")

    @work(exclusive=True, group="open")
    async def _open(self, content: Callable[[], RenderableType]) -> None:
        from gitmem.tui.dialogs import Viewer

        self.app.push_screen(Viewer(await _attempt(content)))


async def _attempt(read: Callable[[], T]) -> T | Text:
    """The files may have changed since the tree was read."""
    try:
        return await asyncio.to_thread(read)
    except (GitmemError, OSError) as error:
        return plain(f"{explained(error).message}\n\nPress r to read again.", "red", lines=True)
