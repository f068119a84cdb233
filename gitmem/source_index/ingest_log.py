"""The roots that were indexed and the recent jobs. Kept in `local/`, so they outlast the cache."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from typing import Any

from gitmem.errors import GitmemError
from gitmem.files import read_small, replace_file
from gitmem.model.dates import iso
from gitmem.source_index.results import Job
from gitmem.source_index.survey import Root
from gitmem.vcs.layout import Layout

_MOST_JOBS = 10


class IngestLog:
    """The log as it is on disk. Change it only while holding the lock of the cache."""

    def __init__(self, layout: Layout) -> None:
        self._file = os.path.join(layout.local, "ingest", "record.json")
        self.roots: list[Root] = []
        self.jobs: list[Job] = []
        with suppress(OSError, ValueError, TypeError, KeyError):
            kept = json.loads(read_small(self._file))
            self.jobs = [Job(**job) for job in kept["jobs"]]
            self.roots = [
                Root(str(name), str(path), tuple(map(str, folders)), bool(is_git), int(ingested))
                for name, path, folders, is_git, ingested in kept["roots"]
            ]

    def keep_roots(self, roots: list[Root]) -> None:
        self.roots = roots
        self._save()

    @contextmanager
    def running(self, root: str) -> Iterator[dict[str, int]]:
        """Log a job's start and how it ends. The caller fills in the yielded counts."""
        started, counts = time.time(), dict[str, int]()
        job = Job(root, "running", iso(int(started)))
        self.jobs = [job, *map(as_ended, self.jobs[: _MOST_JOBS - 1])]
        self._save()
        ending: dict[str, Any] = {"state": "interrupted"}
        try:
            yield counts
            ending = {"state": "done", **counts}
        except (GitmemError, OSError) as error:
            ending = {"state": "failed", "error": str(error)}
            raise
        finally:
            self.jobs[0] = replace(job, seconds=round(time.time() - started, 2), **ending)
            self._save()

    def _save(self) -> None:
        kept = {"roots": self.roots, "jobs": [asdict(job) for job in self.jobs]}
        with suppress(OSError):
            replace_file(self._file, json.dumps(kept).encode())


def as_ended(job: Job) -> Job:
    """The job as it stands once its process is gone: if it was running, it was interrupted."""
    return replace(job, state="interrupted") if job.state == "running" else job
