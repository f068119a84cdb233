"""The memories that hooks and tools offer an `Audience`, which decides what is told of them."""

from collections.abc import Iterable

from gitmem.store import Store
from gitmem.store.audience import Audience

Offered = list[tuple[Store, str]]


def citing(audience: Audience[Store], places: Iterable[str]) -> Offered:
    found = (
        (store, citer.id)
        for place in places
        for store in audience.stores
        for citer in store.why(place, limit=0).results
    )
    return list(dict.fromkeys(found))


def open_tasks(audience: Audience[Store]) -> Offered:
    return _listed(audience, open_tasks=True)


def stale(audience: Audience[Store]) -> Offered:
    return _listed(audience, stale=True)


def _listed(audience: Audience[Store], open_tasks: bool = False, stale: bool = False) -> Offered:
    return [
        (store, entry.id)
        for store in audience.stores
        for entry in store.list(
            sort="importance", open_tasks=open_tasks, stale=stale, limit=0
        ).results
    ]
