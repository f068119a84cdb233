"""Conflicts that a merge left for a person. They are kept in headers, so every clone has them."""

from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.index.filters import EVERYTHING
from gitmem.model.editing import unset_field
from gitmem.model.ids import fold, id_of, is_memory_path
from gitmem.model.merging import CONFLICTS_KEY, conflicts_in
from gitmem.writes.draft import Draft

DELETED_AND_CHANGED = "file: deleted on one side, changed on the other"
_NAME_TAKEN = ("name: both sides used ", ", so this one was renamed")


def moved_on_both_sides(other_path: str) -> str:
    return f"name: moved on both sides; the other name was {other_path}"


def name_was_taken(path: str) -> str:
    return (id_of(path) if is_memory_path(path) else path).join(_NAME_TAKEN)


def namesakes(view: View, conflicts: list[str]) -> list[Row]:
    """The memories that kept a name which, by these conflicts, another had to give up."""
    before, after = _NAME_TAKEN
    names = (one[len(before) :].removesuffix(after) for one in conflicts if one.startswith(before))
    # The other side may have spelled it in another letter case.
    wanted = set(map(fold, names))
    ids = (one for one in (view.catalogue.ids() if wanted else ()) if fold(one) in wanted)
    return list(filter(None, map(view.catalogue.get, ids)))


def unsettled(view: View) -> dict[Row, list[str]]:
    """Each memory that has conflicts, with a sentence for each conflict."""
    rows = view.catalogue.select(EVERYTHING.with_keys_under(CONFLICTS_KEY), "updated", 0, 0)
    return {row: conflicts_in(view.catalogue.contents(row.number).fields) for row in rows}


def settle(draft: Draft, path: str) -> None:
    """Accept a memory as it is, by removing the conflicts from its header."""
    with draft.editing(path) as memory:
        draft.save(path, unset_field(memory.document, CONFLICTS_KEY))
