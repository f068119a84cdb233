"""The metrics of `gitmem sessions`, over all sessions and runs, not only those shown."""

from collections.abc import Sequence

from gitmem.index.cache import View
from gitmem.index.history import DISPUTES, REVIEWS
from gitmem.local_state import journal
from gitmem.sessions.results import Metrics, Run
from gitmem.sessions.runs import as_runs, records_now
from gitmem.sessions.traces import Trace


def metrics(view: View, traces: Sequence[Trace], runs: Sequence[Run]) -> Metrics:
    # Skip teammates' sessions: their reads are unknown, so they would always lower the reuse rate.
    seen_whole = (trace.calls for trace in traces if trace.last_entry)
    writers = [calls for calls in seen_whole if any(call.is_write for call in calls)]
    rejected = sum(not run.passed for run in runs) + view.history.count(DISPUTES)
    checks = list(journal.entries(view.layout, ""))
    standing = (as_runs(*pair, None) for pair in records_now(view).items())
    return Metrics(
        memory_reuse_rate=_rate(sum(calls[0].is_read for calls in writers), len(writers)),
        grounded_case_count=sum(any(run.passed for run in own) for own in standing),
        fragile_step_rate=_rate(sum(run.fragile for run in runs), len(runs)),
        critic_rejection_rate=_rate(rejected, len(runs) + view.history.count(REVIEWS)),
        dead_click_catch_rate=_rate(sum(e.dead for e in checks), sum(e.checked for e in checks)),
    )


def _rate(part: int, whole: int) -> float | None:
    return part / whole if whole else None
