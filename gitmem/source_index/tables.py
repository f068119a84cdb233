"""The tables of indexed source, and every write to them.

An item is a row of the catalogue, as a memory is, and keeps its number while its id lasts.
"""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

from gitmem.index.cache import Cache
from gitmem.index.database import facet, write_state
from gitmem.model.ids import fold
from gitmem.model.indexed import TRUST
from gitmem.source_index.items import IndexedItem, file_id
from gitmem.source_index.syntax.outline import TYPE_KINDS
from gitmem.vcs.blobs import blob_id

# Raise this with any change to these tables, or to what is made of a file.
VERSION = 3
_TABLES = (
    """create table if not exists source_files (
        root text, path text, stamp text, revision text, language text, skipped text,
        error_line integer, counts text, relations text, interface text, outline blob,
        primary key (root, path)
    )""",
    """create table if not exists places (
        number integer primary key, root text, path text, kind text, start integer, end integer
    )""",
    "create index if not exists places_file on places (root, path)",
    """create table if not exists unresolved (
        root text, path text, line integer, kind text, name text, reason text
    )""",
    "create index if not exists unresolved_file on unresolved (root, path)",
)

CONTAINS = "contains"

EdgeRow: TypeAlias = tuple[int, str, int, str, int]
"""The source's number, the relation, the target's number and id, and the line."""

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


def folder_of_source(cache: Cache) -> str:
    return cache.folder + ".code"


def create_source_tables(database: sqlite3.Connection) -> None:
    for statement in _TABLES:
        database.execute(statement)
    write_state(database, source_version=VERSION)


class RootWriter:
    """Changes the rows of one root, within the caller's transaction."""

    def __init__(self, database: sqlite3.Connection, root: str) -> None:
        self._database = database
        self._run = database.execute
        self._root = root
        # Required columns that only a memory can fill stay empty.
        required = "select name, type from pragma_table_info('memories') where \"notnull\""
        self._blank = {name: "" if kind == "TEXT" else 0 for name, kind in self._run(required)}

    def numbers(self, path: str) -> dict[str, int]:
        """The number of each item of a file, by its id."""
        query = "select id, number from memories where folder = ?"
        return dict(self._run(query, (file_id(self._root, path),)))

    def put_file(self, path: str, **columns: object) -> None:
        self._replace("source_files", {"root": self._root, "path": path, **columns})

    def set_stamp(self, path: str, stamp: str) -> None:
        update = "update source_files set stamp = ? where root = ? and path = ?"
        self._run(update, (stamp, self._root, path))

    def delete_file(self, path: str) -> None:
        self._run("delete from source_files where root = ? and path = ?", (self._root, path))

    def put_items(
        self, path: str, language: str, items: Sequence[IndexedItem], modified: int
    ) -> None:
        """Replace a file's items. Delete its outgoing edges, and those to items that are gone."""
        before = self.numbers(path)
        self._delete_edges(path, keeping="")
        for number in (before[gone] for gone in before.keys() - {item.id for item in items}):
            for table in ("memories", "contents", "places"):
                self._run(f"delete from {table} where number = ?", (number,))
            self._run("delete from links where target = ?", (number,))
            self._run("replace into unindexed values (?)", (number,))
        numbers = {
            item.position: self._put_item(item, before.get(item.id), path, language, modified)
            for item in items
        }
        self._add_edges(
            (numbers[item.parent], CONTAINS, numbers[item.position], item.id, item.start)
            for item in items
            if item.parent is not None
        )

    def put_relations(
        self, path: str, edges: list[EdgeRow], unresolved: Sequence[Any], counts: dict[str, int]
    ) -> None:
        """Replace a file's imports, calls and bases, unless their digest is unchanged."""
        counted = json.dumps(counts, sort_keys=True)
        digest = blob_id(ascii((edges, unresolved, counted)).encode())
        changed = self._run(
            "update source_files set counts = ?1, relations = ?2"
            " where root = ?3 and path = ?4 and relations is not ?2",
            (counted, digest, self._root, path),
        )
        if changed.rowcount:
            self._delete_edges(path, keeping=CONTAINS)
            self._add_edges(edges)
            sites = [(self._root, path, *site) for site in unresolved]
            self._database.executemany("insert into unresolved values (?, ?, ?, ?, ?, ?)", sites)

    def _delete_edges(self, path: str, keeping: str) -> None:
        own = "select number from places where root = ? and path = ?"
        file = self._root, path
        self._run(f"delete from links where source in ({own}) and rel != ?", (*file, keeping))
        self._run("delete from unresolved where root = ? and path = ?", file)

    def _add_edges(self, edges: Iterable[EdgeRow]) -> None:
        self._database.executemany(
            "insert into links (source, rel, target, text, line, name, anchor, wiki, start, end,"
            " leaf, optional, target_anchor) values (?, ?, ?, ?, ?, '', '', 0, 0, 0, '', 0, '')",
            edges,
        )

    def _put_item(
        self, item: IndexedItem, number: int | None, path: str, language: str, modified: int
    ) -> int:
        fields = {"root": self._root, "file": path, "language": language, "kind": item.kind}
        facets = [*fields.items(), ("type", item.type), ("title", item.title), ("name", item.name)]
        facets += [("scope", self._root), ("tier", str(_AS_A_MEMORY["tier"]))]
        if item.kind in TYPE_KINDS:
            facets.append(("type", "class"))  # So that `--type Class` finds it.
        revision = blob_id(item.body.encode())
        query = "select created, updated, revision from memories where number = ?"
        created, updated, earlier = self._run(query, (number,)).fetchone() or (modified, 0, "")
        row = {
            **self._blank,
            **_AS_A_MEMORY,
            "number": number,
            "id": item.id,
            "path": item.id,
            "folder": file_id(self._root, path),
            "revision": revision,
            "title": item.title,
            "title_key": fold(item.title),
            "type": item.type,
            "scope": self._root,
            "length": len(item.body),
            "created": created,
            "updated": updated if revision == earlier else modified,
            "facets": "".join(facet(key, fold(value)) for key, value in facets),
        }
        number = self._replace("memories", row)
        details = {
            "fields": {**fields, "start_line": item.start, "end_line": item.end},
            "aliases": [item.name] if item.name not in ("", item.title) else [],
            "summary": path,
            "sources": [],
            "anchors": [],
            "extras": {},
        }
        contents = (number, json.dumps(details), item.body)
        self._run("replace into contents values (?, ?, ?)", contents)
        place = (number, self._root, path, item.kind, item.start, item.end)
        self._run("replace into places values (?, ?, ?, ?, ?, ?)", place)
        if revision != earlier or item.position is None:
            self._run("replace into unindexed values (?)", (number,))
        return number

    def _replace(self, table: str, row: dict[str, Any]) -> int:
        """Write a row, and return its rowid."""
        insert = f"replace into {table} ({', '.join(row)}) values ({', '.join('?' * len(row))})"
        return self._run(insert, tuple(row.values())).lastrowid or 0
