"""What an agent that asks for one memory, or for the stale ones, learns of the code."""

from typing import NamedTuple

from gitmem.citations.branches.here import holders_of
from gitmem.citations.branches.holding import Holder
from gitmem.citations.results import Excerpt
from gitmem.citations.staleness import staleness_of
from gitmem.citations.verdicts import verdicts_of
from gitmem.citations.verifying import excerpts_from, excerpts_of
from gitmem.delivery.standing import UNSETTLED, has_unsettled_conflict
from gitmem.delivery.visibility import Visibility
from gitmem.index.cache import View
from gitmem.index.filters import Selection
from gitmem.reads.names import find


class Reading(NamedTuple):
    cited: tuple[Excerpt, ...]
    remarks: list[str]
    holder: Holder | None
    """Set if it holds here as an earlier version, or though it is superseded."""


def reading_of(memory_id: str, view: View, visibility: Visibility) -> Reading:
    row = find(view, memory_id)
    instead = holders_of(view, view.catalogue.citations([row.number])).get(row.number)
    holders = [one for one in instead or () if visibility.permits_version(one.row)]
    own = next((one for one in holders if one.row.number == row.number), visibility.revived(row))
    remarks = [own.remark] if own else []
    if instead is not None and not own:
        others = ", ".join(one.row.id for one in holders)
        remarks.append("It does not hold in this checkout: its code is on another branch.")
        remarks += [f"What holds here is {others}."] if others else []
    if has_unsettled_conflict(view.catalogue.contents(row.number)):
        remarks.append(UNSETTLED.sentence)
    if own is None:
        return Reading(excerpts_of(view, row), remarks, None)
    verdicts = verdicts_of(view, own.citations, diffs=True)
    return Reading(excerpts_from(view, own.citations, verdicts), remarks, own)


def stale_ids(selection: Selection, view: View, visibility: Visibility) -> list[tuple[bool, str]]:
    """Each stale memory that the agent may see, the most important first, with `is minor`."""
    is_minor = staleness_of(view)
    rows = view.catalogue.select(selection.active().among(is_minor), "importance", 0, 0)
    view.fading.prepare(rows)
    return [(is_minor[row.number], row.id) for row in rows if visibility.may_offer(row, asked=True)]
