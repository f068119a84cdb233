"""The browser: its panes, and what each key does."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from rich.text import Text
from textual.app import App, ComposeResult, SystemCommand
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.screen import Screen
from textual.widgets import Footer, Input, Static

from gitmem.errors import GitmemError, explained
from gitmem.frontends.tui import keys
from gitmem.frontends.tui.collection import ItemCollection
from gitmem.frontends.tui.detail import DetailPane
from gitmem.frontends.tui.dialogs import ProjectPicker, key_list
from gitmem.frontends.tui.memories import StoredMemories
from gitmem.frontends.tui.text import joined, plain
from gitmem.frontends.tui.tree import ItemTree
from gitmem.model.printable import printable
from gitmem.store.browsing import BrowsedItem, BrowsedStores, ItemKey

_AFTER_FIRST_PAINT_SECONDS = 0.3


class FilterInput(Input):
    BINDINGS: ClassVar = [Binding("enter,down", "app.focus_tree", "Results", priority=True)]


class Browser(App[None]):
    TITLE = "gitmem"
    CSS_PATH = "browser.tcss"
    AUTO_FOCUS = "ItemTree, .dialog"
    BINDINGS = keys.BINDINGS

    def __init__(self, stores: BrowsedStores, notes: Sequence[str] = ()) -> None:
        super().__init__()
        self._memories = StoredMemories(stores)
        self._memories.read()
        stores.progress = None  # A progress bar would now draw over Textual's screen.
        self._collection: ItemCollection = self._memories
        self._claude_files: ItemCollection | None = None
        self._notes = notes
        self._shows_inactive = False
        self._back_stack: list[ItemKey] = []
        """The memories from which links were followed."""
        self._title_bar = Static(id="title-bar")
        self._filter = FilterInput(placeholder="/ to filter", id="filter", compact=True)
        self._tree, self._detail = ItemTree(), DetailPane()

    def compose(self) -> ComposeResult:
        yield self._title_bar
        yield Horizontal(Vertical(self._filter, self._tree, id="left"), self._detail)
        yield Footer(compact=True, show_command_palette=False)

    def on_mount(self) -> None:
        self._filter.cursor_blink = False
        self._refill()
        self._warn(*self._notes, *self._memories.stores.faults)
        self.set_timer(_AFTER_FIRST_PAINT_SECONDS, self._prepare_filter)

    def _prepare_filter(self) -> None:
        self.run_worker(self._collection.searchable, thread=True)
        self.run_worker(self._mark_stale, thread=True)

    def _mark_stale(self) -> None:
        self._tree.stale = self._memories.stale()
        self._tree.post_message(ItemTree.Marked())

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        is_command = any(action == known for _, known, _, _ in keys.COMMANDS)
        return self._is_available(action) and not (is_command and len(self.screen_stack) > 1)

    def _is_available(self, action: str) -> bool:
        in_stores, in_tree = self._collection is self._memories, self.focused is self._tree
        return {
            "filter": self.focused is not self._filter,
            "inactive": in_stores,
            # The footer names the key only if it would show something.
            "stale": in_stores and bool(self._tree.stale),
            "stale_unlisted": in_stores and len(self.screen_stack) == 1,
            "claude": in_stores,
            "memories": not in_stores,
            "step_back": not in_tree,
            "quit_from_tree": in_tree,
        }.get(action, True)

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        """Fill the palette. Textual's commands for screenshots and widget keys are left out."""
        built_in = super().get_system_commands(screen)
        yield from (one for one in built_in if one.title in ("Theme", "Quit"))
        for _, action, name, meaning in keys.COMMANDS if screen is self.screen_stack[0] else ():
            if self._is_available(action):
                yield SystemCommand(name, meaning, getattr(self, f"action_{action}"))

    def _refill(self, keep: bool = False, opened: set[str] | None = None) -> None:
        """Fill the tree and the title bar. With `keep` the cursor stays on its item."""
        collection, query = self._collection, self._filter.value.strip()
        shown = collection.filtered(query, self._shows_inactive)
        count = f"{shown.matches:,}/{shown.total:,} match" if query else f"{shown.total:,}"
        with_inactive = self._shows_inactive and collection is self._memories
        self._title_bar.update(
            joined(
                Text(collection.name, "bold"),
                plain(collection.project or "", "cyan"),
                count,
                plain("stale", "yellow") if collection.only_stale else None,
                "with inactive" if with_inactive else None,
            ),
            layout=False,
        )
        if query or (opened is None and collection.only_stale):
            opened = set(shown.groups)
        elif opened is None:
            opened = set(list(shown.groups)[:1])
        row = self._tree.current
        kept = row.key if keep and isinstance(row, BrowsedItem) else None
        self._tree.show(shown.groups, opened, kept)

    def _why_nothing(self) -> str:
        collection, query = self._collection, self._filter.value.strip()
        if not collection.items:
            return collection.when_empty
        if not self._shows_inactive and (hidden := collection.filtered(query, True).matches):
            return f"No match among the active memories. Press i for {hidden:,} inactive."
        if collection.only_stale and not query:
            return "No memory is stale. Press s for all."
        return f"No match for “{query}”." if query else "This project has no memories."

    def _warn(self, *notes: str) -> None:
        for note in notes:
            self.notify(printable(note), severity="warning", markup=False, timeout=10)

    def _read(self, collection: ItemCollection) -> None:
        try:
            collection.read()
        except (GitmemError, OSError) as error:
            self._warn(explained(error).message)

    def on_item_tree_highlighted(self) -> None:
        self._back_stack.clear()
        if isinstance(row := self._tree.current, BrowsedItem):
            self._detail.show(self._collection, row.key)
        elif row is None:
            self._detail.say(plain(self._why_nothing(), lines=True))
        else:
            count = f"{len(self._tree.groups[row]):,} here. Enter or Space folds and unfolds them."
            self._detail.say(Text("\n").join([plain(row, "bold"), Text(count, "dim")]))

    def on_item_tree_entered(self, event: ItemTree.Entered) -> None:
        self._detail.enter(event.to_related)

    def on_detail_pane_followed(self, event: DetailPane.Followed) -> None:
        if self._detail.key and self._detail.key != event.key:
            self._back_stack.append(self._detail.key)
            self._visit(event.key)

    def _visit(self, key: ItemKey) -> None:
        """Show a memory, and move the cursor to it if the tree has it."""
        self._tree.reveal(key)
        self._detail.show(self._collection, key)

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.input is self._filter and event.value == self._filter.value:
            self._refill(keep=not event.value)

    def action_filter(self) -> None:
        self.set_focus(self._filter)

    def action_focus_tree(self) -> None:
        self.set_focus(self._tree)
        self._tree.action_move(0)

    def action_step_back(self) -> None:
        if self._back_stack and not self._filter.has_focus:
            self._visit(self._back_stack.pop())
            return
        if self._filter.has_focus:
            self._filter.clear()
        self.action_focus_tree()

    def action_quit_from_tree(self) -> None:
        self.exit()

    def action_pick(self) -> None:
        def chosen(project: str | None) -> None:
            if project is not None:
                self._collection.project = project or None
                self._refill()

        projects = self._collection.projects(self._shows_inactive)
        self.push_screen(ProjectPicker(projects, self._collection.project), chosen)

    def action_inactive(self) -> None:
        self._shows_inactive = not self._shows_inactive
        self._refill(keep=True, opened=self._tree.opened or None)

    def action_stale(self) -> None:
        self._memories.only_stale = not self._memories.only_stale
        self._mark_stale()
        self._refill(keep=True)

    def action_stale_unlisted(self) -> None:
        self.action_stale()

    def action_reload(self) -> None:
        self._read(self._collection)
        self._warn(*self._memories.stores.faults)
        self._prepare_filter()
        self._detail.key = None
        self._refill(keep=True, opened=self._tree.opened or None)

    def action_claude(self) -> None:
        from gitmem.frontends.tui.claude_files import ClaudeFiles

        self._claude_files = self._claude_files or ClaudeFiles()
        self._read(self._claude_files)
        self._switch_to(self._claude_files)

    def action_memories(self) -> None:
        self._switch_to(self._memories)

    def _switch_to(self, collection: ItemCollection) -> None:
        self._collection = collection
        with self._filter.prevent(Input.Changed):
            self._filter.clear()
        self._refill()
        self.set_focus(self._tree)
        self.refresh_bindings()

    def action_keys(self) -> None:
        self.push_screen(key_list())
