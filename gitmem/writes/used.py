"""Confirms that a memory was of use, or that it was not."""

from dataclasses import dataclass

from gitmem.activity.usage import Usage
from gitmem.index.cache import View
from gitmem.model.editing import unset_field
from gitmem.reads.names import find
from gitmem.writes.draft import Draft
from gitmem.writes.result import Written


@dataclass(frozen=True)
class Used(Written):
    """The counts are this clone's own. `changed` says whether the memory's file changed."""

    tier: str = "working"
    faded: bool = False
    retrievability: float = 1.0
    confirmed: int = 0
    irrelevant: int = 0
    references: int = 0


def use(draft: Draft, name: str, irrelevant: bool) -> None:
    row = draft.choose(name)
    if row.tier == "archival" and not irrelevant:
        draft.subject = f"Restore {row.id} to the working tier"
        with draft.editing(row.path) as memory:
            draft.save(row.path, unset_field(memory.document, "tier"))
    Usage(draft.view.layout).confirm(row.first_id, relevant=not irrelevant)


def described(view: View, written: Written) -> Used:
    row = find(view, written.id or "")
    counts = view.wear.use(row)
    return Used(
        **vars(written),
        tier=row.tier,
        faded=view.wear.is_faded(row),
        retrievability=round(view.wear.retrievability(row), 3),
        confirmed=counts.confirmed,
        irrelevant=counts.irrelevant,
        references=counts.deliveries,
    )
