"""Reads Claude Code's auto memory for `browse`. A key is a file's full path and its name."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from gitmem.errors import GitmemError
from gitmem.exchange import auto_memory
from gitmem.exchange.host_places import claude_folder
from gitmem.exchange.notes import note_bytes
from gitmem.exchange.records import Damage, ImportSource
from gitmem.model.problems import Problem
from gitmem.store.browsing import BrowsedItem, ItemKey


class ClaudeNote(NamedTuple):
    name: str
    type: str
    description: str
    body: str
    errors: list[Problem]
    linked_files: list[str]


class ClaudeMemory:
    def __init__(self) -> None:
        self.folder = claude_folder()

    def items(self) -> list[BrowsedItem]:
        source = ImportSource(self.folder, "", skip_damaged=True)
        projects = auto_memory.projects_in(source, auto_memory.memory_folders(self.folder))
        return [
            BrowsedItem(
                (str(file), path), path, project.name, project.name, int(file.stat().st_mtime)
            )
            for project in projects
            for path, file in project.files
        ]

    def texts(self, items: Iterable[BrowsedItem]) -> Iterator[tuple[ItemKey, str]]:
        """Each item's project and text. A file that cannot be read is left out."""
        for item in items:
            with suppress(Damage):
                text = note_bytes(Path(item.key[0])).decode(errors="replace")
                yield item.key, f"{item.project}\n{text}"

    def note(self, key: ItemKey) -> ClaudeNote:
        file, path = Path(key[0]), key[1]
        try:
            note = auto_memory.read_memory(path, file)
        except Damage as damage:
            raise GitmemError(f"{path}: {damage}") from None
        header = auto_memory.header_of(note)
        name, kind, about = (str(header.get(one, "")) for one in ("name", "type", "description"))
        linked = [str(file.parent / link.name) for link in note.markup.links if not link.wiki]
        return ClaudeNote(name or path, kind, about, note.document.body, note.errors, linked)
