"""Every run that was ever recorded. A header keeps only the latest, and goes with its memory."""

import re
from collections import defaultdict

from gitmem.index.cache import View
from gitmem.index.history import PROOFS, Event, Step
from gitmem.index.past import texts_of
from gitmem.model.parsing import parse
from gitmem.sessions.results import Run
from gitmem.sessions.runs import RecordedRun, as_runs, records_in, records_now


def run_recorded_by(event: Event | None) -> str | None:
    found = event and event.action == "prove" and re.search(r"run (\w+) of ", event.subject)
    return found[1] if found else None


def all_runs(view: View) -> list[Run]:
    """The runs in the headers, and those that only history still has, oldest first."""
    now = records_now(view)
    earlier = _dropped(view, {record.run for records in now.values() for record in records})
    runs = (
        run
        for memory_id in {**earlier, **now}
        for run in as_runs(
            memory_id, [*earlier.get(memory_id, ()), *now.get(memory_id, ())], view.layout
        )
    )
    # A memory that was copied has the runs of its original.
    return sorted({run.id: run for run in runs}.values(), key=lambda run: run.time)


def _dropped(view: View, kept: set[str]) -> dict[str, list[RecordedRun]]:
    """The other runs that a commit recorded, oldest first, by their memory's last id."""
    history = view.history
    wanted: dict[str, Step] = {
        run: step
        for event in reversed(list(history.events(PROOFS)))
        if (run := run_recorded_by(event)) and run not in kept
        for step in history.steps_at(event.position)
        if step.after
    }
    found: dict[str, RecordedRun] = {}
    unread = dict(wanted)
    while unread:
        # The latest version of each file holds many earlier runs too, which saves reading theirs.
        latest = {step.path: (run, step.after or "") for run, step in unread.items()}
        texts = texts_of(view, {path: blob for path, (_, blob) in latest.items()})
        for path, text in texts.items():
            found |= {one.run: one for one in records_in(parse(path, text).document.fields)}
        tried = {run for run, _ in latest.values()}
        unread = {run: step for run, step in unread.items() if not (run in found or run in tried)}
    dropped = defaultdict(list)
    for run, step in wanted.items():
        if run in found and step.id:
            dropped[history.latest_name(step.id, step.position)].append(found[run])
    return dropped
