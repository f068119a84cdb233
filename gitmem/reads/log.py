"""The audit trail: who changed what, when and why."""

import json
from collections.abc import Collection
from dataclasses import dataclass

from gitmem.errors import AmbiguousName
from gitmem.index.cache import View
from gitmem.index.filters import EVERYTHING, moment_of
from gitmem.index.history import Event, in_session
from gitmem.model.dates import iso
from gitmem.model.ids import fold
from gitmem.reads.names import find_id
from gitmem.reads.pages import Page, check_bounds, page_of

_AMONG = "in (select value from json_each(?))"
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
    history, selection = view.history, EVERYTHING
    if name is not None:
        positions = [step.position for step in history.steps(find_id(view, name))]
        selection = selection.narrowed(f"position {_AMONG}", json.dumps(positions))
    if actor:
        actors = [known for known in history.actors() if _is_actor(known, actor)]
        selection = selection.narrowed(f"actor {_AMONG}", json.dumps(actors))
    if since:
        selection = selection.narrowed("time >= ?", moment_of(since, end=False))
    if session:
        wanted = in_session(session_named(session, history.sessions()) or session)
        selection = selection.narrowed(wanted.condition, *wanted.values)
    entries = [_entry(view, event) for event in history.events(selection, limit, offset)]
    return page_of(entries, history.count(selection), offset)


def session_named(name: str, known: Collection[str]) -> str | None:
    """The session with that id. An id as long as a UUID also goes by its start."""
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
    """`human:Ada` is also `Ada` and `human`; `codex/0.98` is also `codex`."""
    kind, _, name = actor.partition(":")
    return fold(wanted).rstrip(":") in map(fold, (actor, kind, name, actor.partition("/")[0]))
