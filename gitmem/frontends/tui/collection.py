"""A collection of items to browse, and its filtering by project and by text."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from threading import Lock
from typing import NamedTuple

from rich.console import RenderableType
from rich.text import Text

from gitmem.errors import GitmemError
from gitmem.model.ids import fold, normalized
from gitmem.store.browsing import BrowsedItem, ItemKey, grouped


class RelatedRow(NamedTuple):
    """A link, source or change listed under a page. It may go to an item or open a text."""

    label: Text
    goes_to: ItemKey | None = None
    opens: Callable[[], RenderableType] | None = None


class DetailPage(NamedTuple):
    content: RenderableType
    related: tuple[RelatedRow, ...] = ()


class ShownItems(NamedTuple):
    groups: dict[str, list[BrowsedItem]]
    matches: int
    total: int
    """The count of items before the text filter."""


class ItemCollection(ABC):
    name: str
    when_empty: str

    def __init__(self) -> None:
        self.items: list[BrowsedItem] = []
        self.project: str | None = None
        self.only_stale = False
        self._stale: set[ItemKey] | None = None
        self._searchable: dict[ItemKey, str] | None = None
        self._reading = Lock()

    @abstractmethod
    def _read_items(self) -> list[BrowsedItem]:
        """Every item, in the order in which a group lists them."""

    @abstractmethod
    def _read_texts(self) -> Iterable[tuple[ItemKey, str]]:
        """The text that the filter searches for each item, in addition to its name and title."""

    def _read_stale(self) -> Iterable[ItemKey]:
        return ()

    @abstractmethod
    def page(self, key: ItemKey) -> DetailPage:
        """The detail of one item. It may be slow, and is called on another thread."""

    def read(self) -> None:
        with self._reading:
            self.items, self._searchable, self._stale = self._read_items(), None, None

    def stale(self) -> set[ItemKey]:
        """The items whose cited code has changed. Like `searchable`, it is found on first use."""
        with self._reading:
            if self._stale is None:
                self._stale = set()
                with suppress(GitmemError, OSError):
                    self._stale.update(self._read_stale())
            return self._stale

    def searchable(self) -> dict[ItemKey, str]:
        """Each item's caseless text. It is made on first use, to keep the first paint quick."""
        with self._reading:
            if self._searchable is None:
                texts: dict[ItemKey, str] = {}
                with suppress(GitmemError, OSError):  # Titles still match; pages show the error.
                    texts.update(self._read_texts())
                self._searchable = {
                    key: _caseless(f"{key[1]}\n{title}\n{texts.get(key, '')}")
                    for key, title, *_ in self.items
                }
            return self._searchable

    def projects(self, inactive: bool) -> dict[str, int]:
        """Each project's count of items, by name. Spellings that differ in case count as one."""
        counts = Counter(item.project for item in self.items if inactive or not item.inactive)
        names: dict[str, str] = {}
        merged: Counter[str] = Counter()
        for name in sorted(filter(None, counts), key=fold):
            merged[names.setdefault(fold(name), name)] += counts[name]
        return dict(merged)

    def filtered(self, query: str, inactive: bool) -> ShownItems:
        items = self.items if inactive else [item for item in self.items if not item.inactive]
        if self.project is not None:
            spellings = {item.project for item in items}
            wanted = {one for one in spellings if fold(one) in ("", fold(self.project))}
            items = [item for item in items if item.project in wanted]
        if self.only_stale:
            stale = self.stale()
            items = [item for item in items if item.key in stale]
        total = len(items)
        if needle := _caseless(query.strip()):
            texts = self.searchable()
            items = [item for item in items if needle in texts.get(item.key, "")]
        return ShownItems(grouped(items), len(items), total)


def _caseless(text: str) -> str:
    return text.lower() if text.isascii() else normalized("NFC", text).casefold()
