"""Moves memories, within a store or to another, and mends the links that the move would break."""

import os
import unicodedata
from dataclasses import replace
from itertools import pairwise

from gitmem.errors import Conflict, InvalidInput, NotFound
from gitmem.files import mode_of
from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.model.ids import EXTENSION, id_of, last_segment, without_extension
from gitmem.model.links import Resolver, leaf_of, names_after
from gitmem.model.logseq import name_of_file
from gitmem.model.printable import counted
from gitmem.model.relinking import Move, relink
from gitmem.model.vocabulary import SELF
from gitmem.model.written import Written
from gitmem.settings.locations import personal_folder
from gitmem.writes.draft import Draft
from gitmem.writes.intent import Intent
from gitmem.writes.lifecycle import note_dangling_links
from gitmem.writes.placement import checked_id, require_available
from gitmem.writes.self_memory import without_self
from gitmem.writes.writer import Writer


def move(draft: Draft, old: str, new: str | None) -> None:
    if new is None:
        raise InvalidInput("the move has no destination", "Give a new id, or --to-store DIR.")
    moves = {row: id_ for row, id_ in _destinations(draft, old, new).items() if id_ != row.id}
    for row, new_id in moves.items():
        require_available(draft.view, new_id, row)
    if moves:
        relocate(draft, moves)


def relocate(draft: Draft, moves: dict[Row, str]) -> None:
    """Give memories new ids, which the caller has found to be free, and rewrite the links."""
    relinked = _mend_links(draft, moves)
    for row, new_id in moves.items():
        path = new_id + EXTENSION
        draft.before[path], draft.after[path] = None, draft.read(row.path)
        draft.put(row.path, None)
        draft.former_ids[new_id] = row.id
        draft.path = draft.path and path
    if relinked:
        draft.notes.append(f"Links were rewritten in {counted(relinked, 'memory')}.")


def hand_over(source: Writer, target: Writer, old: str, new: str | None, intent: Intent) -> Written:
    """Add to `target`, then delete from `source`: a crash can leave two copies, but never none."""
    if source.root == target.root:
        raise InvalidInput("that is this store", "Leave out --to-store to move within it.")
    leaving: dict[str, bytes | None] = {}
    arriving: dict[str, bytes | None] = {}
    modes: dict[str, int | None] = {}

    def give(draft: Draft) -> None:
        moves = _destinations(draft, old, new)
        draft.subject += " to another store" if new is None else " in another store"
        for row, new_id in moves.items():
            data = draft.read(row.path)
            if leaving.setdefault(row.path, data) != data:
                raise Conflict(f"{row.id} changed while it was being moved", "Both stores have it.")
            if source.root == personal_folder():
                data = _for_other_store(draft, row)
            arriving.setdefault(new_id + EXTENSION, data)
            modes[new_id + EXTENSION] = mode_of(draft.view.layout.file(row.path))
        for path in leaving:
            draft.put(path, None)
        note_dangling_links(draft, list(moves))

    def take(draft: Draft) -> None:
        for path, data in arriving.items():
            if draft.read(path) != data:
                require_available(draft.view, id_of(path), None)
            draft.put(path, data)
        draft.modes = modes
        draft.path = next(iter(arriving)) if len(arriving) == 1 else None
        what = id_of(draft.path) if draft.path else counted(len(arriving), "memory")
        draft.subject = f"Move {what} here from another store"

    request = (old, new, target.root)
    earlier = source.write("mv", give, intent, request, dry_run=True)
    taken = target.write("mv", take, intent._replace(if_revision=None), request)
    given = source.write("mv", give, intent, request) if arriving else earlier
    notes = (f"It was deleted from {given.store}, whose history keeps its text.", *given.notes)
    return replace(taken, changed=True, notes=(*taken.notes, *notes))


def _for_other_store(draft: Draft, row: Row) -> bytes | None:
    """A memory's bytes for another store, which may neither hold `self` nor link to it."""
    if row.id == SELF:
        raise InvalidInput(f"{SELF} stays in the personal store", "It says who its user is.")
    memory = draft.load(row.path)
    return without_self(memory.document).text.encode() if memory.has_text else draft.read(row.path)


def _destinations(draft: Draft, old: str, new: str | None) -> dict[Row, str]:
    """The new id of the memory, or of each memory in the folder."""
    catalogue = draft.view.catalogue
    folder = unicodedata.normalize("NFC", old).removeprefix("./").rstrip("/")
    inside = catalogue.under(folder) if folder.isprintable() else []
    if old.endswith("/") and not inside:
        raise NotFound(f"no memory is in the folder '{folder}'", "`gitmem list` shows the ids.")
    wanted = "" if new == "." else new and unicodedata.normalize("NFC", new).removeprefix("./")
    if inside and (old.endswith("/") or not catalogue.get(folder)):
        if draft.intent.if_revision is not None:
            raise InvalidInput(f"the folder {folder}/ has no revision", "Leave out --if-revision.")
        _refuse_twins(inside)
        target = folder if wanted is None else wanted.rstrip("/")
        draft.subject = f"Move {folder}/" + ("" if new is None else f" to {target}/")
        return {row: checked_id(target) + row.id[len(folder) :] for row in inside}
    row = draft.choose(old)
    new_id = row.id
    if wanted is not None:
        if wanted.isprintable() and catalogue.under(wanted) and wanted != row.id:
            wanted += "/"
        into_folder = wanted.endswith("/") or (not wanted and bool(new))
        name = wanted + last_segment(row.id) if into_folder else without_extension(wanted)
        new_id = checked_id(name)
    draft.subject = f"Move {row.id}" + ("" if new is None else f" to {new_id}")
    return {row: new_id}


def _refuse_twins(rows: list[Row]) -> None:
    """Names that differ only in Unicode form have one id, and would be moved to one file."""
    for row, following in pairwise(rows):
        if row.id == following.id:
            message = f"two files have the id {row.id}: {row.path!a} and {following.path!a}"
            hint = "Nothing was moved. Their names differ only in Unicode form: rename one first."
            raise Conflict(message, hint, code="name-taken")


def plan_move(view: View, moves: dict[Row, str]) -> tuple[Move, list[str]]:
    """The `Move` that relinking needs, and the files whose links the move may affect."""
    catalogue, layout = view.catalogue, view.layout
    new_ids = {row.id: new_id for row, new_id in moves.items()}
    renamed = {
        row.id: (
            new_id,
            name_of_file(new_id) if row.title == name_of_file(row.id) else row.title,
            catalogue.contents(row.number).aliases,
        )
        for row, new_id in moves.items()
    }
    before = Resolver(catalogue.names)
    plan = Move(
        new_ids,
        before,
        names_after(before, renamed),
        exists=lambda path: os.path.exists(layout.file(path)),
    )
    # Links to and from the moved memories, and links that a new name could capture.
    edges = [edge for row in moves for edge in catalogue.edges_to(row.number)]
    leaves = {leaf_of(name) for id_ in new_ids.values() for name in (id_, name_of_file(id_))}
    edges += [edge for leaf in leaves for edge in catalogue.edges_with_leaf(leaf)]
    return plan, sorted({edge.source_path for edge in edges} | {row.path for row in moves})


def _mend_links(draft: Draft, moves: dict[Row, str]) -> int:
    plan, paths = plan_move(draft.view, moves)
    relinked = 0
    for path in paths:
        memory = draft.load(path)
        if (text := relink(memory, plan)) != memory.document.text:
            draft.put(path, text.encode())
            relinked += 1
    return relinked
