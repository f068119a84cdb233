"""What some sessions did in one store, and the joining of that with the personal store's."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from gitmem.index.cache import View
from gitmem.sessions.results import Run
from gitmem.sessions.traces import Trace, TraceStep
from gitmem.writes.undo import standing_operations


class Touched(NamedTuple):
    """A memory as it is now. `title` is None if it is gone."""

    id: str
    title: str | None = None
    noise: int = 0


class Activity(NamedTuple):
    """It holds all that is needed of the store, so that two stores are never read at once."""

    traces: list[Trace]
    runs: list[Run]
    memories: dict[tuple[str | None, str], Touched]
    """By a step's `store`, and an id in its `ids` or `told`."""

    def joined(self, personal: "Activity") -> "Activity":
        """With the other store's steps among those of the same session, in order of time."""
        traces = {trace.id: trace for trace in self.traces}
        for theirs in personal.traces:
            ours = traces.get(theirs.id, Trace(theirs.id, [], None))
            steps = sorted([*ours.steps, *theirs.steps], key=lambda step: step.entry.time)
            lasts = filter(None, (ours.last_entry, theirs.last_entry))
            last = max(lasts, key=lambda entry: entry.time, default=None)
            traces[theirs.id] = Trace(theirs.id, steps, last)
        runs = sorted([*self.runs, *personal.runs], key=lambda run: run.time)
        return Activity(list(traces.values()), runs, self.memories | personal.memories)


def activity_of(
    view: View, traces: Sequence[Trace], runs: Sequence[Run], store: str | None = None
) -> Activity:
    """`store` marks each step and run as that of a store other than the one that was asked."""
    traces = [_completed(view, trace, store) for trace in traces]
    steps = [step for trace in traces for step in trace.steps]
    ids = {run.memory for run in runs}
    ids.update(memory_id for step in steps for memory_id in step.ids)
    ids.update(told[0] for step in steps for told in step.entry.told or ())
    memories = {(store, id_): touched for id_, touched in _touched(view, ids).items()}
    return Activity(traces, [replace(run, store=store) for run in runs], memories)


def _completed(view: View, trace: Trace, store: str | None) -> Trace:
    undone, standing = view.history.undone(), set(standing_operations(view.history, trace.id))

    def completed(step: TraceStep) -> TraceStep:
        entry, event = step.entry, step.event
        ids = view.history.ids_changed(event) if event else entry.wrote or entry.read
        now = (_id_now(view, id_, event.position if event else 0) for id_ in ids or ())
        is_undone = bool(event and event.names & undone)
        return TraceStep(
            entry, event, tuple(dict.fromkeys(now)), is_undone, event in standing, store
        )

    return trace._replace(steps=list(map(completed, trace.steps)))


def _id_now(view: View, memory_id: str, position: int = 0) -> str:
    is_there = view.catalogue.get(memory_id)
    return memory_id if is_there else view.history.latest_name(memory_id, position)


def _touched(view: View, ids: Collection[str]) -> dict[str, Touched]:
    rows = {memory_id: view.catalogue.get(_id_now(view, memory_id)) for memory_id in ids}
    view.fading.prepare(filter(None, rows.values()))
    return {
        id_: Touched(row.id, row.title, view.fading.use(row).irrelevant) if row else Touched(id_)
        for id_, row in rows.items()
    }
