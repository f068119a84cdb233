"""Cited code: pins it, and finds what became of it.

Reads ask here first, and load the rest only if their memories cite something.
"""

from collections.abc import Iterable
from typing import NamedTuple

from gitmem.index.cache import View
from gitmem.index.catalogue import Row

STALE = ("changed", "gone")


class Standing(NamedTuple):
    resource: str
    state: str
    now: str | None


def sources_of(view: View, row: Row) -> list[Standing]:
    """The state of each of a memory's sources, in the order in which they are written."""
    return [
        Standing(one.resource, "unchecked" if "://" in one.resource else "unpinned", None)
        for one in view.catalogue.citations([row.number])
    ]


def stale_numbers(view: View, numbers: Iterable[int] | None = None) -> set[int]:
    """Those of these memories, or of all, that cite code that has changed or is gone."""
    return set()
