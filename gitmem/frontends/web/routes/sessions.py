"""What sessions did, and whether what they were told was of use."""

from dataclasses import dataclass

from gitmem import Lineage, Page, PastSession, Used
from gitmem.frontends.web.routing import TheStore, Write, routes

router = routes("Sessions")


class Use(Write):
    irrelevant: bool = False


@dataclass(frozen=True)
class Output:
    text: str


@router.get("/sessions")
def sessions(store: TheStore, id: str | None = None) -> Lineage:
    """The lineage graph, or one session's with its turns and summary."""
    return store.sessions(id)


@router.get("/past-sessions")
def past_sessions(
    store: TheStore,
    q: str = "",
    host: str | None = None,
    since: str | None = None,
    until: str | None = None,
    limit: int = 50,
    offset: int = 0,
) -> Page[PastSession]:
    """All sessions, learned ones too, the latest first; or those that match, the best first."""
    return store.past_sessions(q, host=host, since=since, until=until, limit=limit, offset=offset)


@router.get("/output/{run}")
def run_output(store: TheStore, run: str) -> Output:
    """The end of what a run printed, if this clone has it."""
    return Output(store.run_output(run))


@router.post("/used/{id:path}")
def used(store: TheStore, id: str, request: Use) -> Used:
    """Record that a memory helped, or that it was `irrelevant`."""
    return store.used(id, **request.model_dump())
