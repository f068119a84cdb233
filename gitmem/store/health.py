"""Gathers what `status` reports from each package, with the command that mends each fault."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from gitmem.delivery.opening import SessionStart
from gitmem.delivery.rule_sources import outdated_rules
from gitmem.index.cache import View
from gitmem.local_state.servers import running_servers
from gitmem.local_state.sightings import Sighting, sightings
from gitmem.reads.hand_edits import hand_edits
from gitmem.reads.placement import faults_of_place
from gitmem.reads.status import (
    Counts,
    Fault,
    IndexHealth,
    Uncommitted,
    counts_of,
    faults_of,
    index_health,
)
from gitmem.search.embeddings.status import Embeddings, embeddings_of
from gitmem.settings.config import load_settings
from gitmem.settings.locations import StoreLocation
from gitmem.sharing import status as sharing
from gitmem.sharing.results import SharingStatus
from gitmem.source_index import coverage
from gitmem.source_index.results import IndexedRoot, Job


@dataclass(frozen=True)
class Status:
    """What `status` reports.

    `waiting` counts the operations whose commit waits. `servers` are addresses, with tokens.
    """

    store: str
    why: str
    exists: bool
    repository: str
    tracked: bool
    branch: str | None
    commit_mode: str
    counts: Counts
    uncommitted: tuple[Uncommitted, ...]
    waiting: int
    index: IndexHealth
    faults: tuple[Fault, ...]
    trusted: bool = False
    embeddings: Embeddings = Embeddings()  # noqa: RUF009
    sharing: SharingStatus | None = None
    code_roots: tuple[IndexedRoot, ...] = ()
    jobs: tuple[Job, ...] = ()
    hooks: tuple[Sighting, ...] = ()
    servers: tuple[str, ...] = ()
    session_start: SessionStart = SessionStart()  # noqa: RUF009


def status(view: View, location: StoreLocation, start: SessionStart) -> Status:
    layout, edits, counts = view.layout, hand_edits(view), counts_of(view)
    embeddings, source = embeddings_of(view), coverage.status_of(view)
    shared, sharing_faults = sharing.status_of(view)
    faults = chain(
        faults_of(view, edits),
        sharing_faults,
        coverage.faults_of(source),
        _recall_faults(counts, embeddings),
        outdated_rules(view),
    )
    branch = layout.repository.branch_ref
    return Status(
        store=layout.root,
        why=location.why,
        exists=location.exists,
        repository=layout.repository.work_tree,
        tracked=bool(layout.prefix),
        branch=branch and branch.removeprefix("refs/heads/"),
        commit_mode=load_settings(layout).commit,
        counts=counts,
        uncommitted=tuple(Uncommitted(edit.path, edit.state, edit.why_held()) for edit in edits),
        waiting=view.history.waiting_count(),
        index=index_health(view),
        faults=(*faults_of_place(location), *(faults if location.exists else ())),
        trusted=location.is_trusted,
        embeddings=embeddings,
        sharing=shared,
        code_roots=source.roots,
        jobs=source.jobs,
        hooks=sightings(layout),
        servers=running_servers(layout),
        session_start=start,
    )


def _recall_faults(counts: Counts, embeddings: Embeddings) -> Iterator[Fault]:
    if embeddings.problem:
        yield Fault("embeddings", embeddings.problem, "gitmem embed")
    if counts.stale:
        message = f"memories whose cited code has changed: {counts.stale}"
        yield Fault("stale", message, "gitmem review --stale")
