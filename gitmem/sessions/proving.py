"""Runs a command and records the run in a memory's header.

The write is drafted once before the run, so that whatever would refuse it does so before a long
command has been waited for, and a repeated op id runs nothing. No lock is held meanwhile.
"""

import os
import shlex
import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from gitmem.errors import Conflict, InvalidInput
from gitmem.index.cache import View
from gitmem.lineage import running, runs
from gitmem.lineage.code_state import code_state
from gitmem.lineage.results import Proof
from gitmem.lineage.runs import KEY, PROVER, Record, confirming_command, record_of
from gitmem.model import editing
from gitmem.model.dates import iso
from gitmem.model.document import Document
from gitmem.model.fields import content_digest
from gitmem.model.header import Value
from gitmem.projects import working_folder
from gitmem.reads.names import find
from gitmem.vcs.layout import Layout
from gitmem.writes import receipts
from gitmem.writes.draft import Draft
from gitmem.writes.result import Written

MOST_RUNS = 20
_LONGEST_COMMAND = 1000


class Trial:
    """One `prove`: `fill` drafts it, before `run` and again after."""

    def __init__(self, name: str, command: Sequence[str], confirm: bool, op_id: str | None) -> None:
        run_id = (receipts.digest(op_id) if op_id else os.urandom(8).hex())[:10]
        self._name, self._command, self._confirm = name, command, confirm
        self._record = Record(run_id, _spelt(command), "0", iso(time.time()))
        self._vouched_for = ""
        """The digest of the memory as it was before the run."""

    @property
    def is_due(self) -> bool:
        """False after a repeated op id, for which nothing is drafted."""
        return bool(self._vouched_for)

    def run(self, layout: Layout, on_output: Callable[[bytes], object] | None) -> None:
        folder = working_folder()
        before = code_state(layout, folder)
        status, output = running.run(self._command, folder, on_output)
        running.keep_output(runs.output_file(layout, self._record.run), output)
        after = code_state(layout, folder)
        self._record = self._record._replace(
            exit=str(status),
            at=iso(time.time()),
            commit=before.commit,
            dirty="true" if before.dirty else "",
            code=before.digest,
            left="" if after.digest == before.digest else after.digest,
        )

    def fill(self, draft: Draft, **_: object) -> None:
        row = draft.choose(self._name)
        record = self._record._replace(by=draft.intent.actor, session=draft.intent.session)
        passed = record.exit == "0"
        draft.subject = f"Record run {record.run} of {row.id}: {'passed' if passed else 'failed'}"
        with draft.editing(row.path) as memory:
            digest = content_digest(memory.fields.title, memory.document.body)
            self._name, self._vouched_for = row.id, self._vouched_for or digest
            document = _with_run(memory.document, record)
            if not passed:
                document = _unconfirmed(with_run := document, record.command)
                if document.text != with_run.text:
                    draft.notes.append("This command no longer confirms the memory.")
            elif self._confirm and digest != self._vouched_for:
                draft.notes.append("The memory changed during the run, so it was not confirmed.")
            elif self._confirm:
                entry: Value = {
                    "by": PROVER,
                    "at": record.at,
                    "digest": digest,
                    "command": record.command,
                }
                document = editing.add_item(
                    _unconfirmed(document, record.command), "verified", entry
                )
            draft.save(row.path, document)

    def proof(self, view: View, written: Written) -> Proof:
        row = find(view, written.id or self._name)
        contents = view.catalogue.contents(row.number)
        recorded = runs.runs_of(row.id, contents.fields, view.layout)
        run = next((run for run in recorded if run.id == self._record.run), None)
        if run is None:
            hint = f"`gitmem log {row.id}` shows what became of it."
            raise Conflict(f"{row.id} no longer holds run {self._record.run}", hint)
        confirmed = run.command in runs.confirming_commands(
            row.title, contents.body, contents.fields
        )
        if run.fragile:
            note = "Fragile: this command has both passed and failed on the same code."
            written = replace(written, notes=(*written.notes, note))
        return Proof(
            **vars(written), passed=run.passed, fragile=run.fragile, confirmed=confirmed, run=run
        )


def _spelt(command: Sequence[str]) -> str:
    if isinstance(command, str) or not command or any("\0" in word for word in command):
        hint = "Give the program and its arguments as a list. A stored command is never run."
        raise InvalidInput("there is no command to run", hint)
    if len(spelt := shlex.join(command)) > _LONGEST_COMMAND:
        message = f"the command is over {_LONGEST_COMMAND:,} characters"
        raise InvalidInput(message, "Put it into a script, and run that.")
    return spelt


def _with_run(document: Document, record: Record) -> Document:
    earlier = list(filter(None, map(record_of, editing.items_of(document, KEY))))
    # What a run leaves behind, such as a log or a cache, is no new code.
    if before := next((one for one in earlier if one.left and one.left == record.code), None):
        record = record._replace(code=before.code, left=record.left or record.code)
    oldest = earlier[: 1 - MOST_RUNS]
    document = editing.remove_items(document, KEY, lambda item: record_of(item) in oldest)
    return editing.add_item(document, KEY, record.as_item())


def _unconfirmed(document: Document, command: str) -> Document:
    return editing.remove_items(
        document, "verified", lambda item: confirming_command(item) == command
    )
