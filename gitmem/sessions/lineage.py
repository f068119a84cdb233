"""The lineage graph: sessions, their calls, the memories touched, and the runs that check them.

session -negotiated|edited-> tool_call -negotiated|edited-> memory or test_case
tool_call -observed-> evidence -grounds-> test_case
script -verified|produces-> execution -observed-> evidence
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from gitmem.errors import NotFound
from gitmem.index.cache import View
from gitmem.model.dates import iso, parse_date
from gitmem.reads.log import session_named
from gitmem.sessions.metrics import metrics
from gitmem.sessions.past import as_past, learned_sessions, with_digests, with_learned
from gitmem.sessions.results import STAGES, Lineage, LineageEdge, LineageNode, LineageSummary, Run
from gitmem.sessions.runs import all_runs
from gitmem.sessions.traces import Trace, TraceStep, traces
from gitmem.sessions.turns import session_of

MOST_SESSIONS = 30
MOST_TOOL_NODES = 15
MOST_EVENTS = 400
MOST_MEMORIES_A_CALL = 10


def sessions(view: View, name: str | None) -> Lineage:
    """The graph of all sessions, or of the named one. Past each limit, the latest are kept."""
    known, runs = traces(view), all_runs(view)
    rates = metrics(view, known, runs)
    learned = learned_sessions(view)
    known = with_learned(known, learned)
    if name is not None:
        known = [_named(name, known)]
        runs = [run for run in runs if run.session == known[0].id]
    shown = known[:MOST_SESSIONS]
    calls = {trace.id: list(enumerate(trace.calls, start=1)) for trace in shown}
    events: list[tuple[float, tuple[int, TraceStep] | Run]] = [
        *((call[1].entry.time, call) for own in calls.values() for call in own[-MOST_TOOL_NODES:]),
        *((parse_date(run.time), run) for run in runs),
    ]
    kept = [event for _, event in sorted(events, key=lambda event: event[0])[-MOST_EVENTS:]]
    kept_runs = [event for event in kept if isinstance(event, Run)]
    kept_calls = [event for event in kept if not isinstance(event, Run)]
    builder = _LineageBuilder(view, shown, kept_runs, kept_calls)
    dropped_events = sum(len(trace.calls) for trace in known) + len(runs) - len(kept)
    summary = LineageSummary(
        sessions=len(shown),
        live_sessions=sum(trace.live for trace in shown),
        events=len(kept),
        runs=len(kept_runs),
        truncated=bool(len(known) > len(shown) or dropped_events or builder.dropped_memories),
        dropped_sessions=len(known) - len(shown),
        dropped_tool_nodes=sum(map(len, calls.values())) - len(kept_calls),
        dropped_events=dropped_events,
        dropped_memories=builder.dropped_memories,
        metrics=rates,
    )
    for about in (as_past(trace, learned[trace.id]) for trace in shown if trace.id in learned):
        node = builder.nodes[f"session:{about.session}"]
        builder.nodes[node.id] = replace(node, title=about.title, time=about.time, actor=about.host)
    nodes = sorted(builder.nodes.values(), key=lambda node: STAGES.index(node.type))
    session = None if name is None else session_of(view, known[0], runs)
    if session and session.id in learned:
        session = with_digests(view, session, learned[session.id])
    return Lineage(tuple(nodes), tuple(builder.edges), summary, session)


def _named(name: str, known: Sequence[Trace]) -> Trace:
    by_id = {trace.id: trace for trace in known}
    if session := session_named(name, by_id):
        return by_id[session]
    hint = "`gitmem sessions` lists them, and `gitmem learn` adds those that the hosts have kept."
    raise NotFound(f"no session is named '{name}'", hint, code="no-such-session")


class _LineageBuilder:
    def __init__(
        self, view: View, shown: list[Trace], runs: list[Run], calls: list[tuple[int, TraceStep]]
    ) -> None:
        self._view = view
        self.nodes: dict[str, LineageNode] = {}
        self.edges: list[LineageEdge] = []
        self.dropped_memories = 0
        self._cases = {run.memory for run in runs}
        self._runs = {run.id: run for run in runs}
        self._recorded_by: dict[str, str] = {}
        for trace in shown:
            self._add_session(trace)
        for number, step in calls:
            self._add_call(number, step)
        for run in runs:
            self._add_run(run)

    def _add_session(self, trace: Trace) -> None:
        node = LineageNode(
            *(f"session:{trace.id}", "session", trace.id, iso(trace.steps[-1].entry.time)),
            session=trace.id,
            origin=next(iter(trace.origins), None),
            origins=trace.origins,
            actor=trace.actor,
            live=trace.live,
            count=len(trace.calls),
        )
        self._add(node)

    def _add_call(self, number: int, step: TraceStep) -> None:
        entry, ids = step.entry, step.ids(self._view)
        node = LineageNode(
            *(f"call:{entry.session}:{number}", "tool_call", entry.tool, iso(entry.time)),
            session=entry.session,
            origin=entry.origin or None,
            actor=entry.actor or None,
            count=len(ids),
        )
        call = self._add(node)
        run = self._run_recorded_in(step)
        if run:
            self._recorded_by[run.id] = call
        rel = "edited" if step.is_write else "negotiated"
        self._join(f"session:{entry.session}", rel, call, proven=bool(run and _proves(run)))
        for memory_id in ids[:MOST_MEMORIES_A_CALL]:
            self._join(call, rel, self._add_memory(memory_id))
        self.dropped_memories += len(ids[MOST_MEMORIES_A_CALL:])

    def _run_recorded_in(self, step: TraceStep) -> Run | None:
        event = step.event
        found = event and event.action == "prove" and re.search(r"run (\w+) of ", event.subject)
        return self._runs.get(found[1]) if found else None

    def _add_run(self, run: Run) -> None:
        """Add a run's nodes. A memory has one script node, labelled with its latest command."""
        case, script = self._add_memory(run.memory), f"script:{run.memory}"
        self._add(LineageNode(script, "script", run.command, run.time, memory=run.memory))
        outcome = "passed" if run.passed else f"failed, exit {run.exit_status}"
        execution = LineageNode(
            *(f"execution:{run.id}", "execution", outcome, run.time, run.session, run.memory),
            actor=run.actor,
            fragile=run.fragile,
            run=run,
        )
        evidence = replace(execution, id=f"evidence:{run.id}", type="evidence", label=run.command)
        proven = _proves(run)
        self._join(script, "verified" if run.passed else "produces", self._add(execution), proven)
        self._join(execution.id, "observed", self._add(evidence), proven)
        self._join(evidence.id, "grounds", case, proven)
        observer = self._recorded_by.get(run.id, f"session:{run.session}")
        if run.session and observer in self.nodes:
            self._join(observer, "observed", evidence.id, proven)

    def _add_memory(self, memory_id: str) -> str:
        is_case = memory_id in self._cases
        node_id = f"case:{memory_id}" if is_case else memory_id
        if node_id not in self.nodes:
            row = self._view.catalogue.get(memory_id)
            kind, label = "test_case" if is_case else "memory", row.title if row else memory_id
            self._add(LineageNode(node_id, kind, label, memory=memory_id))
        return node_id

    def _add(self, node: LineageNode) -> str:
        earlier = self.nodes.get(node.id)
        self.nodes[node.id] = replace(node, proven=earlier.proven) if earlier else node
        return node.id

    def _join(self, source: str, rel: str, target: str, proven: bool = False) -> None:
        self.edges.append(LineageEdge(source, target, rel, proven))
        if proven:
            for end in (source, target):
                self.nodes[end] = replace(self.nodes[end], proven=True)


def _proves(run: Run) -> bool:
    return run.passed and not run.fragile
