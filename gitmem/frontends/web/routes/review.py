"""What waits for a person's verdict."""

from gitmem import Proposal
from gitmem.citations.results import Checked
from gitmem.frontends.web.routing import TheStore, Write, routes
from gitmem.model.written import Written
from gitmem.reads.pages import Page

router = routes("Review")


class Verdict(Write):
    key: str


@router.get("/tidy")
def proposals(
    store: TheStore, kind: str | None = None, limit: int = 50, offset: int = 0
) -> Page[Proposal]:
    """Proposals with their reasons, sync conflicts and stale citations among them."""
    return store.tidy(kind=kind, limit=limit, offset=offset)


@router.post("/tidy/accept")
def accept(store: TheStore, request: Verdict) -> Written:
    """Carry out a proposal, in one commit."""
    return store.tidy(accept=request.key, **request.model_dump(exclude={"key"}))


@router.post("/tidy/reject")
def reject(store: TheStore, request: Verdict) -> Written:
    """Stop offering a proposal, until its memories change."""
    return store.tidy(reject=request.key, **request.model_dump(exclude={"key"}))


@router.get("/verify")
def verify(store: TheStore, inactive: bool = False) -> Page[Checked]:
    """Every citation, with what became of its code."""
    checked = store.verify(inactive=inactive)
    return Page(checked.results, checked.total, checked.truncated)
