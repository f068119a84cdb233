"""The stores' memories, to browse."""

from collections.abc import Iterator

from gitmem.frontends.tui.collection import DetailPage, ItemCollection
from gitmem.store.browsing import BrowsedItem, BrowsedStores, ItemKey


class StoredMemories(ItemCollection):
    name = "gitmem"
    when_empty = (
        "There are no memories yet.\n\n"
        'gitmem add "CI runs Python 3.13"\n  saves one\n\n'
        "gitmem import SOURCE\n  brings in another tool's\n\n"
        "gitmem init --sample demo\n  makes a store to explore"
    )

    def __init__(self, stores: BrowsedStores) -> None:
        super().__init__()
        self.stores = stores

    def _read_items(self) -> list[BrowsedItem]:
        return self.stores.items()

    def _read_texts(self) -> Iterator[tuple[ItemKey, str]]:
        return ((key, f"{words}\n{body}") for key, words, body in self.stores.texts())

    def _read_stale(self) -> list[ItemKey]:
        return self.stores.stale()

    def page(self, key: ItemKey) -> DetailPage:
        # Imported here so that markdown loads after the first paint.
        from gitmem.frontends.tui.memory_page import page_of

        return page_of(self.stores, key)
