"""Runs as a memory's header records them. They are only ever read and shown, never run again."""

import os
import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

from gitmem.index.cache import View
from gitmem.index.filters import Selection
from gitmem.lineage.results import Run
from gitmem.model.dates import iso, parse_date
from gitmem.model.fields import as_list, content_digest, keyed
from gitmem.model.header import Value
from gitmem.vcs.layout import Layout

KEY = "evidence"
PROVER = "process:prove"
"""Signs a confirmation whoever ran the command, so that a pass never counts as a person's."""

_MAY_HAVE_RUNS = Selection(
    "number in (select number from contents where details like ?)", (f'%"{KEY}"%',)
)


class Record(NamedTuple):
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


def record_of(item: Value) -> Record | None:
    """None for whatever else people keep under that key."""
    values = keyed(item)
    record = Record._make(str(values.get(key, "")).strip() for key in Record._fields)
    if not (re.fullmatch("[0-9a-f]{1,40}", record.run) and re.fullmatch(r"\d{1,10}", record.exit)):
        return None
    try:
        return record._replace(at=iso(parse_date(record.at)))
    except ValueError:
        return None


def records_in(fields: Mapping[str, Any]) -> list[Record]:
    return list(filter(None, map(record_of, as_list(keyed(fields).get(KEY, "")))))


def runs_of(memory_id: str, fields: Mapping[str, Any], layout: Layout | None = None) -> list[Run]:
    """Oldest first."""
    records = records_in(fields)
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
    """Oldest first."""
    ids = view.catalogue.ids_of(view.catalogue.numbers(_MAY_HAVE_RUNS))
    runs = (
        run
        for number, memory_id in ids.items()
        for run in runs_of(memory_id, view.catalogue.contents(number).fields, view.layout)
    )
    # A memory that was copied has the runs of its original.
    return sorted({run.id: run for run in runs}.values(), key=lambda run: run.time)


def confirming_command(item: Value) -> str | None:
    """Of an item of `verified`, if a run made it."""
    values = keyed(item)
    return str(values.get("command", "")) if values.get("by") == PROVER else None


def confirming_commands(title: str, body: str, fields: Mapping[str, Any]) -> list[str]:
    """Those that passed while the memory read as it does now."""
    digest = content_digest(title, body)
    items = as_list(keyed(fields).get("verified", ""))
    valid = (item for item in items if keyed(item).get("digest") == digest)
    return list(filter(None, map(confirming_command, valid)))


def output_file(layout: Layout, run_id: str) -> str:
    return os.path.join(layout.local, "runs", f"{run_id}.log")


def _kept_output(layout: Layout, run_id: str) -> str | None:
    path = output_file(layout, run_id)
    return path if os.path.isfile(path) else None
