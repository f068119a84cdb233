"""Conflicts that a merge left for a person. They are kept in headers, so every clone has them."""

from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.index.filters import EVERYTHING
from gitmem.model.editing import unset_field
from gitmem.model.merging import CONFLICTS_KEY, conflicts_in
from gitmem.writes.draft import Draft


def unsettled(view: View) -> dict[Row, list[str]]:
    """Each memory that has conflicts, with a sentence for each conflict."""
    rows = view.catalogue.select(EVERYTHING.with_keys_under(CONFLICTS_KEY), "updated", 0, 0)
    return {row: conflicts_in(view.catalogue.contents(row.number).fields) for row in rows}


def settle(draft: Draft, path: str) -> None:
    """Accept a memory as it is, by removing the conflicts from its header."""
    with draft.editing(path) as memory:
        draft.save(path, unset_field(memory.document, CONFLICTS_KEY))
