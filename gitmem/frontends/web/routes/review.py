"""What waits for a person's verdict."""

from typing import Literal

from pydantic import Field

from gitmem import Lesson, Proposal, Proposals
from gitmem.citations.results import Checked
from gitmem.frontends.web.routing import MemoryWrite, TheStore, Write, routes
from gitmem.model.line_merge import SideName
from gitmem.model.written import Written
from gitmem.reads.pages import Page
from gitmem.sharing.sides import Sides
from gitmem.store import web

router = routes("Review")


class Verdict(Write):
    key: str


class LessonVerdict(Write):
    ids: tuple[str, ...]
    verdict: Literal["accept", "reject"]
    revisions: dict[str, str] = Field({}, description="By id. Refuse all if one has changed since.")


class Choice(MemoryWrite):
    side: SideName


@router.get("/tidy")
def proposals(
    store: TheStore, kind: str | None = None, limit: int = 50, offset: int = 0
) -> Proposals:
    """Proposals with their reasons, sync conflicts and stale citations among them."""
    return store.tidy(kind=kind, limit=limit, offset=offset)


@router.get("/tidy/hidden")
def hidden_proposals(
    store: TheStore, kind: str | None = None, limit: int = 50, offset: int = 0
) -> Page[Proposal]:
    """The proposals that were rejected in this clone, and still apply."""
    hidden = store.tidy(kind=kind, hidden=True, limit=limit, offset=offset)
    return Page(hidden.results, hidden.total, hidden.truncated)


@router.post("/tidy/accept")
def accept(store: TheStore, request: Verdict) -> Written:
    """Carry out a proposal, in one commit."""
    return store.tidy(accept=request.key, **request.model_dump(exclude={"key"}))


@router.post("/tidy/reject")
def reject(store: TheStore, request: Verdict) -> Written:
    """Stop offering a proposal, until its memories or their code change."""
    return store.tidy(reject=request.key, **request.model_dump(exclude={"key"}))


@router.post("/tidy/unhide")
def unhide(store: TheStore, request: Verdict) -> Written:
    """Offer a rejected proposal again."""
    return store.tidy(unhide=request.key, **request.model_dump(exclude={"key"}))


@router.get("/sides/{id:path}")
def sides(store: TheStore, id: str) -> Sides:
    """What each side of a memory's conflict wrote where they disagree, and who wrote it."""
    return web.conflict_sides(store, id)


@router.post("/sides/{id:path}")
def keep_side(store: TheStore, id: str, request: Choice) -> Written:
    """Settle a conflict for one side. What merged cleanly, or was changed later, stays."""
    return web.keep_side(store, id, **request.model_dump())


@router.get("/lessons")
def lessons(
    store: TheStore,
    session: str | None = None,
    waiting: bool = True,
    limit: int = 50,
    offset: int = 0,
) -> Page[Lesson]:
    """What `learn` saved in this clone, each with its quote and session, newest first."""
    return store.lessons(session=session, waiting=waiting, limit=limit, offset=offset)


@router.post("/lessons/review")
def review_lessons(store: TheStore, request: LessonVerdict) -> Written:
    """Accept or reject learned memories, in one commit. A rejected one is not learned again."""
    return store.review_lessons(request.ids, **request.model_dump(exclude={"ids"}))


@router.get("/verify")
def verify(store: TheStore, inactive: bool = False) -> Page[Checked]:
    """Every citation, with what became of its code."""
    checked = store.verify(inactive=inactive)
    return Page(checked.results, checked.total, checked.truncated)
