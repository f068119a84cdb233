"""Memory that you can see, correct and trace: markdown files in git.

Only the names in `__all__` are public. They load on first use, to keep commands quick to start.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gitmem.citations.results import Checked, Citer, Excerpt, Verification
    from gitmem.delivery.context import Context
    from gitmem.delivery.offers import Delivered
    from gitmem.delivery.opening import SessionStart
    from gitmem.digests.results import Citers, CommandFailure, PastSession
    from gitmem.errors import (
        AmbiguousName,
        Conflict,
        GitmemError,
        InvalidInput,
        NotFound,
        SecretFound,
        StaleRevision,
    )
    from gitmem.exchange.results import Exported, Imported, Skipped
    from gitmem.graph.cypher.results import EdgeLabel, GraphSchema, NodeLabel, Rows
    from gitmem.graph.results import Graph, GraphEdge, GraphNode, GraphSummary
    from gitmem.index.filters import Filters
    from gitmem.learning.results import Drawn, Importable, Learned, Lesson, Sending
    from gitmem.local_state.sightings import Sighting
    from gitmem.model.problems import Problem
    from gitmem.model.written import Written
    from gitmem.reads.check import Report
    from gitmem.reads.diff import Diff
    from gitmem.reads.listing import Entry
    from gitmem.reads.log import LogEntry
    from gitmem.reads.pages import Page
    from gitmem.reads.search import Hit, Hits
    from gitmem.reads.show import Backlink, Link, Memory, Source
    from gitmem.reads.status import Counts, Fault, IndexHealth, Uncommitted
    from gitmem.search.embeddings.status import Embeddings
    from gitmem.search.score import Explanation
    from gitmem.sessions.results import (
        Call,
        Lineage,
        LineageEdge,
        LineageNode,
        LineageSummary,
        Metrics,
        Proof,
        Run,
        Session,
        Told,
        Turn,
        UndoneMemory,
        UndoneSession,
    )
    from gitmem.sharing.results import Backup, SharingStatus, Snapshot, Synced
    from gitmem.source_index.results import (
        Coverage,
        Gap,
        IndexedRoot,
        IndexedSource,
        Ingested,
        Job,
        Resolution,
    )
    from gitmem.store import Store
    from gitmem.store.health import Status
    from gitmem.tidy.finding import Proposal
    from gitmem.tidy.proposals import Proposals
    from gitmem.writes.intent import WriteOptions
    from gitmem.writes.settings import Config, Setting
    from gitmem.writes.trust import Trust
    from gitmem.writes.used import Used

__all__ = [
    "AmbiguousName",
    "Backlink",
    "Backup",
    "Call",
    "Checked",
    "Citer",
    "Citers",
    "CommandFailure",
    "Config",
    "Conflict",
    "Context",
    "Counts",
    "Coverage",
    "Delivered",
    "Diff",
    "Drawn",
    "EdgeLabel",
    "Embeddings",
    "Entry",
    "Excerpt",
    "Explanation",
    "Exported",
    "Fault",
    "Filters",
    "Gap",
    "GitmemError",
    "Graph",
    "GraphEdge",
    "GraphNode",
    "GraphSchema",
    "GraphSummary",
    "Hit",
    "Hits",
    "Importable",
    "Imported",
    "IndexHealth",
    "IndexedRoot",
    "IndexedSource",
    "Ingested",
    "InvalidInput",
    "Job",
    "Learned",
    "Lesson",
    "Lineage",
    "LineageEdge",
    "LineageNode",
    "LineageSummary",
    "Link",
    "LogEntry",
    "Memory",
    "Metrics",
    "NodeLabel",
    "NotFound",
    "Page",
    "PastSession",
    "Problem",
    "Proof",
    "Proposal",
    "Proposals",
    "Report",
    "Resolution",
    "Rows",
    "Run",
    "SecretFound",
    "Sending",
    "Session",
    "SessionStart",
    "Setting",
    "SharingStatus",
    "Sighting",
    "Skipped",
    "Snapshot",
    "Source",
    "StaleRevision",
    "Status",
    "Store",
    "Synced",
    "Told",
    "Trust",
    "Turn",
    "Uncommitted",
    "UndoneMemory",
    "UndoneSession",
    "Used",
    "Verification",
    "WriteOptions",
    "Written",
]

# Searched in turn, so those that are quick to load come first.
_MODULES = (
    "errors",
    "store",
    "index.filters",
    "model.problems",
    "reads.pages",
    "search.score",
    "reads.search",
    "reads.show",
    "reads.listing",
    "reads.log",
    "reads.diff",
    "reads.check",
    "reads.status",
    "writes.intent",
    "model.written",
    "writes.settings",
    "delivery.offers",
    "delivery.context",
    "delivery.opening",
    "citations.results",
    "digests.results",
    "learning.results",
    "graph.results",
    "sessions.results",
    "sharing.results",
    "exchange.results",
    "writes.trust",
    "local_state.sightings",
    "search.embeddings.status",
    "source_index.results",
    "graph.cypher.results",
    "writes.used",
    "tidy.finding",
    "tidy.proposals",
    "store.health",
)


def __getattr__(name: str) -> object:
    from importlib import import_module

    for module in _MODULES if name in __all__ else ():
        found = getattr(import_module(f"gitmem.{module}"), name, None)
        if found is not None:
            return found
    raise AttributeError(f"module 'gitmem' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__
