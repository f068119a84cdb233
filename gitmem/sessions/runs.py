"""Reads the runs recorded in a memory's header. A recorded command is never run again."""

import os
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from gitmem.errors import NotFound
from gitmem.files import read_bytes
from gitmem.index.cache import View
from gitmem.index.filters import EVERYTHING
from gitmem.model.dates import iso, parse_date
from gitmem.model.fields import as_list, content_digest, keyed
from gitmem.model.header import Value
from gitmem.sessions.results import Run
from gitmem.vcs.layout import Layout

KEY = "evidence"
PROVER = "process:prove"
"""The actor of every confirmation by a run, so that a pass never counts as a person's review."""

_RUN_ID = "[0-9a-f]{1,40}"
# Colours and cursor moves, and the text that a progress bar wrote over.
_FOR_A_TERMINAL = r"\x1b\[[0-?]*[ -/]*[@-~]|^[^\n]*\r(?=[^\r\n])|\r"


class RecordedRun(NamedTuple):
    """One item of `evidence`. The fields are its keys."""

    run: str
    command: str
    exit: str
    at: str
    by: str = ""
    session: str = ""
    commit: str = ""
    dirty: str = ""
    code: str = ""
    """A digest of the project's files before the run."""
    left: str = ""
    """The same after the run, if the run changed them."""

    def as_item(self) -> Value:
        return {key: value for key, value in self._asdict().items() if value}


def record_of(item: Value) -> RecordedRun | None:
    """Read an item of `evidence` as a run, or return None if people put something else there."""
    values = keyed(item)
    record = RecordedRun._make(str(values.get(key, "")).strip() for key in RecordedRun._fields)
    if not (re.fullmatch(_RUN_ID, record.run) and re.fullmatch(r"\d{1,10}", record.exit)):
        return None
    try:
        return record._replace(at=iso(parse_date(record.at)))
    except ValueError:
        return None


def records_in(fields: Mapping[str, Any]) -> list[RecordedRun]:
    return list(filter(None, map(record_of, as_list(keyed(fields).get(KEY, "")))))


def runs_of(memory_id: str, fields: Mapping[str, Any], layout: Layout | None = None) -> list[Run]:
    """The runs in a memory's header, oldest first."""
    return as_runs(memory_id, records_in(fields), layout)


def as_runs(memory_id: str, records: Sequence[RecordedRun], layout: Layout | None) -> list[Run]:
    outcomes = defaultdict(set)
    for record in records:
        outcomes[record.command, record.code].add(int(record.exit) == 0)
    return [
        Run(
            id=record.run,
            memory=memory_id,
            command=record.command,
            exit_status=int(record.exit),
            passed=int(record.exit) == 0,
            fragile=len(outcomes[record.command, record.code]) > 1,
            commit=record.commit or None,
            dirty=record.dirty == "true",
            time=record.at,
            actor=record.by,
            session=record.session or None,
            output=_kept_output(layout, record.run) if layout else None,
        )
        for record in records
    ]


def records_now(view: View) -> dict[str, list[RecordedRun]]:
    """The runs in the headers as they are, by memory."""
    headers = view.catalogue.headers(EVERYTHING.maybe_with_key(KEY))
    return {memory_id: records_in(fields) for memory_id, fields in headers.items()}


def confirming_command(item: Value) -> str | None:
    """The command in an item of `verified`, or None unless a run made that item."""
    values = keyed(item)
    return str(values.get("command", "")) if values.get("by") == PROVER else None


def confirming_commands(title: str, body: str, fields: Mapping[str, Any]) -> list[str]:
    """The commands whose runs confirmed the memory's current title and body."""
    digest = content_digest(title, body)
    items = as_list(keyed(fields).get("verified", ""))
    valid = (item for item in items if keyed(item).get("digest") == digest)
    return list(filter(None, map(confirming_command, valid)))


def output_file(layout: Layout, run_id: str) -> str:
    return os.path.join(layout.local, "runs", f"{run_id}.log")


def output_of(layouts: Sequence[Layout], run_id: str) -> str:
    for layout in layouts if re.fullmatch(_RUN_ID, run_id) else ():
        if (data := read_bytes(output_file(layout, run_id))) is not None:
            return re.sub(_FOR_A_TERMINAL, "", data.decode(errors="replace"), flags=re.MULTILINE)
    hint = "Only the clone that made a run has its output, and only for its latest runs."
    raise NotFound(f"the output of run '{run_id}' is not here", hint, code="no-output")


def _kept_output(layout: Layout, run_id: str) -> str | None:
    path = output_file(layout, run_id)
    return path if os.path.isfile(path) else None
