"""What each session did, in order: the journal and the commits' trailers, joined by op id."""

import time
from collections import defaultdict
from typing import NamedTuple

from gitmem.index.cache import View
from gitmem.index.history import Event, in_session
from gitmem.local_state import journal
from gitmem.local_state.journal import JournalEntry

LIVE_SECONDS = 15 * 60
HOOK = "hook"


class TraceStep(NamedTuple):
    """A journal entry with its commit, if any. For another clone's commit, the entry is made up."""

    entry: JournalEntry
    event: Event | None = None
    ids: tuple[str, ...] = ()
    """The memories that it read or wrote, by their present ids. `activity_of` sets these four."""
    undone: bool = False
    stands: bool = False
    """Whether undoing the session would revert it."""
    store: str | None = None

    @property
    def is_write(self) -> bool:
        return self.entry.wrote is not None

    @property
    def is_read(self) -> bool:
        """Whether this is a read. A search that finds nothing is one; a silent hook is not."""
        entry = self.entry
        return bool(entry.read) or (entry.read is not None and entry.origin != HOOK)


class Trace(NamedTuple):
    id: str
    steps: list[TraceStep]
    last_entry: JournalEntry | None
    """The session's last entry in this clone's journal. If None, its reads are not known."""

    @property
    def calls(self) -> list[TraceStep]:
        return [step for step in self.steps if step.is_write or step.is_read]

    @property
    def origins(self) -> tuple[str, ...]:
        """The front ends that the session used. Hooks come last, as the agent did not call them."""
        origins = dict.fromkeys(step.entry.origin for step in self.steps if step.entry.origin)
        return tuple(sorted(origins, key=lambda origin: origin == HOOK))

    @property
    def actor(self) -> str | None:
        steps = sorted(self.steps, key=lambda step: not step.is_write)
        return next((step.entry.actor for step in steps if step.entry.actor), None)

    @property
    def live(self) -> bool:
        last = self.last_entry
        return bool(last and last.tool != journal.END and time.time() - last.time < LIVE_SECONDS)


def traces(view: View) -> list[Trace]:
    """Each session's steps, with the most recently active session first."""
    events = list(view.history.events(in_session()))[::-1]
    by_op = {event.op: event for event in events if event.op}
    steps: dict[str, list[TraceStep]] = defaultdict(list)
    last_entry, journalled = {}, set()
    for entry in journal.entries(view.layout):
        if entry.session:
            steps[entry.session].append(TraceStep(entry, by_op.get(entry.op)))
            last_entry[entry.session] = entry
            journalled.add(entry.op)
    for event in events:
        if not event.op or event.op not in journalled:
            entry = JournalEntry(
                event.time, event.session, event.origin, event.action, event.actor, wrote=[]
            )
            steps[event.session].append(TraceStep(entry, event))
    found = [
        Trace(session, sorted(own, key=_order), last_entry.get(session))
        for session, own in steps.items()
    ]
    return sorted(found, key=lambda trace: _order(trace.steps[-1]), reverse=True)


def _order(step: TraceStep) -> tuple[float, int]:
    return step.entry.time, step.event.position if step.event else 0
