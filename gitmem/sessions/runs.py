"""Reads the runs recorded in a memory's header. A recorded command is never run again."""

import os
import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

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
    if not (re.fullmatch("[0-9a-f]{1,40}", record.run) and re.fullmatch(r"\d{1,10}", record.exit)):
        return None
    try:
        return record._replace(at=iso(parse_date(record.at)))
    except ValueError:
        return None


def runs_of(memory_id: str, fields: Mapping[str, Any], layout: Layout | None = None) -> list[Run]:
    """The runs in a memory's header, oldest first."""
    records = list(filter(None, map(record_of, as_list(keyed(fields).get(KEY, "")))))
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


def all_runs(view: View) -> list[Run]:
    """The runs of every memory, oldest first."""
    ids = view.catalogue.ids_of(view.catalogue.numbers(EVERYTHING.maybe_with_key(KEY)))
    runs = (
        run
        for number, memory_id in ids.items()
        for run in runs_of(memory_id, view.catalogue.contents(number).fields, view.layout)
    )
    # A memory that was copied has the runs of its original.
    return sorted({run.id: run for run in runs}.values(), key=lambda run: run.time)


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


def _kept_output(layout: Layout, run_id: str) -> str | None:
    path = output_file(layout, run_id)
    return path if os.path.isfile(path) else None
