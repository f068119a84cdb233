"""Joins the digests of past sessions to the journal's: one id is one session."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from gitmem.digests import queries
from gitmem.digests.database import has_digests, opened
from gitmem.digests.keeping import title_of
from gitmem.digests.results import Digest, PastSession
from gitmem.index.cache import View
from gitmem.local_state import journal
from gitmem.model.dates import iso, parse_date
from gitmem.model.printable import counted
from gitmem.reads.pages import Page, paged
from gitmem.sessions.results import Call, Session, Turn
from gitmem.sessions.traces import Trace, TraceStep, traces
from gitmem.vcs.layout import Layout

# A prompt's hook fires about when the host writes the prompt down, on either side of it.
_CLOCK_SLACK_SECONDS = 2


def past_sessions(
    view: View,
    query: str,
    host: str | None,
    since: float,
    until: float | None,
    limit: int,
    offset: int,
) -> Page[PastSession]:
    """The sessions that match, the best first; or with no query, all, the latest first."""
    from gitmem.digests.searching import SessionSearch

    with opened(view.layout) as database:
        learned, search = queries.all_sessions(database), SessionSearch(database, query)
        known = {one.id: as_past(one, learned.get(one.id)) for one in traces(view)}
        everything = sorted((learned | known).values(), key=lambda one: one.time, reverse=True)
        if typed := query.strip().casefold():
            by_id = [one for one in everything if len(typed) > 3 and one.session.startswith(typed)]
            by_title = [one for one in everything if typed in one.title.casefold()]
            unlearned = [one for one in by_title if not one.learned]
            by_host = [one for one in everything if one.host.casefold().startswith(typed)]
            everything = list(
                {
                    one.session: one for one in (*by_id, *search.ranked(), *unlearned, *by_host)
                }.values()
            )
        wanted = [one for one in everything if host in (None, one.host) and one.time >= iso(since)]
        wanted = [one for one in wanted if until is None or one.time <= iso(until)]
        page = paged(wanted, limit, offset)
        return replace(page, results=tuple(map(search.with_snippet, page.results)))


def learned_sessions(view: View) -> dict[str, PastSession]:
    if not has_digests(view.layout):
        return {}
    with opened(view.layout) as database:
        return queries.all_sessions(database)


def with_learned(known: Sequence[Trace], learned: Mapping[str, PastSession]) -> list[Trace]:
    """These traces, and one with no calls for each other learned session. The latest first."""
    traced = {trace.id for trace in known}
    entries = (
        journal.JournalEntry(float(parse_date(one.time)), one.session, actor=one.host)
        for one in learned.values()
        if one.session not in traced
    )
    everything = [*known, *(Trace(entry.session, [TraceStep(entry)], None) for entry in entries)]
    return sorted(everything, key=lambda one: as_past(one, learned.get(one.id)).time, reverse=True)


def with_digests(layout: Layout, session: Session, about: PastSession) -> Session:
    """The session with what was said in each turn. A later turn that has no digest yet stays."""
    with opened(layout) as database:
        digests = queries.turns_of(database, session.id)
    calls: dict[int, list[Call]] = defaultdict(list)
    prompted = [turn for turn in session.turns if turn.number]
    unread: list[Turn] = []
    for place, turn in enumerate(prompted):
        time = parse_date(turn.time)
        if len(prompted) == len(digests):
            calls[place] += turn.calls
        elif time > digests[-1].ended + _CLOCK_SLACK_SECONDS:
            unread.append(replace(turn, number=len(digests) + len(unread) + 1))
        else:
            calls[_nearest(digests, time)] += turn.calls
    turns = [
        Turn(
            n + 1, iso(one.started), one.asked, tuple(calls[n]), one.answer, one.files, one.failures
        )
        for n, one in enumerate(digests)
    ]
    files = len({file for one in digests for file in one.files})
    summary = f"{counted(len(digests), 'turn')}, which edited {counted(files, 'file')}."
    is_traced = bool(session.turns)
    return replace(
        session,
        started=min(session.started, turns[0].time),
        last_active=max(session.last_active, about.time) if prompted else about.time,
        summary=f"{summary} {session.summary}" if is_traced else summary,
        turns=(*(turn for turn in session.turns if not turn.number), *turns, *unread),
        host=about.host,
        title=about.title,
    )


def _nearest(digests: Sequence[Digest], time: float) -> int:
    return min(range(len(digests)), key=lambda place: abs(digests[place].started - time))


def as_past(trace: Trace, learned: PastSession | None) -> PastSession:
    """A commit's time says when a session was learned from, and the journal's when it ran."""
    if learned:
        journalled = iso(trace.last_entry.time) if trace.last_entry else ""
        return replace(learned, time=max(learned.time, journalled), live=trace.live)
    entries = [step.entry for step in trace.steps]
    prompts = (one.prompt for one in entries if one.tool == journal.PROMPT and one.prompt)
    host = (trace.actor or "").partition("/")[0]
    title = title_of(next(prompts, ""))
    return PastSession(trace.id, iso(entries[-1].time), host, title, learned=False, live=trace.live)
