"""Conflicts that a merge left for a person. They stand in the header, so every clone has them."""

from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.index.database import facet
from gitmem.index.filters import Selection
from gitmem.model.editing import unset_field
from gitmem.model.fields import as_list, keyed
from gitmem.writes.draft import Draft

KEY = "merge_conflicts"


def unsettled(view: View) -> dict[Row, list[str]]:
    """Each such memory, with a sentence for each of its conflicts."""
    marked = Selection("instr(facets, ?)", (facet(KEY, "")[:-1],))
    return {
        row: [str(one) for one in as_list(keyed(view.catalogue.contents(row.number).fields)[KEY])]
        for row in view.catalogue.select(marked, "updated", 0, 0)
    }


def settle(draft: Draft, path: str) -> None:
    """Take the memory as it now stands."""
    with draft.editing(path) as memory:
        draft.save(path, unset_field(memory.document, KEY))
