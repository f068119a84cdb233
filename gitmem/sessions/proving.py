"""Runs a command and records the run in a memory's header.

The write is first tried as a dry run, so that it fails before a long command rather than after,
and a repeated op id runs nothing. No lock is held while the command runs.
"""

import os
import shlex
import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from gitmem.errors import Conflict, InvalidInput
from gitmem.index.cache import View
from gitmem.model import editing
from gitmem.model.dates import iso
from gitmem.model.document import Document
from gitmem.model.fields import content_digest
from gitmem.model.header import Value
from gitmem.model.written import Written
from gitmem.reads.names import find
from gitmem.sessions import run_command, runs
from gitmem.sessions.code_state import code_state
from gitmem.sessions.results import Proof
from gitmem.sessions.runs import KEY, PROVER, RecordedRun, confirming_command, record_of
from gitmem.settings.projects import working_folder
from gitmem.vcs.layout import Layout
from gitmem.writes import receipts
from gitmem.writes.draft import Draft

MOST_RUNS = 20
_LONGEST_COMMAND = 1000


class ProofAttempt:
    """One call of `prove`. `fill` drafts its write, once before `run` and again after."""

    def __init__(self, name: str, command: Sequence[str], confirm: bool, op_id: str | None) -> None:
        run_id = (receipts.digest(op_id) if op_id else os.urandom(8).hex())[:10]
        self._name, self._command, self._confirm = name, command, confirm
        self._record = RecordedRun(run_id, _command_line(command), "0", iso(time.time()))
        self._digest_before = ""

    @property
    def is_due(self) -> bool:
        """Whether to run the command. False for a repeated op id, for which `fill` is skipped."""
        return bool(self._digest_before)

    def run(self, layout: Layout, on_output: Callable[[bytes], object] | None) -> None:
        folder = working_folder()
        before = code_state(layout, folder)
        status, output = run_command.run(self._command, folder, on_output)
        run_command.keep_output(runs.output_file(layout, self._record.run), output)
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
            self._name, self._digest_before = row.id, self._digest_before or digest
            document = _with_run(memory.document, record)
            if not passed:
                with_run, document = document, _without_confirmation(document, record.command)
                if document.text != with_run.text:
                    draft.notes.append("This command no longer confirms the memory.")
            elif self._confirm and digest != self._digest_before:
                draft.notes.append("The memory changed during the run, so it was not confirmed.")
            elif self._confirm:
                entry: Value = {
                    "by": PROVER,
                    "at": record.at,
                    "digest": digest,
                    "command": record.command,
                }
                document = _without_confirmation(document, record.command)
                document = editing.add_item(document, "verified", entry)
            draft.save(row.path, document)

    def proof(self, view: View, written: Written) -> Proof:
        row = find(view, written.id or self._name)
        contents = view.catalogue.contents(row.number)
        recorded = runs.runs_of(row.id, contents.fields, view.layout)
        run = next((run for run in recorded if run.id == self._record.run), None)
        if run is None:
            hint = f"`gitmem log {row.id}` shows what became of it."
            raise Conflict(f"{row.id} no longer holds run {self._record.run}", hint)
        confirming = runs.confirming_commands(row.title, contents.body, contents.fields)
        confirmed = run.command in confirming
        if run.fragile:
            note = "Fragile: this command has both passed and failed on the same code."
            written = replace(written, notes=(*written.notes, note))
        return Proof(
            **vars(written), passed=run.passed, fragile=run.fragile, confirmed=confirmed, run=run
        )


def _command_line(command: Sequence[str]) -> str:
    if isinstance(command, str) or not command or any("\0" in word for word in command):
        hint = "Give the program and its arguments as a list. A stored command is never run."
        raise InvalidInput("there is no command to run", hint)
    if len(line := shlex.join(command)) > _LONGEST_COMMAND:
        message = f"the command is over {_LONGEST_COMMAND:,} characters"
        raise InvalidInput(message, "Put it into a script, and run that.")
    return line


def _with_run(document: Document, record: RecordedRun) -> Document:
    earlier = list(filter(None, map(record_of, editing.items_of(document, KEY))))
    # Files that an earlier run left, such as logs or caches, do not count as a change of code.
    if before := next((one for one in earlier if one.left and one.left == record.code), None):
        record = record._replace(code=before.code, left=record.left or record.code)
    oldest = earlier[: 1 - MOST_RUNS]
    document = editing.remove_items(document, KEY, lambda item: record_of(item) in oldest)
    return editing.add_item(document, KEY, record.as_item())


def _without_confirmation(document: Document, command: str) -> Document:
    return editing.remove_items(
        document, "verified", lambda item: confirming_command(item) == command
    )
