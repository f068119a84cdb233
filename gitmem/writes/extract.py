"""The writes that only an editor asks for. Each fills a draft, as those of `gitmem.writes` do."""

import os
from collections.abc import Mapping, Set
from dataclasses import replace

from gitmem.errors import InvalidInput
from gitmem.model.dates import iso
from gitmem.model.document import Document
from gitmem.model.header import Value
from gitmem.model.ids import folder_of, id_of, last_segment
from gitmem.model.relinking import Move, relink
from gitmem.model.rendering import render_header
from gitmem.model.vocabulary import GLOBAL_SCOPE, SUGGESTED_TYPES
from gitmem.writes.add import NewMemory, add
from gitmem.writes.commit import commit
from gitmem.writes.draft import Draft
from gitmem.writes.move import checked_id, require_available


def create(draft: Draft, path: str, scope: str, heading: str) -> None:
    """A memory with no text yet, where a link expects it, and with the heading that it names."""
    memory_id = checked_id(id_of(path))
    require_available(draft.view, memory_id, None)
    top = memory_id.partition("/")[0]
    header: dict[str, Value] = {
        "type": top if top in SUGGESTED_TYPES else "fact",
        "title": last_segment(memory_id),
        **({} if scope == GLOBAL_SCOPE else {"scope": scope}),
        "created": iso(draft.now),
        "generated": draft.signature(),
    }
    draft.path, draft.subject = path, f"Add {memory_id}"
    draft.save(path, Document(render_header(header) + "\n" + f"## {heading}\n" * bool(heading)))


def extract(draft: Draft, source: str, text: str, scope: str) -> None:
    """Save part of the memory in `source` as one of its own, whose links find what they found."""
    add(draft, NewMemory(text, [("scope", scope)], [], [], []))
    if draft.path == source:
        raise InvalidInput("the selection is the whole memory", "Select a part of it.")
    if draft.path in draft.changes:
        # As if it had been written beside its source, and then moved.
        beside = f"{folder_of(source)}/.{last_segment(source)}".lstrip("/")
        memory, names = replace(draft.load(draft.path), path=beside), draft.view.catalogue.names
        move = Move(
            {id_of(beside): id_of(draft.path)},
            names,
            names,
            exists=lambda path: os.path.exists(draft.view.layout.file(path)),
        )
        draft.put(draft.path, relink(memory, move).encode())


def commit_saved(draft: Draft, paths: Set[str], moves: Mapping[str, str]) -> None:
    """Commit the hand edits of these files. `moves` has the new path of any that moved."""
    broken = {
        found.path: found.line
        for found in draft.view.catalogue.problems()
        if found.code == "frontmatter" and found.path in paths
    }
    commit(draft, paths - broken.keys() - {old for old, new in moves.items() if new in broken})
    for path, line in broken.items():
        draft.held.append(path)
        draft.notes.append(f"{path} stays uncommitted: its header is broken at line {line}.")
    for old, new in moves.items():
        if draft.adopted.get(old, b"") is None and draft.adopted.get(new) is not None:
            draft.former_ids[id_of(new)] = id_of(old)
            draft.path, draft.subject = new, f"Move {id_of(old)} to {id_of(new)}"
    if len(draft.former_ids) > 1:
        draft.path, draft.subject = None, f"Move {len(draft.former_ids)} memories"
