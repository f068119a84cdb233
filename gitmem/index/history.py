"""Queries on the history tables, which list the commits, then operations not yet committed."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gitmem.index.filters import EVERYTHING, Selection

FIRST_WAITING = 1 << 40  # The position of the first waiting operation, after every commit.
_END = 1 << 60

REVIEWS = Selection("action = 'review'")
PROOFS = Selection("action = 'prove'")
DISPUTES = REVIEWS.narrowed("instr(subject, 'Dispute ' || first_id)")


class Event(NamedTuple):
    """A commit, or an operation that waits for one and so has no `commit` yet."""

    position: int
    commit: str | None
    time: int
    author: str
    email: str
    actor: str
    action: str
    origin: str
    session: str
    op: str
    payload: str
    undoes: str
    subject: str
    reason: str
    first_id: str | None

    @property
    def names(self) -> set[str]:
        """The commit id and op id. An undo may cite either, as there may be no commit yet."""
        return {name for name in (self.commit, self.op) if name}


class Step(NamedTuple):
    """What one event did to one file. `before` and `after` are blob ids."""

    position: int
    time: int
    id: str | None
    path: str
    before: str | None
    after: str | None
    former_path: str | None
    former_id: str | None


_STEPS = (
    "select position, time, changes.id, path, before, after, former_path, former_id"
    " from changes join commits using (position)"
)


def events_where(
    *, positions: list[int] | None, actors: list[str] | None, since: int | None, session: str | None
) -> Selection:
    """The events that meet every condition that is not None."""
    selection = EVERYTHING if session is None else in_session(session)
    for column, values in (("position", positions), ("actor", actors)):
        if values is not None:
            among = f"{column} in (select value from json_each(?))"
            selection = selection.narrowed(among, json.dumps(values))
    return selection if since is None else selection.narrowed("time >= ?", since)


def in_session(session: str | None = None) -> Selection:
    """The events of that session, or of any."""
    selection = Selection("session != ''")
    return selection if session is None else selection.narrowed("session = ?", session)


class History:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._run = database.execute

    def committed(self, path: str) -> str | None:
        """The blob that HEAD has for a file."""
        row = self._run("select blob from committed where path = ?", (path,)).fetchone()
        return row[0] if row else None

    def committed_files(self) -> dict[str, str]:
        return dict(self._run("select path, blob from committed"))

    def recorded(self, path: str) -> str | None:
        """The blob that a file has after HEAD and the waiting operations."""
        row = self._run(
            "select iif(path = ?1, after, null) from changes"
            " where position >= ?2 and ?1 in (path, former_path) order by position desc",
            (path, FIRST_WAITING),
        ).fetchone()
        return row[0] if row else self.committed(path)

    def events(
        self, selection: Selection = EVERYTHING, limit: int = 0, offset: int = 0
    ) -> Iterator[Event]:
        """The selected events, newest first."""
        query = f"select * from commits where {selection.condition} order by position desc"
        rows = self._run(f"{query} limit ? offset ?", (*selection.values, limit or -1, offset))
        return map(Event._make, rows)

    def count(self, selection: Selection) -> int:
        condition = "" if selection == EVERYTHING else f"where {selection.condition}"
        row = self._run(f"select count(*) from commits {condition}", selection.values).fetchone()
        return int(row[0])

    def actors(self) -> list[str]:
        return [actor for (actor,) in self._run("select distinct actor from commits")]

    def sessions(self) -> list[str]:
        rows = self._run("select distinct session from commits where session != ''")
        return [session for (session,) in rows]

    def undone(self) -> set[str]:
        """The commit and op ids of undone events, except where the undo was itself undone."""
        undone: set[str] = set()
        for event in self.events(Selection("undoes != ''")):
            if undone.isdisjoint(event.names):
                undone.update(event.undoes.split())
        return undone

    def event_at(self, position: int) -> Event:
        return Event(*self._run("select * from commits where position = ?", (position,)).fetchone())

    def event_of_commit(self, commit: str) -> Event | None:
        row = self._run("select * from commits where id = ?", (commit,)).fetchone()
        return Event(*row) if row else None

    def event_of_op(self, op: str) -> Event | None:
        row = self._run("select * from commits where op = ? and op != ''", (op,)).fetchone()
        return Event(*row) if row else None

    def waiting_count(self) -> int:
        return self.count(Selection("position >= ?", (FIRST_WAITING,)))

    def steps_at(self, position: int) -> list[Step]:
        return list(map(Step._make, self._run(f"{_STEPS} where position = ?", (position,))))

    def ids_changed(self, event: Event) -> tuple[str, ...]:
        """The ids of the memories that an event changed, with `event.first_id` first."""
        ids = (step.id for step in self.steps_at(event.position) if step.id)
        return tuple(sorted(ids, key=lambda memory_id: memory_id != event.first_id))

    def steps(self, memory_id: str) -> list[Step]:
        """Every change to a memory, newest first, followed back through its moves."""
        life: list[Step] = []
        name: str | None = memory_id
        before = _END
        while name is not None:
            rows = self._run(
                f"{_STEPS} where changes.id = ?1 and position < ?2 and position > (select"
                " coalesce(max(position), 0) from changes where former_id = ?1 and position < ?2)"
                " order by position desc",
                (name, before),
            )
            name = None
            for step in map(Step._make, rows):
                life.append(step)
                if step.former_id:
                    name, before = step.former_id, step.position
                    break
        return life

    def changed_with_subject(self, numbers: Iterable[int], ending: str) -> set[int]:
        """Those of these memories that an event whose subject ends like this has changed."""
        rows = self._run(
            "select number from memories where number in (select value from json_each(?))"
            " and exists (select 1 from changes join commits using (position)"
            " where changes.id = memories.id and substr(subject, ?) = ?)",
            (json.dumps(list(numbers)), -len(ending), ending),
        )
        return {number for (number,) in rows}

    def latest_name(self, memory_id: str, after: int = 0) -> str:
        """The id that a memory ends up with, following its moves later than position `after`."""
        move = "select id, position from changes where former_id = ? and position > ? order by 2"
        while row := self._run(move, (memory_id, after)).fetchone():
            memory_id, after = row
        return memory_id

    def ids_ever(self, leaf: str) -> list[str]:
        """Every id in history whose last segment has this key."""
        rows = self._run("select distinct id from changes where leaf = ?", (leaf,))
        return [memory_id for (memory_id,) in rows]

    def paths_without_memory(self) -> list[str]:
        """Files that history knows and the catalogue does not: deleted, moved or ignored."""
        rows = self._run(
            "select path from (select path from committed union select path from changes"
            " where after is null union select path from changes where position >= ?)"
            " where path not in (select path from memories)",
            (FIRST_WAITING,),
        )
        return [path for (path,) in rows]
