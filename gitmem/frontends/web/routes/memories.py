"""Finding and reading memories."""

from dataclasses import replace

from pydantic import Field

from gitmem.frontends.web import rendering
from gitmem.frontends.web.detail import Detail, detail
from gitmem.frontends.web.rendering import Rendered
from gitmem.frontends.web.routing import Body, TheFilters, TheStore, routes
from gitmem.model.form import Form, MergedForm, merge_forms
from gitmem.model.word_lists import from_line
from gitmem.reads.listing import Entry
from gitmem.reads.pages import Page
from gitmem.reads.search import Hits
from gitmem.reads.show import Memory
from gitmem.store.web import saved_text, show_unless_deleted, typed_text

router = routes("Memories")


class Unsaved(Body):
    text: str
    whole_file: bool = False
    id: str | None = None
    tags: str | None = Field(None, description="Tags on one line, to read with a body.")


class Versions(Body):
    base: Form = Field(description="What the editor held when the draft began.")
    draft: Form
    saved: Form = Field(description="The memory as it is now.")


@router.get("/search")
def search(
    store: TheStore,
    filters: TheFilters,
    q: str,
    retired: bool = False,
    deleted: bool = False,
    limit: int = 10,
    offset: int = 0,
) -> Hits:
    """The memories that match best. Any text is a query."""
    return store.search(q, retired=retired, deleted=deleted, limit=limit, offset=offset, **filters)


@router.get("/memories", name="list")
def list_(
    store: TheStore,
    filters: TheFilters,
    sort: str = "updated",
    open_tasks: bool = False,
    deleted: bool = False,
    to_review: bool = False,
    stale: bool = False,
    retired: bool = False,
    limit: int = 50,
    offset: int = 0,
) -> Page[Entry]:
    """A page of memories, sorted by `updated`, `created`, `importance` or `title`."""
    return store.list(
        sort=sort,
        open_tasks=open_tasks,
        deleted=deleted,
        to_review=to_review,
        stale=stale,
        retired=retired,
        limit=limit,
        offset=offset,
        **filters,
    )


@router.get("/memories/{id:path}")
def show(store: TheStore, id: str, at: str | None = None) -> Memory:
    """One memory, now or at a commit or date."""
    return store.show(id, at=at) if at else show_unless_deleted(store, id)


@router.get("/detail/{id:path}", name="detail")
def detail_(store: TheStore, id: str, evidence: bool = False) -> Detail:
    """A memory with its text as a tree, its cited lines and, as `evidence`, its neighbourhood."""
    return detail(store, id, evidence)


@router.get("/rendered/{id:path}")
def rendered(store: TheStore, id: str, at: str | None = None) -> Rendered:
    """A memory's file and its text as a tree: now, at a commit, or as it was when deleted."""
    return rendering.rendered(saved_text(store, id, at))


@router.post("/preview")
def preview(store: TheStore, unsaved: Unsaved) -> Rendered:
    """How a body, or a whole file, would be read as the memory `id`. Nothing is saved."""
    read = rendering.rendered(*typed_text(store, unsaved.id, unsaved.text, unsaved.whole_file))
    return read if unsaved.tags is None else replace(read, tags=tuple(from_line(unsaved.tags)))


@router.post("/merge")
def merge(versions: Versions) -> MergedForm:
    """A draft with what someone else has saved since, merged as by `sync`. Nothing is saved."""
    return merge_forms(versions.base, versions.draft, versions.saved)
