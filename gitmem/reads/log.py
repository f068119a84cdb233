"""The audit trail: who changed what, when and why."""

from collections.abc import Iterable
from dataclasses import dataclass

from gitmem.index.cache import View
from gitmem.index.filters import moment_of
from gitmem.index.history import Event
from gitmem.model.dates import iso
from gitmem.model.ids import fold
from gitmem.reads.names import find_id
from gitmem.reads.pages import Page, cut, page_of


@dataclass(frozen=True)
class LogEntry:
    """One operation. `commit` is None while its commit waits."""

    commit: str | None
    time: str
    actor: str
    action: str
    ids: tuple[str, ...]
    reason: str | None
    subject: str
    author: str
    origin: str | None
    session: str | None


def log(
    view: View,
    name: str | None,
    actor: str | None,
    since: str | None,
    session: str | None,
    limit: int,
    offset: int,
) -> Page[LogEntry]:
    history = view.history
    events: Iterable[Event] = history.events()
    if name is not None:
        events = [history.event_at(step.position) for step in history.steps(find_id(view, name))]
    earliest = moment_of(since, end=False) if since else None
    chosen = [
        event
        for event in events
        if (not actor or _is_actor(event.actor, actor))
        and (earliest is None or event.time >= earliest)
        and (not session or event.session == session)
    ]
    entries = [_entry(view, event) for event in cut(chosen, limit, offset)]
    return page_of(entries, len(chosen), offset)


def _entry(view: View, event: Event) -> LogEntry:
    return LogEntry(
        commit=event.commit,
        time=iso(event.time),
        actor=event.actor,
        action=event.action,
        ids=view.history.ids_changed(event),
        reason=event.reason or None,
        subject=event.subject,
        author=f"{event.author} <{event.email}>",
        origin=event.origin or None,
        session=event.session or None,
    )


def _is_actor(actor: str, wanted: str) -> bool:
    """`human:Ada` is also `Ada` and `human`; `codex/0.98` is also `codex`."""
    kind, _, name = actor.partition(":")
    return fold(wanted).rstrip(":") in map(fold, (actor, kind, name, actor.partition("/")[0]))
