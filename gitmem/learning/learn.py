"""One run of `learn`, from the transcripts to the report."""

import os
import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from sqlite3 import Connection
from typing import TYPE_CHECKING, NamedTuple

from gitmem.digests.database import opened, transaction
from gitmem.digests.following import change_following
from gitmem.errors import GitmemError, InvalidInput
from gitmem.gateway import Gateway
from gitmem.learning import finding
from gitmem.learning.importable import importable, imported_sources
from gitmem.learning.project import Project
from gitmem.learning.reading import Reading
from gitmem.learning.results import Drawn, Learned
from gitmem.reads.pages import cut
from gitmem.writes.intent import WriteOptions

if TYPE_CHECKING:
    from gitmem.learning.models.base import Model


class Asking(NamedTuple):
    """Which model is to read at most `limit` sessions. Nothing is sent unless `consent` agrees."""

    model: "Model"
    limit: int
    consent: Callable[[Learned], bool] | None
    report: Callable[[Drawn], object] | None
    options: WriteOptions


def learn(
    gateway: Gateway,
    places: Sequence[str | os.PathLike[str]],
    since: float,
    asking: Asking | None,
    dry_run: bool,
) -> Learned:
    layout, project = gateway.layout, Project.of_store(gateway.layout)
    named = list(finding.named(places))
    if places and not named:
        hint = "A transcript's name ends in .jsonl or .jsonl.gz."
        raise GitmemError(f"{places[0]} has no transcript", hint, code="no-source")
    if not dry_run:
        gateway.make_if_absent("learn", {})
        now = time.time()  # From now on, hooks keep the digests current.
        change_following(layout, lambda old: old._replace(since=old.since or now, problem=""))
    found = importable(project, gateway.read(imported_sources))
    with (
        opened(layout, create=not dry_run) as database,
        transaction(database, keep=False) if dry_run else nullcontext(),
    ):
        reading = Reading(database, project, gateway.cache.progress, since)
        if named:
            reading.read_named(named)
        else:
            reading.read_own()
        learned = replace(reading.result(), found=found, dry_run=dry_run)
        if asking is None:
            return learned
        only = finding.sessions_in(named) if named else None
        return _with_model(gateway, database, learned, asking, since, only)


def _with_model(
    gateway: Gateway,
    database: Connection,
    learned: Learned,
    asking: Asking,
    since: float,
    only: set[str] | None,
) -> Learned:
    from gitmem.learning.drawing import Drawing, one_at_a_time, unread_sessions

    drawing = Drawing(gateway, database, asking.model, asking.options)
    with nullcontext() if learned.dry_run else one_at_a_time(gateway.layout, wait=False):
        unread = unread_sessions(database, since)
        wanted = [one for one in unread if only is None or one.about.session in only]
        sessions = cut(wanted, asking.limit, 0)
        learned = replace(learned, sending=drawing.sending(sessions))
        if learned.dry_run:
            return learned
        if sessions and asking.consent is None:
            hint = "Nothing was sent. `--yes` agrees to it."
            raise InvalidInput(f"this would send {learned.sending}", hint, code="needs-consent")
        if sessions and asking.consent and not asking.consent(learned):
            return learned
        return replace(learned, drawn=drawing.run(sessions, asking.report))
