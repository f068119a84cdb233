"""The browser: what each key does to the choice, and what the panes then show."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from rich.text import Text
from textual.app import App, ComposeResult, SystemCommand
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.screen import Screen
from textual.widgets import Footer, Input, Static

from gitmem.errors import GitmemError, explained
from gitmem.model.printable import printable
from gitmem.store.shelf import Item, Key, Shelf
from gitmem.tui import keys
from gitmem.tui.detail import Detail
from gitmem.tui.library import Library
from gitmem.tui.memories import Memories
from gitmem.tui.text import joined, plain
from gitmem.tui.tree import ItemTree

_AFTER_FIRST_PAINT_SECONDS = 0.3


class Filter(Input):
    BINDINGS: ClassVar = [Binding("enter,down", "app.focus_tree", "Results", priority=True)]


class Browser(App[None]):
    TITLE = "gitmem"
    CSS_PATH = "browser.tcss"
    AUTO_FOCUS = "ItemTree, .dialog"
    BINDINGS = keys.BINDINGS

    def __init__(self, shelf: Shelf, notes: Sequence[str] = ()) -> None:
        super().__init__()
        self._memories = Memories(shelf)
        self._memories.read()
        shelf.progress = None  # From here on the screen is Textual's.
        self._library: Library = self._memories
        self._other: Library | None = None
        self._notes = notes
        self._shows_inactive = False
        self._trail: list[Key] = []
        """The memories from which links were followed."""
        self._masthead = Static(id="masthead")
        self._filter = Filter(placeholder="/ to filter", id="filter", compact=True)
        self._tree, self._detail = ItemTree(), Detail()

    def compose(self) -> ComposeResult:
        yield self._masthead
        yield Horizontal(Vertical(self._filter, self._tree, id="left"), self._detail)
        yield Footer(compact=True, show_command_palette=False)

    def on_mount(self) -> None:
        self._filter.cursor_blink = False
        self._choose()
        self._warn(*self._notes, *self._memories.shelf.faults)
        self.set_timer(_AFTER_FIRST_PAINT_SECONDS, self._prepare_filter)

    def _prepare_filter(self) -> None:
        self.run_worker(self._library.searchable, thread=True)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        is_command = any(action == command[1] for command in keys.COMMANDS)
        return self._offers(action) and not (is_command and len(self.screen_stack) > 1)

    def _offers(self, action: str) -> bool:
        in_stores, in_tree = self._library is self._memories, self.focused is self._tree
        return {
            "filter": self.focused is not self._filter,
            "inactive": in_stores,
            "claude": in_stores,
            "memories": not in_stores,
            "step_back": not in_tree,
            "quit_from_tree": in_tree,
        }.get(action, True)

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        """Of Textual's own, the others would write a file or list its widgets' keys."""
        built_in = super().get_system_commands(screen)
        yield from (one for one in built_in if one.title in ("Theme", "Quit"))
        for _, action, name, meaning in keys.COMMANDS if screen is self.screen_stack[0] else ():
            if self._offers(action):
                yield SystemCommand(name, meaning, getattr(self, f"action_{action}"))

    def _choose(self, keep: bool = False, opened: set[str] | None = None) -> None:
        """Fill the tree and the masthead anew. With `keep` the cursor stays on its item."""
        library, query = self._library, self._filter.value.strip()
        choice = library.choose(query, self._shows_inactive)
        count = f"{choice.matches:,}/{choice.total:,} match" if query else f"{choice.total:,}"
        with_inactive = self._shows_inactive and library is self._memories
        self._masthead.update(
            joined(
                Text(library.name, "bold"),
                plain(library.project or "", "cyan"),
                count,
                "with inactive" if with_inactive else None,
            ),
            layout=False,
        )
        if opened is None or query:
            opened = set(choice.groups if query else list(choice.groups)[:1])
        row = self._tree.current
        self._tree.show(choice.groups, opened, row.key if keep and isinstance(row, Item) else None)

    def _why_nothing(self) -> str:
        library, query = self._library, self._filter.value.strip()
        if not library.items:
            return library.when_empty
        if not self._shows_inactive and (hidden := library.choose(query, True).matches):
            return f"No match among the active memories. Press i for {hidden:,} inactive."
        return f"No match for “{query}”." if query else "This project has no memories."

    def _warn(self, *notes: str) -> None:
        for note in notes:
            self.notify(printable(note), severity="warning", markup=False, timeout=10)

    def _read(self, library: Library) -> None:
        try:
            library.read()
        except (GitmemError, OSError) as error:
            self._warn(explained(error).message)

    def on_item_tree_highlighted(self) -> None:
        self._trail.clear()
        if isinstance(row := self._tree.current, Item):
            self._detail.show(self._library, row.key)
        elif row is None:
            self._detail.say(plain(self._why_nothing(), lines=True))
        else:
            count = f"{len(self._tree.groups[row]):,} here. Enter or Space folds and unfolds them."
            self._detail.say(Text("\n").join([plain(row, "bold"), Text(count, "dim")]))

    def on_item_tree_entered(self, event: ItemTree.Entered) -> None:
        self._detail.enter(event.to_leads)

    def on_detail_followed(self, event: Detail.Followed) -> None:
        if self._detail.key and self._detail.key != event.key:
            self._trail.append(self._detail.key)
            self._visit(event.key)

    def _visit(self, key: Key) -> None:
        """The tree follows, unless the choice leaves this memory out."""
        self._tree.reveal(key)
        self._detail.show(self._library, key)

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.input is self._filter and event.value == self._filter.value:
            self._choose(keep=not event.value)

    def action_filter(self) -> None:
        self.set_focus(self._filter)

    def action_focus_tree(self) -> None:
        self.set_focus(self._tree)
        self._tree.action_move(0)

    def action_step_back(self) -> None:
        if self._trail and not self._filter.has_focus:
            self._visit(self._trail.pop())
            return
        if self._filter.has_focus:
            self._filter.clear()
        self.action_focus_tree()

    def action_quit_from_tree(self) -> None:
        self.exit()

    def action_pick(self) -> None:
        from gitmem.tui.dialogs import ProjectPicker

        def chosen(project: str | None) -> None:
            if project is not None:
                self._library.project = project or None
                self._choose()

        projects = self._library.projects(self._shows_inactive)
        self.push_screen(ProjectPicker(projects, self._library.project), chosen)

    def action_inactive(self) -> None:
        self._shows_inactive = not self._shows_inactive
        self._choose(keep=True, opened=self._tree.opened or None)

    def action_reload(self) -> None:
        self._read(self._library)
        self._warn(*self._memories.shelf.faults)
        self._prepare_filter()
        self._detail.key = None
        self._choose(keep=True, opened=self._tree.opened or None)

    def action_claude(self) -> None:
        from gitmem.tui.claude_files import ClaudeFiles

        self._other = self._other or ClaudeFiles()
        self._read(self._other)
        self._flip_to(self._other)

    def action_memories(self) -> None:
        self._flip_to(self._memories)

    def _flip_to(self, library: Library) -> None:
        self._library = library
        with self._filter.prevent(Input.Changed):
            self._filter.clear()
        self._choose()
        self.set_focus(self._tree)
        self.refresh_bindings()

    def action_keys(self) -> None:
        from gitmem.tui.dialogs import key_list

        self.push_screen(key_list())
