"""The one write path: lock, recover, draft, check, commit."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace

from gitmem.errors import GitmemError
from gitmem.files import names_in, remove_file
from gitmem.full_disk import noticing_a_full_disk
from gitmem.index.cache import Cache, View
from gitmem.model.written import Written
from gitmem.reads.similar import MOST_UNINDEXED
from gitmem.vcs import operations
from gitmem.vcs.layout import Layout
from gitmem.vcs.locks import exclusive
from gitmem.vcs.transaction import finish_interrupted, transaction
from gitmem.writes import receipts
from gitmem.writes.draft import Draft
from gitmem.writes.intent import Intent, intent_of
from gitmem.writes.planning import Plan, new_draft, plan_of


class Writer:
    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._layout = cache.layout
        self.root = cache.layout.root

    def write(
        self,
        action: str,
        fill: Callable[[Draft], None],
        intent: Intent,
        request: object,
        *,
        dry_run: bool = False,
    ) -> Written:
        """Carry out what `fill` drafts. A repeated op id must come with the same `request`."""
        payload = receipts.digest(action, request, intent.reason) if intent.op_id else ""

        def prepare(view: View) -> Plan | Written:
            if earlier := intent.op_id and receipts.earlier_result(view, intent.op_id, payload):
                return earlier
            draft = new_draft(view, intent)
            fill(draft)
            return plan_of(draft, action, payload)

        with self.locked():
            plan = self._cache.read(prepare, words=action in ("add", "learn"), lag=MOST_UNINDEXED)
            if isinstance(plan, Written):
                return plan
            if dry_run:
                return replace(plan.result, changed=False)
            result = self._carry_out(plan)
            if intent.op_id:
                receipts.save_receipt(self._layout, intent.op_id, payload, result)
            # The journal is of what sessions do as they run, and these writes are about past ones.
            is_past = intent.backdating or action == "learn"
            if intent.session and result.changed and not is_past:
                _note_in_journal(self._layout, plan, result)
            return result

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other writes out, after finishing one that was killed."""
        with noticing_a_full_disk(self.root), exclusive(self._layout.write_lock):
            self._finish_interrupted()
            yield

    @contextmanager
    def locked_for_read(self) -> Iterator[None]:
        """Keep writes out during a read, or go ahead without the lock if it cannot be taken."""
        with noticing_a_full_disk(self.root), ExitStack() as stack:
            # A read must work on a read-only or full disk. The next write then does the recovery.
            with suppress(GitmemError, OSError):
                stack.enter_context(exclusive(self._layout.write_lock))
                self._finish_interrupted()
            yield

    def _finish_interrupted(self) -> None:
        if names_in(self._layout.underway):
            finish_interrupted(self._layout)
            # Commit the recovered write now, as the next write may be a retry or be refused. If git
            # cannot, the commit stays queued.
            with suppress(GitmemError):
                self._carry_out(self._cache.read(_plan_waiting_commits))

    def _carry_out(self, plan: Plan) -> Written:
        layout, result = self._layout, plan.result
        for record, operation in plan.obsolete.items():
            operations.retire_record(layout, record, operation)
        waiting = plan.waiting if plan.commits else {}
        if not (waiting or plan.on_disk or plan.operation):
            return result
        for path, data in plan.to_keep.items():
            kept = operations.keep_text(layout, path, data)
            note = f"The uncommitted text of {path} was kept in {kept}."
            result = replace(result, notes=(*result.notes, note))
        commit = None
        with transaction(layout, plan.git, commits=plan.commits) as changes:
            for record, operation in waiting.items():
                commit = changes.record(operation) or commit
                remove_file(record)
            for operation in plan.on_disk:
                commit = changes.record(operation) or commit
            if plan.operation:
                commit = changes.apply(plan.operation)
        return replace(result, commit=commit if result.changed else None)


def _note_in_journal(layout: Layout, plan: Plan, result: Written) -> None:
    from gitmem.local_state import journal

    if own := plan.operation or next(reversed(plan.on_disk), None):
        message = own.message
        journal.record(
            layout,
            message.session,
            message.origin,
            message.action,
            actor=message.actor,
            wrote=result.ids,
            op=message.op,
        )


def _plan_waiting_commits(view: View) -> Plan:
    return plan_of(new_draft(view, intent_of({}, "recovery")), action="", payload="")
