"""Conflicts that a merge left for a person. They stand in the header, so every clone has them."""

from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.index.database import facet
from gitmem.index.filters import Selection
from gitmem.model.editing import unset_field
from gitmem.model.merging import CONFLICTS_KEY, conflicts_in
from gitmem.writes.draft import Draft


def unsettled(view: View) -> dict[Row, list[str]]:
    """Each such memory, with a sentence for each of its conflicts."""
    marked = Selection("instr(facets, ?)", (facet(f"{CONFLICTS_KEY}.", "")[:-2],))
    rows = view.catalogue.select(marked, "updated", 0, 0)
    return {row: conflicts_in(view.catalogue.contents(row.number).fields) for row in rows}


def settle(draft: Draft, path: str) -> None:
    """Take the memory as it now stands."""
    with draft.editing(path) as memory:
        draft.save(path, unset_field(memory.document, CONFLICTS_KEY))
