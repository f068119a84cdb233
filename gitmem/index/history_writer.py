"""Fills the history tables: from git's commits, then from the operations whose commit waits.

The tables put all clones' commits in one order, by date. A clone uses a moved memory's old path
until it syncs, so a change does not always belong to the memory that its path names.
"""

import json
import sqlite3
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from gitmem.index.database import read_state, write_state
from gitmem.index.history import FIRST_WAITING, History
from gitmem.model.ids import id_of, is_memory_path, last_segment, name_key
from gitmem.vcs import log
from gitmem.vcs.blobs import revision_of
from gitmem.vcs.contents import as_committed
from gitmem.vcs.layout import Layout
from gitmem.vcs.message import SYNC_ACTION
from gitmem.vcs.operations import still_waiting, waiting_records
from gitmem.vcs.program import Git

_UNCOMMITTED_POSITION = 2 * FIRST_WAITING
# The change that wrote this blob at this path, if a memory has ever moved away from the id.
_VERSION = """
with recursive names (id) as (
    select former_id from changes where former_id = ?1
    union select changes.id from changes join names on former_id = names.id
)
select id, position from names cross join changes using (id)
where path = ?2 and after = ?3 order by position desc limit 1
"""


class Dates(NamedTuple):
    first_commit: int
    updated: int
    last_change: int
    uncommitted: bool = False
    first_id: str | None = None


def follow_commit(
    database: sqlite3.Connection, git: Git, layout: Layout, new: str | None
) -> set[str]:
    """Make the tables hold the history of commit `new`. Gives the paths whose history changed."""
    state, depth = read_state(database), layout.repository.depth_stamp()
    # When a shallow clone is deepened, commits appear below those that are known.
    old = state.get("commit") if state.get("depth") == depth else None
    if old and old == new:
        return set()
    touched: set[str] = set()
    named: set[str] = set()
    blobs: dict[str, str | None]
    route = log.catch_up_route(git, old, new) if old and new else None
    if old and new and route:
        blobs = log.tree_changes(git, layout.prefix, old, new)
    else:
        old, route = None, [new] if new else []
        blobs = dict(log.read_tree(git, new)) if new else {}
        touched.update(path for (path,) in database.execute("select path from memories"))
        for table in ("committed", "commits", "changes"):
            database.execute(f"delete from {table}")
    database.executemany("delete from committed where path = ?", [(path,) for path in blobs])
    database.executemany("insert into committed values (?, ?)", [b for b in blobs.items() if b[1]])
    last = "select coalesce(max(position), 0) from commits where position < ?"
    position = database.execute(last, (FIRST_WAITING,)).fetchone()[0]
    for start, end in zip([old, *route], route, strict=False):
        for commit in log.read_commits(git, layout.prefix, start, end):
            touched.update(change.path for change in commit.changes)
            if commit.left_behind:
                named.update(_ids_in(database, commit.id))
                _delete(database, "id = ?", commit.id)
            else:
                position += 1
                _insert(database, position, commit)
                named.update(_ids_in(database, commit.id) if old else ())
    touched.update(_paths_after_moves(database, named))
    write_state(database, commit=new, depth=depth)
    return touched | blobs.keys()


def follow_waiting(database: sqlite3.Connection, layout: Layout) -> set[str]:
    """List the waiting operations after the commits. Gives the paths that they concern."""
    listed = database.execute("select path from changes where position >= ?", (FIRST_WAITING,))
    touched = {path for (path,) in listed}
    _delete(database, "position >= ?", FIRST_WAITING)
    history = History(database)
    latest: dict[str, str | None] = {}
    waiting = still_waiting(layout, waiting_records(layout), history.committed)
    for offset, operation in enumerate(waiting.values()):
        changes = []
        for path, write in operation.files.items():
            before = latest[path] if path in latest else history.committed(path)
            latest[path] = revision_of(write.data)
            changes.append(log.Change(path, before, latest[path]))
        message = operation.message
        changes = log.with_recorded_moves(changes, message)
        commit = log.Commit(
            None, operation.time, operation.author, operation.email, message, changes
        )
        _insert(database, FIRST_WAITING + offset, commit)
    return touched | latest.keys()


def date_memories(
    database: sqlite3.Connection, git: Git, layout: Layout, paths: Iterable[str]
) -> None:
    """Set what history says of these memories: when made, when changed, whether committed."""
    history = History(database)
    select = "select path, id, revision, modified from memories where path = ?"
    rows = [row for path in paths for row in database.execute(select, (path,))]
    committed = {path: history.committed(path) for path, *_ in rows}
    # With line-end conversion or a filter, an untouched file differs from its blob.
    differing = [path for path, _, revision, *_ in rows if committed[path] not in (None, revision)]
    converted = as_committed(git, layout, differing)
    dates = {}
    for path, memory_id, revision, modified in rows:
        uncommitted = committed[path] != converted.get(path, revision)
        steps = history.steps(memory_id)
        created = steps[-1].time if steps else modified
        position, updated = _UNCOMMITTED_POSITION, modified
        if steps and (not uncommitted or steps[0].after == revision):
            position, updated = steps[0].position, steps[0].time
        dates[path] = Dates(
            created, updated, position, uncommitted, steps[-1].id if steps else None
        )
    set_dates(database, dates)


def set_dates(database: sqlite3.Connection, dates: Mapping[str, Dates]) -> None:
    database.executemany(
        "update memories set created = coalesce(stated_created, ?), updated = ?,"
        " last_change = ?, uncommitted = ?, first_id = coalesce(?, id) where path = ?",
        [(*of_path, path) for path, of_path in dates.items()],
    )


def _ids_in(database: sqlite3.Connection, commit: str | None) -> set[str]:
    position = "select position from commits where id = ?"
    rows = database.execute(
        f"select id, former_id from changes where position = ({position})", (commit,)
    )
    return {memory_id for row in rows for memory_id in row if memory_id}


def _paths_after_moves(database: sqlite3.Connection, ids: set[str]) -> list[str]:
    """The files of the memories that have one of these ids, or had it before a move."""
    query = """
    with recursive names (id) as (
        select value from json_each(?)
        union select changes.id from changes join names on former_id = names.id
    )
    select path from memories where id in names"""
    return [path for (path,) in database.execute(query, (json.dumps(list(ids)),))]


def _delete(database: sqlite3.Connection, condition: str, value: object) -> None:
    positions = f"select position from commits where {condition}"
    database.execute(f"delete from changes where position in ({positions})", (value,))
    database.execute(f"delete from commits where {condition}", (value,))


def _insert(database: sqlite3.Connection, position: int, commit: log.Commit) -> None:
    message = commit.message
    database.execute(
        "insert into commits values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            *(position, commit.id, commit.time, commit.author, commit.email),
            message.actor or f"human:{commit.author}",
            message.action or _plain_action(commit.changes),
            *(message.origin, message.session, message.op, message.payload, message.undoes),
            *(message.subject, message.reason, message.ids[0] if message.ids else None),
        ),
    )
    rows = []
    for change in commit.changes:
        memory_id = former_id = None
        if is_memory_path(change.path):
            memory_id, former_id = _ids_of(database, message.action, change)
        rows.append((position, memory_id, memory_id and _leaf_key(memory_id), *change, former_id))
    database.executemany("insert into changes values (?, ?, ?, ?, ?, ?, ?, ?)", rows)


def _plain_action(changes: list[log.Change]) -> str:
    """What a commit made with plain git did, in the words of our commands."""
    actions = {change.action for change in changes}
    return actions.pop() if len(actions) == 1 else "edit"


def _ids_of(
    database: sqlite3.Connection, action: str, change: log.Change
) -> tuple[str, str | None]:
    """The id of the memory that a change is to, and its former id if the change is a move."""
    memory_id, history = id_of(change.path), History(database)
    if change.former_path is None:
        if change.before:
            # This may be an edit under a name that another clone had moved away from.
            found = database.execute(_VERSION, (memory_id, change.path, change.before)).fetchone()
            memory_id = history.latest_name(*found) if found else memory_id
        return memory_id, None
    if action == SYNC_ACTION:
        _reassign_changes(database, id_of(change.former_path), memory_id, change.before)
        return memory_id, None
    return memory_id, id_of(change.former_path)


def _reassign_changes(database: sqlite3.Connection, old: str, new: str, blob: str | None) -> None:
    """After `sync` renames a clashing memory, move its changes to `new`, tracing `blob` back."""
    step = "select rowid, before from changes where id = ? and after = ? order by position desc"
    while blob and (found := database.execute(step, (old, blob)).fetchone()):
        row, blob = found
        rename = "update changes set id = ?, leaf = ? where rowid = ?"
        database.execute(rename, (new, _leaf_key(new), row))


def _leaf_key(memory_id: str) -> str:
    return name_key(last_segment(memory_id))
