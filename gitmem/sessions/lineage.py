"""The lineage graph: sessions, their calls, the memories touched, and the runs that check them.

session -negotiated|edited-> tool_call -negotiated|edited-> memory or test_case
tool_call -observed-> evidence -grounds-> test_case
script -verified|produces-> execution -observed-> evidence
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from gitmem.digests.results import PastSession
from gitmem.model.dates import iso, parse_date
from gitmem.sessions.activity import Activity
from gitmem.sessions.past_runs import run_recorded_by
from gitmem.sessions.results import (
    STAGES,
    Lineage,
    LineageEdge,
    LineageNode,
    LineageSummary,
    Metrics,
    Run,
)
from gitmem.sessions.traces import Trace, TraceStep

MOST_SESSIONS = 30
MOST_TOOL_NODES = 15
MOST_EVENTS = 400
MOST_MEMORIES_A_CALL = 10


def lineage_of(
    activity: Activity, about: Mapping[str, PastSession], older: Sequence[Trace], rates: Metrics
) -> Lineage:
    """Past each limit, the latest are kept. `older` sessions are only counted."""
    shown, runs = activity.traces, activity.runs
    calls = {trace.id: list(enumerate(trace.calls, start=1)) for trace in shown}
    events: list[tuple[float, tuple[int, TraceStep] | Run]] = [
        *((call[1].entry.time, call) for own in calls.values() for call in own[-MOST_TOOL_NODES:]),
        *((parse_date(run.time), run) for run in runs),
    ]
    kept = [event for _, event in sorted(events, key=lambda event: event[0])[-MOST_EVENTS:]]
    kept_runs = [event for event in kept if isinstance(event, Run)]
    kept_calls = [event for event in kept if not isinstance(event, Run)]
    builder = _LineageBuilder(activity, about, kept_runs, kept_calls)
    dropped_events = sum(len(trace.calls) for trace in (*shown, *older)) + len(runs) - len(kept)
    summary = LineageSummary(
        sessions=len(shown),
        live_sessions=sum(trace.live for trace in shown),
        events=len(kept),
        runs=len(kept_runs),
        truncated=bool(older or dropped_events or builder.dropped_memories),
        dropped_sessions=len(older),
        dropped_tool_nodes=sum(map(len, calls.values())) - len(kept_calls),
        dropped_events=dropped_events,
        dropped_memories=builder.dropped_memories,
        metrics=rates,
    )
    nodes = sorted(builder.nodes.values(), key=lambda node: STAGES.index(node.type))
    return Lineage(tuple(nodes), tuple(builder.edges), summary)


class _LineageBuilder:
    def __init__(
        self,
        activity: Activity,
        about: Mapping[str, PastSession],
        runs: list[Run],
        calls: list[tuple[int, TraceStep]],
    ) -> None:
        self._memories = activity.memories
        self.nodes: dict[str, LineageNode] = {}
        self.edges: list[LineageEdge] = []
        self.dropped_memories = 0
        self._cases = {(run.store, run.memory) for run in runs}
        self._runs = {run.id: run for run in runs}
        self._recorded_by: dict[str, str] = {}
        for trace in activity.traces:
            self._add_session(trace, about[trace.id])
        for number, step in calls:
            self._add_call(number, step)
        for run in runs:
            self._add_run(run)

    def _add_session(self, trace: Trace, about: PastSession) -> None:
        node = LineageNode(
            *(f"session:{trace.id}", "session", trace.id, about.time),
            session=trace.id,
            origin=next(iter(trace.origins), None),
            origins=trace.origins,
            actor=about.host if about.learned else trace.actor,
            live=trace.live,
            count=len(trace.calls),
            title=about.title or None,
        )
        self._add(node)

    def _add_call(self, number: int, step: TraceStep) -> None:
        entry, ids = step.entry, step.ids
        node = LineageNode(
            *(f"call:{entry.session}:{number}", "tool_call", entry.tool, iso(entry.time)),
            session=entry.session,
            origin=entry.origin or None,
            actor=entry.actor or None,
            count=len(ids),
            store=step.store,
        )
        call = self._add(node)
        run = self._runs.get(run_recorded_by(step.event) or "")
        if run:
            self._recorded_by[run.id] = call
        rel = "edited" if step.is_write else "negotiated"
        self._join(f"session:{entry.session}", rel, call, proven=bool(run and _proves(run)))
        for memory_id in ids[:MOST_MEMORIES_A_CALL]:
            self._join(call, rel, self._add_memory(step.store, memory_id))
        self.dropped_memories += len(ids[MOST_MEMORIES_A_CALL:])

    def _add_run(self, run: Run) -> None:
        """Add a run's nodes. A memory has one script node, labelled with its latest command."""
        case = self._add_memory(run.store, run.memory)
        script = "script:" + case.removeprefix("case:")
        self._add(
            LineageNode(script, "script", run.command, run.time, memory=run.memory, store=run.store)
        )
        outcome = "passed" if run.passed else f"failed, exit {run.exit_status}"
        execution = LineageNode(
            *(f"execution:{run.id}", "execution", outcome, run.time, run.session, run.memory),
            actor=run.actor,
            fragile=run.fragile,
            run=run,
            store=run.store,
        )
        evidence = replace(execution, id=f"evidence:{run.id}", type="evidence", label=run.command)
        proven = _proves(run)
        self._join(script, "verified" if run.passed else "produces", self._add(execution), proven)
        self._join(execution.id, "observed", self._add(evidence), proven)
        self._join(evidence.id, "grounds", case, proven)
        observer = self._recorded_by.get(run.id, f"session:{run.session}")
        if run.session and observer in self.nodes:
            self._join(observer, "observed", evidence.id, proven)

    def _add_memory(self, store: str | None, memory_id: str) -> str:
        name = f"personal:{memory_id}" if store else memory_id
        kind, node_id = (
            ("test_case", f"case:{name}") if (store, memory_id) in self._cases else ("memory", name)
        )
        if node_id not in self.nodes:
            label = self._memories[store, memory_id].title or memory_id
            self._add(LineageNode(node_id, kind, label, memory=memory_id, store=store))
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
