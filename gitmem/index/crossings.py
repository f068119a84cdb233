"""Gives each change in the history tables to the right memory where two clones' commits cross.

The tables are one line of commits by date, but a clone goes on using a name until it syncs.
"""

import sqlite3

from gitmem.index.history import History
from gitmem.model.ids import id_of, last_segment, name_key
from gitmem.vcs.log import Change
from gitmem.vcs.message import SYNC_ACTION


def ids_of(database: sqlite3.Connection, action: str, change: Change) -> tuple[str, str | None]:
    """The id of the memory that a change is to, and its former id if the change is a move."""
    memory_id = id_of(change.path)
    if change.former_path is None:
        return _as_moved_elsewhere(database, change) if change.before else memory_id, None
    if action == SYNC_ACTION:
        _hand_over(database, id_of(change.former_path), memory_id, change.before)
        return memory_id, None
    return memory_id, id_of(change.former_path)


def leaf_key(memory_id: str) -> str:
    return name_key(last_segment(memory_id))


def _as_moved_elsewhere(database: sqlite3.Connection, change: Change) -> str:
    """An edit under a name that another clone had moved away from."""
    memory_id, history = id_of(change.path), History(database)
    if history.committed(change.path):
        return memory_id
    last = "select coalesce(max(position), 0) from changes where id = ?"
    return history.latest_name(memory_id, database.execute(last, (memory_id,)).fetchone()[0])


def _hand_over(database: sqlite3.Connection, old: str, new: str, blob: str | None) -> None:
    """A memory that made way for another of its name takes its own past along, text by text."""
    step = "select rowid, before from changes where id = ? and after = ? order by position desc"
    while blob and (found := database.execute(step, (old, blob)).fetchone()):
        row, blob = found
        rename = "update changes set id = ?, leaf = ? where rowid = ?"
        database.execute(rename, (new, leaf_key(new), row))
