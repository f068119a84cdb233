"""Which stores there are, what one holds, and when it changes."""

import time
from collections.abc import AsyncIterable
from dataclasses import dataclass

from fastapi.sse import EventSourceResponse

from gitmem.frontends.web.routing import TheSite, TheStore, routes
from gitmem.frontends.web.site import OfferedStore
from gitmem.graph.kinds import ABOUT, CITES, SIMILAR
from gitmem.graph.styles import relation_colours, type_colours
from gitmem.model.dates import iso
from gitmem.model.vocabulary import PLAIN_RELATION, SUGGESTED_RELATIONS, SUGGESTED_TYPES
from gitmem.store.web import in_use

router = routes("Stores")


@dataclass(frozen=True)
class Stores:
    """The server's own store comes first."""

    results: list[OfferedStore]
    read_only: bool


@dataclass(frozen=True)
class Palette:
    """The colours that drawings use."""

    types: dict[str, str]
    relations: dict[str, str]


@dataclass(frozen=True)
class Overview:
    """Counts of memories, inactive ones too. The index matched the files at `checked`."""

    types: dict[str, int]
    scopes: dict[str, int]
    suggested_types: tuple[str, ...]
    embedded: bool
    palette: Palette
    checked: str
    active_types: dict[str, int]
    """`types` without the inactive memories."""


@dataclass(frozen=True)
class Changed:
    time: str


@router.get("/stores")
def stores(site: TheSite) -> Stores:
    """The stores that this server offers."""
    return Stores(site.offered(), site.read_only)


@router.get("/overview")
def overview(store: TheStore) -> Overview:
    """The types and scopes in use. It is much quicker than the status."""
    types, scopes, embedded, active = in_use(store)
    palette = Palette(
        type_colours([*types, "code"]),
        relation_colours([PLAIN_RELATION, CITES, SIMILAR, ABOUT, *SUGGESTED_RELATIONS]),
    )
    return Overview(types, scopes, SUGGESTED_TYPES, embedded, palette, iso(time.time()), active)


@router.get("/events", response_class=EventSourceResponse)
async def events(site: TheSite, store: TheStore) -> AsyncIterable[Changed]:
    """Server-sent events: one on connecting, then one when files, history or cited code change."""
    async for _ in site.changes(store):
        yield Changed(iso(time.time()))
