"""Who changed what, and taking it back."""

from typing import Annotated

from fastapi import Query

from gitmem.frontends.web.routing import TheStore, Write, routes
from gitmem.model.written import Written
from gitmem.reads.diff import Diff
from gitmem.reads.log import LogEntry
from gitmem.reads.pages import Page
from gitmem.sessions.results import UndoneSession

router = routes("History")


class Undo(Write):
    commit: str | None = None
    of_session: str | None = None
    dry_run: bool = False


@router.get("/log")
def log(
    store: TheStore,
    id: str | None = None,
    actor: str | None = None,
    since: str | None = None,
    session: str | None = None,
    limit: int = 50,
    offset: int = 0,
) -> Page[LogEntry]:
    """The store's history, or one memory's through its moves, newest first."""
    return store.log(id, actor=actor, since=since, session=session, limit=limit, offset=offset)


@router.get("/diff/{id:path}")
def diff(
    store: TheStore,
    id: str,
    from_: Annotated[str | None, Query(alias="from")] = None,
    to: str | None = None,
) -> Diff:
    """A memory's latest change, the change that the commit `to` made, or all since `from`."""
    return store.diff(id, from_, to)


@router.post("/undo")
def undo(store: TheStore, request: Undo) -> UndoneSession | Written:
    """Revert a commit, all that a session wrote, or this actor's last operation."""
    return store.undo(**request.model_dump())
