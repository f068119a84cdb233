"""The one write path: lock, recover, draft, check, commit."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace

from gitmem.errors import GitmemError
from gitmem.index.cache import Cache, View
from gitmem.reads.similar import MOST_UNINDEXED
from gitmem.vcs import operations
from gitmem.vcs.files import remove_file
from gitmem.vcs.layout import Layout, names_in
from gitmem.vcs.locks import exclusive
from gitmem.vcs.transaction import finish_interrupted, transaction
from gitmem.writes import receipts
from gitmem.writes.draft import Draft
from gitmem.writes.intent import Intent, intent_of
from gitmem.writes.planning import Plan, new_draft, plan_of
from gitmem.writes.result import Written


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
        """Carry out what `fill` drafts. `request` is what a repeated op id must ask again."""
        payload = receipts.digest(action, request, intent.reason) if intent.op_id else ""

        def prepare(view: View) -> Plan | Written:
            if earlier := intent.op_id and receipts.earlier_result(view, intent.op_id, payload):
                return earlier
            draft = new_draft(view, intent)
            fill(draft)
            return plan_of(draft, action, payload)

        with self.turn():
            plan = self._cache.read(prepare, words=action == "add", lag=MOST_UNINDEXED)
            if isinstance(plan, Written):
                return plan
            if dry_run:
                return replace(plan.result, changed=False)
            result = self._carry_out(plan)
            if intent.op_id:
                receipts.save_receipt(self._layout, intent.op_id, payload, result)
            if intent.session and result.changed and not intent.backdating:
                _note_in_journal(self._layout, plan, result)
            return result

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Keep other writes out, after finishing one that was killed."""
        with exclusive(self._layout.write_lock):
            self._finish_interrupted()
            yield

    @contextmanager
    def paused(self) -> Iterator[None]:
        """A turn for a read."""
        with ExitStack() as held:
            # A read must work on a read-only or full disk; the next write finishes then.
            with suppress(GitmemError, OSError):
                held.enter_context(exclusive(self._layout.write_lock))
                self._finish_interrupted()
            yield

    def _finish_interrupted(self) -> None:
        if names_in(self._layout.underway):
            finish_interrupted(self._layout)
            # Commit now: what follows may be a retry, or be refused. If git forbids it, it waits.
            with suppress(GitmemError):
                self._carry_out(self._cache.read(_only_what_waits))

    def _carry_out(self, plan: Plan) -> Written:
        layout, result = self._layout, plan.result
        for record, operation in plan.obsolete.items():
            operations.retire_record(layout, record, operation)
        waiting = plan.waiting if plan.commits else {}
        if not (waiting or plan.on_disk or plan.operation):
            return result
        for path, data in plan.to_keep.items():
            kept = operations.keep(layout, path, data)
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
    from gitmem.activity import journal

    if own := plan.operation or next(reversed(plan.on_disk), None):
        told = own.message
        journal.record(
            layout,
            told.session,
            told.origin,
            told.action,
            actor=told.actor,
            wrote=result.ids,
            op=told.op,
        )


def _only_what_waits(view: View) -> Plan:
    return plan_of(new_draft(view, intent_of({}, "recovery")), action="", payload="")
