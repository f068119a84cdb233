"""Cuts results into pages. A limit of 0 means all."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from gitmem.errors import InvalidInput

T = TypeVar("T")

_LARGEST = 1 << 31


@dataclass(frozen=True)
class Page(Generic[T]):
    """A page of results. `total` counts all matches; `truncated` says that more follow."""

    results: tuple[T, ...]
    total: int
    truncated: bool


def check_bounds(limit: int, offset: int) -> None:
    if not (0 <= limit < _LARGEST and 0 <= offset < _LARGEST):
        raise InvalidInput("the limit or offset is out of range", "A limit of 0 means all.")


def page_of(results: Sequence[T], total: int, offset: int) -> Page[T]:
    return Page(tuple(results), total, offset + len(results) < total)


def cut(everything: Sequence[T], limit: int, offset: int) -> Sequence[T]:
    check_bounds(limit, offset)
    return everything[offset : offset + limit if limit else None]


def paged(everything: Sequence[T], limit: int, offset: int) -> Page[T]:
    return page_of(cut(everything, limit, offset), len(everything), offset)
