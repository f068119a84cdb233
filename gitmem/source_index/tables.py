"""Writes entries and their edges as rows of the catalogue. An id keeps its number."""

import json
import sqlite3
from collections.abc import Iterable
from typing import TypeAlias

from gitmem.index.database import facet
from gitmem.indexed.entries import Entry, file_id
from gitmem.indexed.syntax.outline import TYPE_KINDS
from gitmem.model.ids import fold
from gitmem.model.indexed import TRUST
from gitmem.vcs.files import blob_id

CONTAINS = "contains"

Edge: TypeAlias = tuple[int, str, int, str, int]
"""A source's number, a relation, a target's number and id, and a line."""

_AS_A_MEMORY = {
    "tier": "working",
    "class": "semantic",
    "importance": 5,
    "salience": 5,
    "confidence": 1,
    "trust": TRUST,
    "tags": "[]",
    "uncommitted": 0,
}


class RootRows:
    def __init__(self, database: sqlite3.Connection, root: str) -> None:
        self._database = database
        self._run = database.execute
        self._root = root
        # What only a memory has stays empty.
        required = "select name, type from pragma_table_info('memories') where \"notnull\""
        self._blank = {name: "" if kind == "TEXT" else 0 for name, kind in self._run(required)}

    def numbers(self, path: str) -> dict[str, int]:
        """By id, the numbers of one file's entries."""
        query = "select id, number from memories where folder = ?"
        return dict(self._run(query, (file_id(self._root, path),)))

    def put(self, path: str, language: str, entries: list[Entry], modified: int) -> None:
        """Make these a file's entries. Its edges go, but those that lead to it stay."""
        before = self.numbers(path)
        self.forget_edges(path, keeping="")
        for number in (before[gone] for gone in before.keys() - {entry.id for entry in entries}):
            for table in ("memories", "contents", "places"):
                self._run(f"delete from {table} where number = ?", (number,))
            self._run("delete from links where target = ?", (number,))
            self._run("replace into unindexed values (?)", (number,))
        numbers = {
            entry.position: self._put(entry, before.get(entry.id), path, language, modified)
            for entry in entries
        }
        self.add_edges(
            (numbers[entry.parent], CONTAINS, numbers[entry.position], entry.id, entry.start)
            for entry in entries
            if entry.parent is not None
        )

    def forget_edges(self, path: str, keeping: str = CONTAINS) -> None:
        own = "select number from places where root = ? and path = ?"
        self._run(
            f"delete from links where source in ({own}) and rel != ?", (self._root, path, keeping)
        )
        self._run("delete from unresolved where root = ? and path = ?", (self._root, path))

    def add_edges(self, edges: Iterable[Edge]) -> None:
        self._database.executemany(
            "insert into links (source, rel, target, text, line, name, anchor, wiki, start, end,"
            " leaf, optional, target_anchor) values (?, ?, ?, ?, ?, '', '', 0, 0, 0, '', 0, '')",
            edges,
        )

    def _put(
        self, entry: Entry, number: int | None, path: str, language: str, modified: int
    ) -> int:
        fields = {"root": self._root, "file": path, "language": language, "kind": entry.kind}
        facets = {**fields, "type": entry.type, "title": entry.title, "name": entry.name}
        facets |= {"scope": self._root, "tier": str(_AS_A_MEMORY["tier"])}
        asked_as = [("type", "class")] if entry.kind in TYPE_KINDS else []
        revision = blob_id(entry.body.encode())
        query = "select created, updated, revision from memories where number = ?"
        created, updated, earlier = self._run(query, (number,)).fetchone() or (modified, 0, "")
        row = {
            **self._blank,
            **_AS_A_MEMORY,
            "number": number,
            "id": entry.id,
            "path": entry.id,
            "folder": file_id(self._root, path),
            "revision": revision,
            "title": entry.title,
            "title_key": fold(entry.title),
            "type": entry.type,
            "scope": self._root,
            "length": len(entry.body),
            "created": created,
            "updated": updated if revision == earlier else modified,
            "facets": "".join(
                facet(key, fold(value)) for key, value in (*facets.items(), *asked_as)
            ),
        }
        insert = f"replace into memories ({', '.join(row)}) values ({', '.join('?' * len(row))})"
        number = self._run(insert, tuple(row.values())).lastrowid or 0
        details = {
            "fields": {**fields, "start_line": entry.start, "end_line": entry.end},
            "aliases": [entry.name] if entry.name not in ("", entry.title) else [],
            "summary": path,
            "sources": [],
            "anchors": [],
            "extras": {},
        }
        self._run(
            "replace into contents values (?, ?, ?)", (number, json.dumps(details), entry.body)
        )
        place = (number, self._root, path, entry.kind, entry.start, entry.end)
        self._run("replace into places values (?, ?, ?, ?, ?, ?)", place)
        if revision != earlier or entry.position is None:
            self._run("replace into unindexed values (?)", (number,))
        return number
