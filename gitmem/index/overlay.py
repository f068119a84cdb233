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
from gitmem.index.database import read_state, updating
from gitmem.model.ids import is_memory_path
from gitmem.vcs.files import blob_id


def private_view(cache: Cache) -> View:
    """An empty database that spills to a temporary file. Its users take turns."""
    database = sqlite3.connect("", isolation_level=None, check_same_thread=False)
    database.execute("pragma journal_mode = off")
    return View(cache, database, cache.folder)


def take_in(view: View, files: Mapping[str, bytes]) -> None:
    from gitmem.index.ingest import Ingest

    now = int(time.time())
    with updating(view.database):
        ingest = Ingest(view.database)
        for path, data in files.items():
            ingest.put(path, data, blob_id(data), now)
        ingest.finish(now, read_state(view.database))


def is_memory(view: View, path: str) -> bool:
    """Whether a file of the store is a memory, or will be one when it is first saved."""
    if not is_memory_path(path):
        return False
    if os.path.lexists(view.layout.file(path)):
        query = "select 1 from memories where path = ?"
        return path.isprintable() and bool(view.database.execute(query, (path,)).fetchone())
    from gitmem.index.refresh import matching

    state = read_state(view.database)
    ignored = path.startswith(tuple(state.get("ignored", ())))
    return path.isprintable() and not (ignored or matching(state.get("globs", []))(path))


class Overlay:
    def __init__(self) -> None:
        self._copy: View | None = None
        self._copied: dict[str, Any] = {}
        self._held: dict[str, bytes] = {}

    def over(self, view: View, unsaved: Mapping[str, bytes]) -> View:
        unsaved = {path: data for path, data in unsaved.items() if is_memory(view, path)}
        if not unsaved:
            return view
        state = read_state(view.database)
        copy = self._copy = self._copy or private_view(view.cache)
        if state != self._copied or not self._held.keys() <= unsaved.keys():
            self._copied, self._held = {}, {}
            view.database.backup(copy.database)
        if unsaved != self._held:
            self._copied = {}  # If this fails, the copy is made again.
            take_in(copy, {p: data for p, data in unsaved.items() if self._held.get(p) != data})
            self._copied, self._held = state, unsaved
        return View(view.cache, copy.database, view.cache.folder)

    def close(self) -> None:
        if self._copy:
            self._copy.database.close()
