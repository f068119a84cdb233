"""Tells a session's subagents from its main agent, for hosts whose hooks do not.

While any subagent runs, what is told counts for a listener of its own. That listener is new at each
start and end, so a missed event can make a memory be told twice, but never keep it back.
"""

import os
from contextlib import suppress

from gitmem.local_state.notebook import read_note, write_note
from gitmem.vcs.layout import Layout
from gitmem.vcs.locks import exclusive


def listener(layout: Layout, session: str) -> str:
    """A name for the subagents that are running, or "" if none is."""
    note = read_note(layout, f"subagents {session}")
    return str(note.get("listener", "")) if note.get("running") else ""


def count(layout: Layout, session: str, change: int | None) -> None:
    """Note that a subagent started (1) or ended (-1), or with None that none is running."""
    name = f"subagents {session}"
    with suppress(OSError, TypeError), exclusive(os.path.join(layout.local, "subagents.lock")):
        running = 0 if change is None else read_note(layout, name).get("running", 0) + change
        write_note(layout, name, {"running": max(running, 0), "listener": os.urandom(4).hex()})
