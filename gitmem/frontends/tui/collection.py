"""What the browser can look through, and the part of it that the user has chosen."""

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
from gitmem.store.shelf import Item, Key, grouped


class Lead(NamedTuple):
    """A row under the detail. It goes to another memory, or opens a text, or neither."""

    label: Text
    goes_to: Key | None = None
    opens: Callable[[], RenderableType] | None = None


class Page(NamedTuple):
    content: RenderableType
    leads: tuple[Lead, ...] = ()


class Choice(NamedTuple):
    groups: dict[str, list[Item]]
    matches: int
    total: int
    """How many there would be without the filter."""


class Library(ABC):
    name: str
    when_empty: str

    def __init__(self) -> None:
        self.items: list[Item] = []
        self.project: str | None = None
        self._searchable: dict[Key, str] | None = None
        self._reading = Lock()

    @abstractmethod
    def _items(self) -> list[Item]:
        """In the order that they have within a group."""

    @abstractmethod
    def _texts(self) -> Iterable[tuple[Key, str]]:
        """What the filter looks through, beside names and titles."""

    @abstractmethod
    def page(self, key: Key) -> Page:
        """The detail of one item. It may be slow, and is called on another thread."""

    def read(self) -> None:
        with self._reading:
            self.items, self._searchable = self._items(), None

    def searchable(self) -> dict[Key, str]:
        """Apart from `read`, so that another thread can do it after the first paint."""
        with self._reading:
            if self._searchable is None:
                texts: dict[Key, str] = {}
                with suppress(GitmemError, OSError):  # The detail says so; titles still match.
                    texts.update(self._texts())
                self._searchable = {
                    key: _caseless(f"{key[1]}\n{title}\n{texts.get(key, '')}")
                    for key, title, *_ in self.items
                }
            return self._searchable

    def projects(self, inactive: bool) -> dict[str, int]:
        """By name, each with the count of its own items."""
        counts = Counter(item.project for item in self.items if inactive or not item.inactive)
        names: dict[str, str] = {}
        merged: Counter[str] = Counter()
        for name in sorted(filter(None, counts), key=fold):
            merged[names.setdefault(fold(name), name)] += counts[name]
        return dict(merged)

    def choose(self, query: str, inactive: bool) -> Choice:
        items = self.items if inactive else [item for item in self.items if not item.inactive]
        if self.project is not None:
            spellings = {item.project for item in items}
            wanted = {one for one in spellings if fold(one) in ("", fold(self.project))}
            items = [item for item in items if item.project in wanted]
        total = len(items)
        if needle := _caseless(query.strip()):
            texts = self.searchable()
            items = [item for item in items if needle in texts.get(item.key, "")]
        return Choice(grouped(items), len(items), total)


def _caseless(text: str) -> str:
    return text.lower() if text.isascii() else normalized("NFC", text).casefold()
