"""The store as it would be if every buffer were saved.

The catalogue is copied, and the buffers are read into the copy as files are into the original.
So links, ambiguity and supersession follow the same code whether or not a text is saved.
"""

import os
import sqlite3
import time
from collections.abc import Mapping
from typing import Any

from gitmem.index.cache import Cache, View
from gitmem.index.catalogue_writer import CatalogueWriter
from gitmem.index.database import read_state, updating
from gitmem.index.refresh import ignore_matcher
from gitmem.model.ids import is_memory_path
from gitmem.vcs.blobs import blob_id


def private_view(cache: Cache) -> View:
    """A view of an empty database that spills to a temporary file. Threads must take turns."""
    database = sqlite3.connect("", isolation_level=None, check_same_thread=False)
    database.execute("pragma journal_mode = off")
    return View(cache, database, cache.folder)


def ingest_files(view: View, files: Mapping[str, bytes]) -> None:
    now = int(time.time())
    with updating(view.database):
        ingest = CatalogueWriter(view.database)
        for path, data in files.items():
            ingest.put(path, data, blob_id(data), now)
        ingest.finish(now, read_state(view.database))


def is_memory(view: View, path: str) -> bool:
    """Whether a file of the store is a memory, or will be one when it is first saved."""
    if not (is_memory_path(path) and path.isprintable()):
        return False
    if os.path.lexists(view.layout.file(path)):
        query = "select 1 from memories where path = ?"
        return bool(view.database.execute(query, (path,)).fetchone())
    state = read_state(view.database)
    ignored = path.startswith(tuple(state.get("ignored", ())))
    return not (ignored or ignore_matcher(state.get("globs", []))(path))


class Overlay:
    def __init__(self) -> None:
        self._copy: View | None = None
        self._copied_state: dict[str, Any] = {}
        self._ingested: dict[str, bytes] = {}

    def over(self, view: View, unsaved: Mapping[str, bytes]) -> View:
        unsaved = {path: data for path, data in unsaved.items() if is_memory(view, path)}
        if not unsaved:
            return view
        state = read_state(view.database)
        copy = self._copy = self._copy or private_view(view.cache)
        if state != self._copied_state or not self._ingested.keys() <= unsaved.keys():
            self._copied_state, self._ingested = {}, {}
            view.database.backup(copy.database)
        if unsaved != self._ingested:
            self._copied_state = {}  # If this fails, the copy is made again.
            new = {path: data for path, data in unsaved.items() if self._ingested.get(path) != data}
            ingest_files(copy, new)
            self._copied_state, self._ingested = state, unsaved
        return View(view.cache, copy.database, view.cache.folder)

    def close(self) -> None:
        if self._copy:
            self._copy.database.close()
