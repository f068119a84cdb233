"""What each session did, in order: the journal and the commits' trailers, joined by op id."""

import time
from collections import defaultdict
from typing import NamedTuple

from gitmem.activity import journal
from gitmem.activity.journal import Entry
from gitmem.index.cache import View
from gitmem.index.history import Event, in_session

LIVE_SECONDS = 15 * 60
HOOK = "hook"


class Step(NamedTuple):
    """A write that was made in another clone has an `entry` made from its commit."""

    entry: Entry
    event: Event | None = None

    @property
    def is_write(self) -> bool:
        return self.entry.wrote is not None

    @property
    def is_read(self) -> bool:
        """A search that finds nothing counts; a hook that stays silent does not."""
        entry = self.entry
        return bool(entry.read) or (entry.read is not None and entry.origin != HOOK)

    def ids(self, view: View) -> tuple[str, ...]:
        """As the memories are named now."""
        history = view.history
        ids = history.ids_changed(self.event) if self.event else self.entry.wrote or self.entry.read
        position = self.event.position if self.event else 0
        now = (
            id_ if view.catalogue.get(id_) else history.latest_name(id_, position)
            for id_ in ids or ()
        )
        return tuple(dict.fromkeys(now))


class Trace(NamedTuple):
    id: str
    steps: list[Step]
    last_here: Entry | None
    """None if this clone's journal has nothing of it, so that its reads are not known."""

    @property
    def calls(self) -> list[Step]:
        return [step for step in self.steps if step.is_write or step.is_read]

    @property
    def origins(self) -> tuple[str, ...]:
        """The first is how the agent itself called; hooks run beside that."""
        origins = dict.fromkeys(step.entry.origin for step in self.steps if step.entry.origin)
        return tuple(sorted(origins, key=lambda origin: origin == HOOK))

    @property
    def actor(self) -> str | None:
        steps = sorted(self.steps, key=lambda step: not step.is_write)
        return next((step.entry.actor for step in steps if step.entry.actor), None)

    @property
    def live(self) -> bool:
        last = self.last_here
        return bool(last and last.tool != journal.END and time.time() - last.time < LIVE_SECONDS)


def traces(view: View) -> list[Trace]:
    """The latest to be active comes first."""
    events = list(view.history.events(in_session()))[::-1]
    by_op = {event.op: event for event in events if event.op}
    steps: dict[str, list[Step]] = defaultdict(list)
    last_here, journalled = {}, set()
    for entry in journal.entries(view.layout):
        if entry.session:
            steps[entry.session].append(Step(entry, by_op.get(entry.op)))
            last_here[entry.session] = entry
            journalled.add(entry.op)
    for event in events:
        if not event.op or event.op not in journalled:
            entry = Entry(
                event.time, event.session, event.origin, event.action, event.actor, wrote=[]
            )
            steps[event.session].append(Step(entry, event))
    found = [
        Trace(session, sorted(own, key=_order), last_here.get(session))
        for session, own in steps.items()
    ]
    return sorted(found, key=lambda trace: _order(trace.steps[-1]), reverse=True)


def _order(step: Step) -> tuple[float, int]:
    return step.entry.time, step.event.position if step.event else 0
