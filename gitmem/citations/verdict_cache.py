"""A cache of verdicts. If it is deleted, damaged or read-only, only time is lost.

A verdict holds while the cited file, and the one in which the code was found, keep their stamps.
Code that has changed or is gone could turn up in any file, so such a verdict also needs the
checkout to have the same files, none of which has gained that code's words.
"""

import json
import os
import time
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple
from zlib import crc32

from gitmem.citations.cache_file import cache_file
from gitmem.citations.roots import CodeRoot
from gitmem.index.cache import View
from gitmem.index.catalogue import Citation
from gitmem.index.scan import clock_grain
from gitmem.model.vocabulary import STALE

if TYPE_CHECKING:
    from gitmem.citations.checkout import Checkout

# The number rises with any change to how verdicts are reached.
_FILE = "verdicts-8.db"
_TABLE = """create table if not exists verdicts (
    key text primary key, state, path, first, last, symbol, diff, differing, code,
    cited, stamps, listing, time
) without rowid"""


class CachedVerdict(NamedTuple):
    state: str
    path: str | None = None
    first: int = 0
    last: int = 0
    symbol: str = ""
    diff: str | None = None
    differing: str | None = None
    """If only annotations, docstrings or the names of locals differ: their words, with spaces."""
    code: str = ""
    """If it is `changed`, the digest of the lines that now stand in its place."""


class _Row(NamedTuple):
    key: str
    verdict: CachedVerdict
    cited_path: str
    stamps: str
    listing: int
    time: int


class VerdictCache:
    def __init__(self, view: View, root: CodeRoot) -> None:
        self._view = view
        self._root = root
        self._began = time.time_ns()
        self._stamps: dict[str, tuple[str, int]] = {}
        self._new: list[_Row] = []

    @cached_property
    def checkout(self) -> "Checkout":
        from gitmem.citations.checkout import Checkout

        return Checkout(self._root, lambda: self._paths)

    def lookup(self, citations: Sequence[Citation]) -> dict[int, CachedVerdict]:
        """The cached verdicts that still hold, by their citations' positions."""
        keys = [self._key(citation) for citation in citations]
        rows: dict[str, _Row] = {}
        with cache_file(self._view, _FILE, _TABLE) as database:
            query = "select * from verdicts where key in (select value from json_each(?))"
            found = database.execute(query, (json.dumps(keys),))
            rows = {row[0]: _Row(row[0], CachedVerdict(*row[1:9]), *row[9:]) for row in found}
        valid = {
            position: row
            for position, row in enumerate(map(rows.get, keys))
            if row and row.stamps == self._stamps_of(row.cited_path, row.verdict.path)
        }
        stale = {position: row for position, row in valid.items() if row.verdict.state in STALE}
        for position in self._in_doubt(stale, citations) if stale else ():
            del valid[position]
        return {position: row.verdict for position, row in valid.items()}

    def add(self, citation: Citation, cited: str, verdict: CachedVerdict) -> None:
        """Keep a verdict for `save`, unless its files are too new to trust their stamps."""
        if all(self._stamp(one)[1] < self._began for one in (cited, verdict.path or cited)):
            listing = self._listing if verdict.state in STALE else 0
            key, stamps = self._key(citation), self._stamps_of(cited, verdict.path)
            self._new.append(_Row(key, verdict, cited, stamps, listing, self._began))

    def save(self) -> None:
        if self._new:
            with cache_file(self._view, _FILE, _TABLE) as database, database:
                rows = [(key, *verdict, *rest) for key, verdict, *rest in self._new]
                database.executemany(
                    "replace into verdicts values (?,?,?,?,?,?,?,?,?,?,?,?,?)", rows
                )

    def _in_doubt(self, stale: dict[int, _Row], citations: Sequence[Citation]) -> list[int]:
        """The positions of the stale verdicts whose code may since have turned up in a file."""
        if any(row.listing != self._listing for row in stale.values()):
            return list(stale)
        oldest = min(row.time for row in stale.values())
        touched = [path for path in self._paths if self._stamp(path)[1] >= oldest]
        if not touched:
            return []
        from gitmem.citations.pins import pin_of

        lost = [(row.cited_path, pin_of(citations[at].entry)) for at, row in stale.items()]
        candidates, doubtful = self.checkout.candidates(lost, touched), []
        for position, (same, similar) in zip(stale, candidates, strict=True):
            if same or similar:
                doubtful.append(position)
            else:
                self._new.append(stale[position]._replace(time=self._began))
        return doubtful

    @cached_property
    def _paths(self) -> list[str]:
        return self._root.files_but_memories(self._view.layout.root)

    @cached_property
    def _listing(self) -> int:
        return crc32(os.fsencode("\0".join(self._paths)))

    def _key(self, citation: Citation) -> str:
        pin, clues, symbol = map(citation.entry.get, ("pin", "clues", "symbol"))
        return f"{self._root.folder} {citation.resource} {pin} {clues} {symbol}"

    def _stamps_of(self, cited: str, found: str | None) -> str:
        return self._stamp(cited)[0] + self._stamp(found or cited)[0]

    def _stamp(self, path: str) -> tuple[str, int]:
        """A file's stamp, and the time until which an edit could leave that stamp as it is."""
        if path not in self._stamps:
            try:
                found = os.stat(f"{self._root.folder}/{path}")
            except (OSError, ValueError):
                return "-", 0
            changed = max(found.st_ctime_ns, found.st_mtime_ns)
            stamp = f"{found.st_mtime_ns}:{found.st_ctime_ns}:{found.st_size}:{found.st_ino} "
            self._stamps[path] = stamp, changed + clock_grain(found.st_ctime_ns)
        return self._stamps[path]
