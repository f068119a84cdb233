"""The SQLite cache of vectors, keyed by the revisions of the model and of the memory.

It outlives the other caches, as it takes far longer to fill. A damaged one is deleted.
"""

import os
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Set
from contextlib import closing, contextmanager

from gitmem.errors import GitmemError
from gitmem.files import remove_file
from gitmem.index.cache import View
from gitmem.index.database import connect, updating

_TABLE = """create table if not exists vectors (
    revision text, model text, checksum integer, data blob, unique (revision, model)
)"""


class VectorCache:
    def __init__(self, view: View, model: str) -> None:
        self.path = view.cache.folder + ".vectors"
        self._model = model

    def revisions(self) -> set[str]:
        with self._opened() as database:
            rows = database.execute("select revision from vectors where model = ?", [self._model])
            return {revision for (revision,) in rows}

    def load(self, wanted: Set[str]) -> dict[str, bytes]:
        with self._opened() as database:
            query = "select revision, checksum, data from vectors where model = ?"
            rows = [row for row in database.execute(query, [self._model]) if row[0] in wanted]
            if any(type(data) is not bytes or zlib.crc32(data) != sum_ for _, sum_, data in rows):
                raise sqlite3.DatabaseError("a vector does not match its checksum")
        return {revision: data for revision, _, data in rows}

    def save(self, vectors: Iterable[tuple[str, bytes]]) -> None:
        rows = [(revision, self._model, zlib.crc32(data), data) for revision, data in vectors]
        with self._opened() as database, updating(database):
            database.executemany("replace into vectors values (?, ?, ?, ?)", rows)

    def keep_only(self, revisions: Set[str]) -> None:
        unwanted = [(revision,) for revision in self.revisions() - revisions]
        with self._opened() as database, updating(database):
            database.execute("delete from vectors where model != ?", [self._model])
            database.executemany("delete from vectors where revision = ?", unwanted)

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(connect(self.path)) as database:
                database.execute(_TABLE)
                yield database
        except sqlite3.DatabaseError as error:
            if type(error) is sqlite3.DatabaseError and os.access(self.path, os.W_OK):
                remove_file(self.path)
            hint = "They are made again bit by bit; `gitmem embed` makes them all now."
            raise GitmemError(f"the vectors are unusable ({error})", hint, code="vectors") from None
