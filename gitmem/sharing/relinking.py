"""Rewrites links around a merge, so that each still reaches the memory that its author meant."""

from collections.abc import Mapping

from gitmem.model.ids import id_of
from gitmem.model.links import leaf_of, names_of
from gitmem.model.merging import with_conflicts
from gitmem.model.relinking import Move, relink
from gitmem.sharing.conflicts import name_was_taken
from gitmem.writes.draft import Draft
from gitmem.writes.move import plan_move


def move_aside(draft: Draft, path: str, new_path: str) -> None:
    """Before a merge: move a memory of ours whose name the other side has used too."""
    row, new_id = draft.choose(id_of(path)), id_of(new_path)
    draft.require_free(new_path)
    plan, linking = plan_move(draft.view, {row: new_id})
    # The old names stay in use, as the other side's memory is about to take them.
    taken = plan._replace(
        names_after=lambda key: [*{*plan.names_before(key), *plan.names_after(key)}]
    )
    _relink(draft, linking, taken)
    with draft.editing(row.path) as memory:
        draft.put(new_path, with_conflicts(memory.document.text, [name_was_taken(path)]).encode())
    draft.put(row.path, None)
    draft.path, draft.former_ids, draft.must_commit = new_path, {new_id: row.id}, True
    draft.subject = f"Move {row.id} to {new_id}, as the remote has that name too"


def follow_moves(draft: Draft, moves: Mapping[str, str]) -> None:
    """After a merge: mend the links that one side wrote to what the other had moved."""
    catalogue = draft.view.catalogue
    new_ids = {id_of(old): id_of(new) for old, new in moves.items() if catalogue.get(id_of(new))}
    former: dict[str, list[tuple[int, str]]] = {}
    for old in new_ids:
        for key, rule in names_of(old, "", ()):
            former.setdefault(key, []).append((rule, old))
    plan = Move(
        new_ids,
        names_before=lambda key: catalogue.names(key) or former.get(key, []),
        names_after=catalogue.names,
        exists=lambda path: False,
    )
    edges = (edge for old in new_ids for edge in catalogue.edges_with_leaf(leaf_of(old)))
    _relink(draft, sorted({edge.source_path for edge in edges if edge.target is None}), plan)
    draft.subject, draft.must_commit = "Mend links to memories that the other side moved", True


def _relink(draft: Draft, paths: list[str], plan: Move) -> None:
    for path in paths:
        memory = draft.load(path)
        if (text := relink(memory, plan)) != memory.document.text:
            draft.put(path, text.encode())
