"""Claude Code's own auto memory, as a library. An item's key is its file and its path there."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from rich.console import Group, RenderableType
from rich.text import Text

from gitmem.errors import GitmemError
from gitmem.exchange import auto_memory
from gitmem.exchange.notes import note_bytes
from gitmem.exchange.records import Damage, Source
from gitmem.home import short_path
from gitmem.model.dates import iso
from gitmem.model.printable import day
from gitmem.store.shelf import Item, Key
from gitmem.tui import prose
from gitmem.tui.library import Lead, Library, Page
from gitmem.tui.text import joined, plain


class ClaudeFiles(Library):
    name = "Claude Code's auto memory"

    def __init__(self) -> None:
        super().__init__()
        self._folder = auto_memory.claude_folder()
        self.when_empty = f"Claude Code has no auto memory in {short_path(str(self._folder))}."

    def _items(self) -> list[Item]:
        source = Source(self._folder, "", skip_damaged=True)
        projects = auto_memory.projects_in(source, auto_memory.memory_folders(self._folder))
        return [
            Item((str(file), path), path, project.name, project.name, int(file.stat().st_mtime))
            for project in projects
            for path, file in project.files
        ]

    def _texts(self) -> Iterator[tuple[Key, str]]:
        for item in self.items:
            with suppress(Damage):
                text = note_bytes(Path(item.key[0])).decode(errors="replace")
                yield item.key, f"{item.project}\n{text}"

    def page(self, key: Key) -> Page:
        file, path = key
        try:
            note = auto_memory.read_memory(path, Path(file))
        except Damage as damage:
            raise GitmemError(f"{path}: {damage}") from None
        items = {item.key[0]: item for item in self.items}
        header = auto_memory.header_of(note)
        name, kind, about = (str(header.get(one, "")) for one in ("name", "type", "description"))
        parts: list[RenderableType] = [
            plain(name or path, "bold"),
            joined(
                plain(items[file].project, "cyan"), plain(kind, "blue"), day(iso(items[file].time))
            ),
            plain(short_path(file), "dim"),
            *(plain(f"Problem on line {one.line}: {one.message}", "red") for one in note.errors),
            *([Text(), plain(about, "italic")] if about else []),
            Text(),
            prose.markdown(note.document.body),
        ]
        beside = (Path(file).parent / link.name for link in note.markup.links if not link.wiki)
        leads = [
            Lead(Text.assemble(("link     ", "dim"), plain(items[one].title)), items[one].key)
            for one in dict.fromkeys(map(str, beside))
            if one in items
        ]
        return Page(Group(*parts), tuple(leads))
