"""One run of `learn`, from the transcripts to the report."""

import os
import time
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace

from gitmem.digests.database import opened, transaction
from gitmem.digests.following import change_following
from gitmem.errors import GitmemError
from gitmem.gateway import Gateway
from gitmem.learning import finding
from gitmem.learning.importable import importable, imported_sources
from gitmem.learning.project import Project
from gitmem.learning.reading import Reading
from gitmem.learning.results import Learned


def learn(
    gateway: Gateway, places: Sequence[str | os.PathLike[str]], since: float, dry_run: bool
) -> Learned:
    layout, project = gateway.layout, Project.of_store(gateway.layout)
    named = list(finding.named(places))
    if places and not named:
        hint = "A transcript's name ends in .jsonl or .jsonl.gz."
        raise GitmemError(f"{places[0]} has no transcript", hint, code="no-source")
    if not dry_run:
        gateway.make_if_absent("import", {})
        now = time.time()  # From now on, hooks keep the digests current.
        change_following(layout, lambda old: old._replace(since=old.since or now, problem=""))
    with (
        opened(layout, create=not dry_run) as database,
        transaction(database, keep=False) if dry_run else nullcontext(),
    ):
        reading = Reading(database, project, gateway.cache.progress, since)
        if named:
            reading.read_named(named)
        else:
            reading.read_own()
        learned = reading.result()
    found = importable(project, gateway.read(imported_sources))
    return replace(learned, found=found, dry_run=dry_run)
