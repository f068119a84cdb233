"""Scans the files in a second process, while a short-lived command loads its code and answers.

Threads cannot do this: each of thousands of `stat` calls would wait for the interpreter's lock.
A scout changes nothing. Where it finds a change, or fails, the command scans as it would without.
"""

import os
import sqlite3
from collections.abc import Callable
from functools import cached_property

from gitmem.index.freshness import observe
from gitmem.vcs.layout import Layout

_LONGEST_REPORT = 32


class Scout:
    def __init__(self, layout: Layout, open_catalogue: Callable[[], sqlite3.Connection]) -> None:
        """No database may be open in this process, as SQLite's state does not survive a fork."""
        self._reports, reporting = os.pipe()
        if os.fork() == 0:
            try:
                os.closerange(0, 3)  # Whoever reads the command's output must not wait for this.
                database = open_catalogue()
                database.execute("begin")
                seen = observe(database, layout)
                database.close()
                if seen.is_fresh:
                    os.write(reporting, b"%d" % seen.state["generation"])
            finally:
                os._exit(0)
        os.close(reporting)

    @cached_property
    def generation(self) -> int | None:
        """One at which the catalogue agreed with the files. This waits for the scan to end."""
        with open(self._reports, "rb") as reports:
            return int(reports.read(_LONGEST_REPORT) or 0) or None
