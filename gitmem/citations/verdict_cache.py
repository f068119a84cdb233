"""A cache of verdicts. Deleted, damaged or read-only, it costs only time.

A verdict holds while the cited file, and the one in which the code was found, keep their stamps.
Code that has changed or is gone could turn up in any file, so such a verdict also needs the
checkout to have the same files, none of which has gained that code's words.
"""

import json
import os
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, TypeAlias
from zlib import crc32

from gitmem.code import STALE
from gitmem.code.roots import CodeRoot
from gitmem.index.cache import View
from gitmem.index.catalogue import Citation
from gitmem.index.scan import clock_grain

if TYPE_CHECKING:
    from gitmem.code.checkout import Checkout

Answer: TypeAlias = tuple[str, str | None, int, int, str, str | None]
"""A state; the path, the lines and the symbol of the place; and the diff, once it is known."""

# The number rises with any change to how verdicts are reached.
_FILE = "verdicts-2.db"
_TABLE = """create table if not exists verdicts (
    key text primary key, state, path, first, last, symbol, diff, cited, stamps, listing, time
) without rowid"""
_MOST_BYTES = 64 << 20


class _Row(NamedTuple):
    key: str
    state: str
    path: str | None
    first: int
    last: int
    symbol: str
    diff: str | None
    cited: str
    stamps: str
    listing: int
    time: int


class Remembered:
    def __init__(self, view: View, root: CodeRoot) -> None:
        self._view = view
        self._root = root
        self._began = time.time_ns()
        self._stamps: dict[str, tuple[str, int]] = {}
        self._new: list[_Row] = []

    @cached_property
    def checkout(self) -> "Checkout":
        from gitmem.code.checkout import Checkout

        return Checkout(self._root, lambda: self._paths)

    def recall(self, citations: Sequence[Citation]) -> dict[int, Answer]:
        """The verdicts that still hold, by position."""
        keys = [self._key(citation) for citation in citations]
        rows: dict[str, _Row] = {}
        with self._database() as database:
            query = "select * from verdicts where key in (select value from json_each(?))"
            rows = {row[0]: _Row._make(row) for row in database.execute(query, (json.dumps(keys),))}
        held = {
            position: row
            for position, row in enumerate(map(rows.get, keys))
            if row and row.stamps == self._stamps_of(row.cited, row.path)
        }
        stale = {position: row for position, row in held.items() if row.state in STALE}
        for position in self._in_doubt(stale, citations) if stale else ():
            del held[position]
        return {position: row[1:7] for position, row in held.items()}

    def note(self, citation: Citation, cited: str, answer: Answer) -> None:
        state, path, *_ = answer
        if all(self._stamp(one)[1] < self._began for one in (cited, path or cited)):
            listing = self._listing if state in STALE else 0
            stamps = self._stamps_of(cited, path)
            self._new.append(
                _Row(self._key(citation), *answer, cited, stamps, listing, self._began)
            )

    def save(self) -> None:
        if self._new:
            with self._database() as database, database:
                marks = ", ".join("?" * len(_Row._fields))
                database.executemany(f"replace into verdicts values ({marks})", self._new)

    def _in_doubt(self, stale: dict[int, _Row], citations: Sequence[Citation]) -> list[int]:
        if any(row.listing != self._listing for row in stale.values()):
            return list(stale)
        oldest = min(row.time for row in stale.values())
        touched = [path for path in self._paths if self._stamp(path)[1] >= oldest]
        if not touched:
            return []
        from gitmem.code.pins import pin_of

        lost = [(row.cited, pin_of(citations[position].entry)) for position, row in stale.items()]
        doubted = []
        for position, (same, like) in zip(
            stale, self.checkout.candidates(lost, touched), strict=True
        ):
            if same or like:
                doubted.append(position)
            else:
                self._new.append(stale[position]._replace(time=self._began))
        return doubted

    @cached_property
    def _paths(self) -> list[str]:
        return self._root.files_but_memories(self._view.layout.root)

    @cached_property
    def _listing(self) -> int:
        return crc32(os.fsencode("\0".join(self._paths)))

    def _key(self, citation: Citation) -> str:
        get = citation.entry.get
        return (
            f"{self._root.folder} {citation.resource} {get('pin')} {get('clues')} {get('symbol')}"
        )

    def _stamps_of(self, cited: str, found: str | None) -> str:
        return self._stamp(cited)[0] + self._stamp(found or cited)[0]

    def _stamp(self, path: str) -> tuple[str, int]:
        """Its stamp, and the time until which a change could leave that stamp as it is."""
        if path not in self._stamps:
            try:
                found = os.stat(f"{self._root.folder}/{path}")
            except (OSError, ValueError):
                return "-", 0
            changed = max(found.st_ctime_ns, found.st_mtime_ns)
            stamp = f"{found.st_mtime_ns}:{found.st_ctime_ns}:{found.st_size}:{found.st_ino} "
            self._stamps[path] = stamp, changed + clock_grain(found.st_ctime_ns)
        return self._stamps[path]

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        """One that fails is deleted. So is one that pins long since replaced have bloated."""
        path = os.path.join(self._view.cache.folder, _FILE)
        try:
            database = sqlite3.connect(path, timeout=1)
        except sqlite3.Error:
            database = sqlite3.connect(":memory:")
        try:
            with closing(database):
                with suppress(sqlite3.Error):
                    database.execute(_TABLE)
                yield database
            is_worn = os.path.getsize(path) > _MOST_BYTES
        except (sqlite3.Error, OSError, UnicodeError) as error:
            is_worn = "locked" not in str(error)
        if is_worn:
            with suppress(OSError):
                os.unlink(path)
