"""The store's health, and what mends it.

No route takes a path or a remote: a request cannot choose what is read, or where it goes.
"""

import os
import time
from typing import Annotated

from fastapi import Query

from gitmem import IndexHealth, Status
from gitmem.errors import NotFound
from gitmem.frontends.web.routing import Body, TheStore, Write, routes
from gitmem.frontends.web.site import offered_store
from gitmem.model.written import Written
from gitmem.reads.check import Report
from gitmem.reads.pages import Page
from gitmem.settings.locations import data_folder
from gitmem.sharing.results import Backup, Snapshot, Synced
from gitmem.source_index.results import Gap, IndexedSource, Ingested

router = routes("Upkeep")


class Naming(Body):
    name: str | None = None


class Returning(Write):
    snapshot: str


@router.get("/status")
def status(store: TheStore) -> Status:
    """Where the store is, what it holds, and each fault with the command that mends it."""
    return store.status()


@router.get("/check")
def check(store: TheStore, strict: bool = False) -> Report:
    """Every problem in the store."""
    return store.check(strict=strict)


@router.post("/reindex")
def reindex(store: TheStore) -> IndexHealth:
    """Build the caches again from the files and git."""
    return store.reindex()


@router.post("/commit")
def commit(store: TheStore, request: Write) -> Written:
    """Commit the operations that wait, then the hand edits."""
    return store.commit(**request.model_dump())


@router.get("/indexed")
def indexed(store: TheStore) -> IndexedSource:
    """The code roots with their coverage, and the recent jobs."""
    return store.indexed()


@router.get("/gaps")
def gaps(
    store: TheStore,
    root: str | None = None,
    kind: Annotated[str | None, Query(description="skipped, partial, import or call.")] = None,
    limit: int = 50,
    offset: int = 0,
) -> Page[Gap]:
    """The files that were skipped or read in part, and the sites that are unresolved."""
    return store.gaps(root, kind=kind, limit=limit, offset=offset)


@router.post("/ingest")
def ingest(store: TheStore, request: Naming) -> Ingested:
    """Index again the code root of that `name`, or with none the store's own."""
    if request.name is None:
        return store.ingest()
    root = next((one for one in store.indexed().roots if one.name == request.name), None)
    if root is None:
        raise NotFound(f"no code root is named '{request.name}'", "GET /api/indexed lists them.")
    return [store.ingest(os.path.join(root.path, part)) for part in root.folders or [""]][-1]


@router.post("/sync")
def sync(store: TheStore, request: Write) -> Synced:
    """Commit hand edits, fetch, merge and push, with the remote that the store already has."""
    return store.sync(**request.model_dump())


@router.post("/backup")
def backup(store: TheStore) -> Backup:
    """Write a verified bundle into `backups` in the user's data folder."""
    offered, folder = offered_store(str(store.path)), os.path.join(data_folder(), "backups")
    name = f"{offered.name}-{offered.key}-{time.strftime('%Y%m%d-%H%M%S')}.bundle"
    os.makedirs(folder, mode=0o700, exist_ok=True)
    return store.backup(os.path.join(folder, name))


@router.get("/snapshots")
def snapshots(store: TheStore, limit: int = 50, offset: int = 0) -> Page[Snapshot]:
    """The snapshots, newest first."""
    return store.snapshots(limit=limit, offset=offset)


@router.post("/snapshots")
def snapshot(store: TheStore, request: Naming) -> Snapshot:
    """Name the store's state, by default after the time."""
    return store.snapshot(request.name)


@router.post("/restore")
def restore_snapshot(store: TheStore, request: Returning) -> Written:
    """Return to a snapshot, with a new commit."""
    return store.restore(**request.model_dump())
