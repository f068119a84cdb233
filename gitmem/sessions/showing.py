"""Answers `sessions`. An agent uses the personal store too, so its part of a session is added."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from gitmem.digests.results import PastSession
from gitmem.errors import NotFound
from gitmem.gateway import Gateway
from gitmem.index.cache import View
from gitmem.reads.log import session_named
from gitmem.sessions.activity import Activity, activity_of
from gitmem.sessions.lineage import MOST_SESSIONS, lineage_of
from gitmem.sessions.metrics import metrics
from gitmem.sessions.past import as_past, learned_sessions, with_digests, with_learned
from gitmem.sessions.past_runs import all_runs
from gitmem.sessions.results import Lineage, Metrics
from gitmem.sessions.traces import Trace, traces
from gitmem.sessions.turns import session_of
from gitmem.settings.config import load_local_settings


class _Own(NamedTuple):
    """What is needed of the store that was asked."""

    shown: Activity
    older: list[Trace]
    learned: dict[str, PastSession]
    metrics: Metrics
    hosts: tuple[str, ...]


def sessions(gateway: Gateway, name: str | None) -> Lineage:
    """The graph of the latest sessions, or of the named one with its turns."""
    own = gateway.read(lambda view: _own(view, name))
    shown = own.shown
    for personal in (one for one in gateway.with_personal() if one is not gateway):
        ids = {trace.id for trace in shown.traces}
        shown = shown.joined(personal.read(partial(_personal, ids, name)))
    if name is not None and not shown.traces:
        hint = (
            "`gitmem sessions` lists them, and `gitmem learn` adds those that the hosts have kept."
        )
        raise NotFound(f"no session is named '{name}'", hint, code="no-such-session")
    about = {one.id: as_past(one, own.learned.get(one.id)) for one in shown.traces}
    lineage = lineage_of(shown, about, own.older, own.metrics)
    keeps_prompts = load_local_settings(gateway.layout).get("journal_prompts") is True
    summary = replace(lineage.summary, hosts=own.hosts, keeps_prompts=keeps_prompts)
    if name is None:
        return replace(lineage, summary=summary)
    (past,) = about.values()
    session = session_of(shown, past)
    if past.learned:
        session = with_digests(gateway.layout, session, own.learned[session.id])
    return replace(lineage, summary=summary, session=session)


def _own(view: View, name: str | None) -> _Own:
    known, runs, learned = traces(view), all_runs(view), learned_sessions(view)
    rates = metrics(view, known, runs)
    known = with_learned(known, learned)
    hosts = tuple(sorted({as_past(one, learned.get(one.id)).host for one in known} - {""}))
    if name is not None:
        session = session_named(name, [trace.id for trace in known])
        known = [trace for trace in known if trace.id == session]
        runs = [run for run in runs if session and run.session == session]
    shown = activity_of(view, known[:MOST_SESSIONS], runs)
    return _Own(shown, known[MOST_SESSIONS:], learned, rates, hosts)


def _personal(ids: Collection[str], name: str | None, view: View) -> Activity:
    """The personal store's part of these sessions. With none, `name` may be one of its own."""
    known = traces(view)
    if not ids and name is not None:
        ids = {session_named(name, [trace.id for trace in known]) or ""}
    wanted = [trace for trace in known if trace.id in ids]
    runs = [run for run in all_runs(view) if run.session in ids] if wanted else []
    return activity_of(view, wanted, runs, view.layout.root)
