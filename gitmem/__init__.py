"""Memory that you can see, correct and trace: markdown files in git.

Only the names in `__all__` are public. They load on first use, to keep commands quick to start.
"""

from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gitmem.errors import (
        AmbiguousName,
        Conflict,
        GitmemError,
        InvalidInput,
        NotFound,
        SecretFound,
        StaleRevision,
    )
    from gitmem.index.filters import Filters
    from gitmem.model.problems import Problem
    from gitmem.reads.check import Report
    from gitmem.reads.diff import Diff
    from gitmem.reads.listing import Entry
    from gitmem.reads.log import LogEntry
    from gitmem.reads.pages import Page
    from gitmem.reads.search import Hit, Hits
    from gitmem.reads.show import Backlink, Link, Memory, Source
    from gitmem.reads.status import Counts, Fault, IndexHealth, Status, Uncommitted
    from gitmem.store import Store
    from gitmem.writes.intent import WriteOptions
    from gitmem.writes.result import Written
    from gitmem.writes.settings import Config, Setting

__all__ = [
    "AmbiguousName",
    "Backlink",
    "Config",
    "Conflict",
    "Counts",
    "Diff",
    "Entry",
    "Fault",
    "Filters",
    "GitmemError",
    "Hit",
    "Hits",
    "IndexHealth",
    "InvalidInput",
    "Link",
    "LogEntry",
    "Memory",
    "NotFound",
    "Page",
    "Problem",
    "Report",
    "SecretFound",
    "Setting",
    "Source",
    "StaleRevision",
    "Status",
    "Store",
    "Uncommitted",
    "WriteOptions",
    "Written",
]

_MODULES = (
    *("errors", "store", "index.filters", "model.problems", "reads.pages", "reads.search"),
    *("reads.show", "reads.listing", "reads.log", "reads.diff", "reads.check", "reads.status"),
    *("writes.intent", "writes.result", "writes.settings"),
)


def __getattr__(name: str) -> object:
    for module in _MODULES if name in __all__ else ():
        found = getattr(import_module(f"gitmem.{module}"), name, None)
        if found is not None:
            return found
    raise AttributeError(f"module 'gitmem' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__
