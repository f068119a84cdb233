"""The audit trail: who changed what, when and why."""

from collections.abc import Collection
from dataclasses import dataclass

from gitmem.errors import AmbiguousName
from gitmem.index.cache import View
from gitmem.index.filters import moment_of
from gitmem.index.history import Event, events_where
from gitmem.model.dates import iso
from gitmem.model.ids import fold
from gitmem.reads.names import find_id
from gitmem.reads.pages import Page, check_bounds, page_of

_LONG_ID, _SHORTEST_START = 32, 6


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
    check_bounds(limit, offset)
    history = view.history
    steps = None if name is None else history.steps(find_id(view, name))
    selection = events_where(
        positions=None if steps is None else [step.position for step in steps],
        actors=[known for known in history.actors() if _is_actor(known, actor)] if actor else None,
        since=moment_of(since, end=False) if since else None,
        session=(session_named(session, history.sessions()) or session) if session else None,
    )
    entries = [_entry(view, event) for event in history.events(selection, limit, offset)]
    return page_of(entries, history.count(selection), offset)


def session_named(name: str, known: Collection[str]) -> str | None:
    """The session with this id. An id as long as a UUID can also be named by its start."""
    name = name.strip()
    if name in known:
        return name
    if len(name) < _SHORTEST_START:
        return None
    found = sorted(one for one in known if len(one) >= _LONG_ID and one.startswith(name))
    if len(found) > 1:
        raise AmbiguousName(name, found)
    return found[0] if found else None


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
    """`human:Ada` also matches `Ada` and `human`, and `codex/0.98` also matches `codex`."""
    kind, _, name = actor.partition(":")
    return fold(wanted).rstrip(":") in map(fold, (actor, kind, name, actor.partition("/")[0]))
