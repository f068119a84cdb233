"""Merges two versions of a value: mappings key by key, and lists as sets."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")


class Clash(NamedTuple):
    """Both sides changed one value. `other` was not taken; it is None if that side removed it."""

    keys: tuple[str, ...]
    other: Any


def changed_one(base: T, ours: T, theirs: T) -> T:
    """Ours if theirs is the same as the base, or else theirs."""
    return ours if theirs == base else theirs


def merge_values(
    base: Any, ours: Any, theirs: Any, clashes: list[Clash], keys: tuple[str, ...] = ()
) -> Any:
    """Merge values, with None for an absent one. In a clash theirs wins, unless it is a removal."""
    if base in (ours, theirs) or ours == theirs:
        return changed_one(base, ours, theirs)
    if all(isinstance(one, list | None) for one in (ours, theirs)):
        return merge_items(base if isinstance(base, list) else [], ours or [], theirs or []) or None
    if isinstance(ours, Mapping) and isinstance(theirs, Mapping):
        base = base if isinstance(base, Mapping) else {}
        merged = {
            key: merge_values(base.get(key), ours.get(key), theirs.get(key), clashes, (*keys, key))
            for key in {**theirs, **ours}
        }
        return {key: value for key, value in merged.items() if value is not None}
    clashes.append(Clash(keys, None if theirs is None else ours))
    return ours if theirs is None else theirs


def merge_items(
    base: Iterable[T], ours: Iterable[T], theirs: Iterable[T], name: Callable[[T], Hashable] = repr
) -> list[T]:
    """Merge lists: additions stay, and a removal counts unless the other side changed the item."""
    old, mine, other = (_by_name(items, name) for items in (base, ours, theirs))
    merged = (
        changed_one(old.get(key), mine.get(key), other.get(key))
        if old.get(key) in (mine.get(key), other.get(key))
        else other.get(key, mine.get(key))
        for key in {**other, **mine}
    )
    return [item for item in merged if item is not None]


def _by_name(items: Iterable[T], name: Callable[[T], Hashable]) -> dict[Hashable, T]:
    """Key each item by its name and its count so far, so that items with one name all stay."""
    seen: Counter[Hashable] = Counter()
    named: dict[Hashable, T] = {}
    for item in items:
        seen[key := name(item)] += 1
        named[key, seen[key]] = item
    return named
