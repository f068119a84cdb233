"""Splits one session into turns, and sums up in sentences what its steps and runs did."""

from collections import Counter
from collections.abc import Sequence

from gitmem.digests.results import PastSession
from gitmem.errors import some_of
from gitmem.local_state import journal
from gitmem.model.dates import iso
from gitmem.model.printable import counted
from gitmem.sessions.activity import Activity
from gitmem.sessions.results import Call, Run, Session, Told, Turn
from gitmem.sessions.traces import Trace, TraceStep

_VERBS = {"add": "Added", "retire": "Retired", "rm": "Deleted", "mv": "Moved", "review": "Reviewed"}
_MOST_NAMED = 3


def session_of(activity: Activity, about: PastSession) -> Session:
    (trace,) = activity.traces
    # A prompt is journalled again by the personal store, if that has something to tell.
    stores = [step.store for step in trace.steps if step.entry.tool == journal.PROMPT]
    prompted_in = stores[0] if stores and all(stores) else None
    groups: list[list[TraceStep]] = []
    for step in trace.steps:
        is_prompt = step.entry.tool == journal.PROMPT and step.store == prompted_in
        if is_prompt or (not groups and (step.is_read or step.is_write)):
            groups.append([])
        if groups:
            groups[-1].append(step)
    first = 1 if groups and groups[0][0].entry.tool == journal.PROMPT else 0
    turns = [_turn(activity, n, steps) for n, steps in enumerate(groups, start=first)]
    calls = [call for turn in turns for call in turn.calls]
    return Session(
        id=trace.id,
        origin=next(iter(trace.origins), None),
        origins=trace.origins,
        actor=trace.actor,
        live=trace.live,
        started=iso(trace.steps[0].entry.time),
        last_active=iso(trace.steps[-1].entry.time),
        read=_ids([call for call in calls if call.kind == "read"]),
        wrote=_ids([call for call in calls if call.kind == "write"]),
        summary=" ".join(_sentences(trace, calls, activity.runs)),
        turns=tuple(turns),
        host=about.host or None,
        title=about.title or None,
        runs=tuple(activity.runs),
        undoable=any(step.stands for step in trace.steps),
    )


def _turn(activity: Activity, number: int, steps: list[TraceStep]) -> Turn:
    first = steps[0].entry
    calls = (_call(activity, step) for step in steps if step.is_read or step.is_write)
    return Turn(number, iso(first.time), (first.prompt or None) if number else None, tuple(calls))


def _call(activity: Activity, step: TraceStep) -> Call:
    entry, event = step.entry, step.event
    told = (
        (activity.memories[step.store, id_], depth, why) for id_, depth, why in entry.told or ()
    )
    return Call(
        time=iso(entry.time),
        tool=entry.tool,
        kind="write" if step.is_write else "read",
        origin=entry.origin or None,
        ids=step.ids,
        query=None if entry.tool == journal.PROMPT else entry.prompt or None,
        commit=event.commit if event else None,
        reason=(event.reason or None) if event else None,
        undone=step.undone,
        told=tuple(Told(one.id, depth, why, one.title, one.noise) for one, depth, why in told),
        store=step.store,
    )


def _ids(calls: list[Call]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(memory_id for call in calls for memory_id in call.ids))


def _sentences(trace: Trace, calls: list[Call], runs: Sequence[Run]) -> list[str]:
    done: dict[tuple[str, str], list[Call]] = {("Read", ""): []}
    for call in calls:
        if call.tool != "prove":
            verb = "Read" if call.kind == "read" else _VERBS.get(call.tool, "Changed")
            place = " in the personal store" if call.store else ""
            done.setdefault((verb, place), []).append(call)
    sentences = [
        f"{verb} {counted(len(ids), 'memory')}{place}: {some_of(ids, _MOST_NAMED)}."
        for (verb, place), some in done.items()
        if (ids := _ids(some))
    ]
    if runs:
        outcomes = Counter("passed" if run.passed else "failed" for run in runs)
        told = ", ".join(f"{count} {outcome}" for outcome, count in outcomes.items())
        sentences.append(f"Made {counted(len(runs), 'run')}: {told}.")
    if edits := sum(step.entry.tool == journal.CODE_EDIT for step in trace.steps):
        sentences.append(f"Edited code {counted(edits, 'time')}.")
    if not any(call.kind == "write" for call in calls):
        sentences.append("Saved nothing.")
    if undone := sum(call.undone for call in calls):
        sentences.append(f"Since undone: {counted(undone, 'write')}.")
    if not trace.last_entry:
        sentences.append("What it read is not in this clone's journal.")
    return sentences
