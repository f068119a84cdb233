"""Claude Code's own auto memory, to browse."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from gitmem.frontends.tui import render
from gitmem.frontends.tui.collection import DetailPage, ItemCollection, RelatedRow
from gitmem.frontends.tui.text import joined, plain
from gitmem.model.dates import iso
from gitmem.model.printable import day
from gitmem.settings.locations import short_path
from gitmem.store.browsing import BrowsedItem, ItemKey
from gitmem.store.claude_memory import ClaudeMemory


class ClaudeFiles(ItemCollection):
    name = "Claude Code's auto memory"

    def __init__(self) -> None:
        super().__init__()
        self._memory = ClaudeMemory()
        folder = short_path(str(self._memory.folder))
        self.when_empty = f"Claude Code has no auto memory in {folder}."

    def _read_items(self) -> list[BrowsedItem]:
        return self._memory.items()

    def _read_texts(self) -> Iterator[tuple[ItemKey, str]]:
        return self._memory.texts(self.items)

    def page(self, key: ItemKey) -> DetailPage:
        file, note = key[0], self._memory.note(key)
        items = {item.key[0]: item for item in self.items}
        item = items[file]
        parts: list[RenderableType] = [
            plain(note.name, "bold"),
            joined(plain(item.project, "cyan"), plain(note.type, "blue"), day(iso(item.time))),
            plain(short_path(file), "dim"),
            *(plain(f"Problem on line {one.line}: {one.message}", "red") for one in note.errors),
            *([Text(), plain(note.description, "italic")] if note.description else []),
            Text(),
            render.markdown(note.body),
        ]
        related = [
            RelatedRow(Text.assemble(("link     ", "dim"), plain(items[one].title)), items[one].key)
            for one in dict.fromkeys(note.linked_files)
            if one in items
        ]
        return DetailPage(Group(*parts), tuple(related))
