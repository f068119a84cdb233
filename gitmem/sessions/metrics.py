"""The rates of the lineage graph. They count all that this clone knows, whatever the caps cut."""

from collections.abc import Sequence

from gitmem.activity import journal
from gitmem.index.cache import View
from gitmem.index.filters import Selection
from gitmem.lineage.results import Metrics, Run
from gitmem.lineage.traces import Trace

_REVIEWS = Selection("action = 'review'")
_DISPUTES = _REVIEWS.narrowed("instr(subject, 'Dispute ' || first_id)")


def metrics(view: View, traces: Sequence[Trace], runs: Sequence[Run]) -> Metrics:
    # Of a teammate's session only the writes are known, so it would always count against reuse.
    seen_whole = (trace.calls for trace in traces if trace.last_here)
    writers = [calls for calls in seen_whole if any(call.is_write for call in calls)]
    rejected = sum(not run.passed for run in runs) + view.history.count(_DISPUTES)
    checks = list(journal.entries(view.layout, ""))
    return Metrics(
        memory_reuse_rate=_rate(sum(calls[0].is_read for calls in writers), len(writers)),
        grounded_case_count=len({run.memory for run in runs if run.passed}),
        fragile_step_rate=_rate(sum(run.fragile for run in runs), len(runs)),
        critic_rejection_rate=_rate(rejected, len(runs) + view.history.count(_REVIEWS)),
        dead_click_catch_rate=_rate(sum(e.dead for e in checks), sum(e.checked for e in checks)),
    )


def _rate(part: int, whole: int) -> float | None:
    return part / whole if whole else None
