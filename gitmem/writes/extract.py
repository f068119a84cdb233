"""Saves text that was selected in one memory as a new memory."""

import os
from dataclasses import replace

from gitmem.errors import InvalidInput
from gitmem.model.ids import folder_of, id_of, last_segment
from gitmem.model.relinking import Move, relink
from gitmem.writes.add import NewMemory, add
from gitmem.writes.draft import Draft


def extract(draft: Draft, source: str, text: str, scope: str) -> None:
    """Save `text`, a part of the memory in `source`. Its links keep their targets."""
    add(draft, NewMemory(text, [("scope", scope)], [], [], []))
    if draft.path == source:
        raise InvalidInput("the selection is the whole memory", "Select a part of it.")
    if draft.path in draft.changes:
        # Mend its links as if it had been written beside its source, and then moved.
        beside = f"{folder_of(source)}/.{last_segment(source)}".lstrip("/")
        memory, names = replace(draft.load(draft.path), path=beside), draft.view.catalogue.names
        move = Move(
            {id_of(beside): id_of(draft.path)},
            names,
            names,
            exists=lambda path: os.path.exists(draft.view.layout.file(path)),
        )
        draft.put(draft.path, relink(memory, move).encode())
