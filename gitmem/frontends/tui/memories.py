"""The stores' memories, as a library."""

from collections.abc import Iterator

from gitmem.store.shelf import Item, Key, Shelf
from gitmem.tui.library import Library, Page


class Memories(Library):
    name = "gitmem"
    when_empty = (
        "There are no memories yet.\n\n"
        'gitmem add "CI runs Python 3.13"\n  saves one\n\n'
        "gitmem import SOURCE\n  brings in another tool's\n\n"
        "gitmem init --sample demo\n  makes a store to explore"
    )

    def __init__(self, shelf: Shelf) -> None:
        super().__init__()
        self.shelf = shelf

    def _items(self) -> list[Item]:
        return self.shelf.items()

    def _texts(self) -> Iterator[tuple[Key, str]]:
        return ((key, f"{words}\n{body}") for key, words, body in self.shelf.texts())

    def page(self, key: Key) -> Page:
        from gitmem.tui.memory_page import page_of  # Markdown loads after the first paint.

        return page_of(self.shelf, key)
