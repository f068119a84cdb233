"""Joins indexed source to the memories that cite it, by where the cited code stands now."""

from collections.abc import Iterator
from typing import NamedTuple

from gitmem.index.cache import View


class Cited(NamedTuple):
    """The numbers of a memory and of an entry, each in its own catalogue."""

    memory: int
    entry: int
    resource: str
    state: str


def cited(present: View, code: View, path: str | None = None) -> Iterator[Cited]:
    yield from ()
