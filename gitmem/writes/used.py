"""Confirms that a memory was of use, or that it was not."""

from dataclasses import dataclass

from gitmem.index.cache import View
from gitmem.local_state.usage import Usage
from gitmem.model.editing import unset_field
from gitmem.model.written import Written
from gitmem.reads.names import find
from gitmem.writes.draft import Draft


@dataclass(frozen=True)
class Used(Written):
    """A memory's use counts in this clone. `changed` says whether its file changed."""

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
    if irrelevant and (row.tier == "core" or row.is_rule):
        cause = "it is core" if row.tier == "core" else "it has `applies_to`"
        draft.notes.append(f"It is still told, as {cause}. To stop that, edit or retire it.")
    Usage(draft.view.layout).confirm(row.first_id, relevant=not irrelevant)


def described(view: View, written: Written) -> Used:
    row = find(view, written.id or "")
    counts = view.fading.use(row)
    return Used(
        **vars(written),
        tier=row.tier,
        faded=view.fading.is_faded(row),
        retrievability=round(view.fading.retrievability(row), 3),
        confirmed=counts.confirmed,
        irrelevant=counts.irrelevant,
        references=counts.deliveries,
    )
