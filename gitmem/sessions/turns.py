"""Splits one session into turns, and sums up in sentences what its steps and runs did."""

from collections import Counter
from collections.abc import Sequence

from gitmem.errors import some_of
from gitmem.index.cache import View
from gitmem.local_state import journal
from gitmem.model.dates import iso
from gitmem.model.printable import counted
from gitmem.sessions.results import Call, Run, Session, Told, Turn
from gitmem.sessions.traces import Trace, TraceStep

_VERBS = {"add": "Added", "retire": "Retired", "rm": "Deleted", "mv": "Moved", "review": "Reviewed"}
_MOST_NAMED = 3


def session_of(view: View, trace: Trace, runs: Sequence[Run]) -> Session:
    undone = view.history.undone()
    groups: list[list[TraceStep]] = []
    for step in trace.steps:
        if step.entry.tool == journal.PROMPT or (not groups and (step.is_read or step.is_write)):
            groups.append([])
        if groups:
            groups[-1].append(step)
    first = 1 if groups and groups[0][0].entry.tool == journal.PROMPT else 0
    turns = [_turn(view, n, steps, undone) for n, steps in enumerate(groups, start=first)]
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
        summary=" ".join(_sentences(trace, calls, runs)),
        turns=tuple(turns),
    )


def _turn(view: View, number: int, steps: list[TraceStep], undone: set[str]) -> Turn:
    first = steps[0].entry
    calls = (_call(view, step, undone) for step in steps if step.is_read or step.is_write)
    return Turn(number, iso(first.time), (first.prompt or None) if number else None, tuple(calls))


def _call(view: View, step: TraceStep, undone: set[str]) -> Call:
    entry, event = step
    return Call(
        time=iso(entry.time),
        tool=entry.tool,
        kind="write" if step.is_write else "read",
        origin=entry.origin or None,
        ids=step.ids(view),
        query=None if entry.tool == journal.PROMPT else entry.prompt or None,
        commit=event.commit if event else None,
        reason=(event.reason or None) if event else None,
        undone=bool(event and event.names & undone),
        told=tuple(Told(*one) for one in entry.told or ()),
    )


def _ids(calls: list[Call]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(memory_id for call in calls for memory_id in call.ids))


def _sentences(trace: Trace, calls: list[Call], runs: Sequence[Run]) -> list[str]:
    done: dict[str, list[Call]] = {"Read": []}
    for call in calls:
        if call.tool != "prove":
            verb = "Read" if call.kind == "read" else _VERBS.get(call.tool, "Changed")
            done.setdefault(verb, []).append(call)
    sentences = [
        f"{verb} {counted(len(ids), 'memory')}: {some_of(ids, _MOST_NAMED)}."
        for verb, some in done.items()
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
