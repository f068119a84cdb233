"""Changing memories. Each is one commit."""

from typing import Annotated, Literal

from fastapi import Query
from pydantic import Field, JsonValue

from gitmem.frontends.web.routing import MemoryWrite, TheStore, Write, routes
from gitmem.model.encoding import encode
from gitmem.model.written import Written

router = routes("Memories")


class Add(Write):
    text: str
    title: str | None = None
    type: str | None = None
    tag: tuple[str, ...] = ()
    scope: str | None = None
    tier: str | None = None
    importance: int | None = None
    confidence: float | None = None
    expires: str | None = None
    set: dict[str, JsonValue] = Field({}, description="Header keys and their values.")
    link: list[tuple[str, str]] = Field([], description="Pairs of a relation and an id.")
    supersedes: tuple[str, ...] = ()
    cite: tuple[str, ...] = ()


class Edit(MemoryWrite):
    body: str | None = None
    append: str | None = None
    replace: tuple[str, str] | None = Field(None, description="Old text, found once, and new.")
    set: dict[str, JsonValue] = Field({}, description="Header keys and their values.")
    unset: tuple[str, ...] = ()
    tag: tuple[str, ...] = ()
    untag: tuple[str, ...] = ()
    cite: tuple[str, ...] = ()
    uncite: tuple[str, ...] = ()
    raw: str | None = Field(None, description="Replaces the whole file.")


class Delete(MemoryWrite):
    store: str | None = Field(None, exclude=True)


class Retire(MemoryWrite):
    superseded_by: str | None = None


class Restore(MemoryWrite):
    at: str | None = Field(None, description="A commit or date whose text to bring back.")


class Review(MemoryWrite):
    verdict: Literal["accept", "dispute"]
    shown: tuple[str, ...] | None = Field(
        None, description="The `digest` of each stale citation that the reviewer saw."
    )


class Linking(MemoryWrite):
    rel: str
    target: str


@router.post("/memories")
def add(store: TheStore, request: Add) -> Written:
    """Save a memory. If an active one of that scope has this text, its id is returned."""
    return store.add(**request.model_dump())


@router.patch("/memories/{id:path}")
def edit(store: TheStore, id: str, request: Edit) -> Written:
    """Change a memory, leaving every other byte as it is."""
    arguments = request.model_dump()
    if request.raw is not None:
        arguments["raw"] = encode(request.raw)
    return store.edit(id, **arguments)


@router.delete("/memories/{id:path}")
def rm(store: TheStore, id: str, request: Annotated[Delete, Query()]) -> Written:
    """Delete a memory. History keeps it, and `restore` brings it back."""
    return store.rm(id, **request.model_dump())


@router.post("/retire/{id:path}")
def retire(store: TheStore, id: str, request: Retire) -> Written:
    """Mark a memory as no longer true. Needs a `reason`."""
    return store.retire(id, **request.model_dump())


@router.post("/restore/{id:path}")
def restore(store: TheStore, id: str, request: Restore) -> Written:
    """Undelete or un-retire a memory, or bring back an earlier text."""
    return store.restore(id, **request.model_dump())


@router.post("/review/{id:path}")
def review(store: TheStore, id: str, request: Review) -> Written:
    """Accept a memory, which pins its citations anew, or dispute it with a `reason`."""
    return store.review(id, **request.model_dump())


@router.post("/link/{id:path}")
def link(store: TheStore, id: str, request: Linking) -> Written:
    """Give a memory a typed link to another."""
    return store.link(id, **request.model_dump())


@router.post("/unlink/{id:path}")
def unlink(store: TheStore, id: str, request: Linking) -> Written:
    """Remove a typed link."""
    return store.unlink(id, **request.model_dump())
