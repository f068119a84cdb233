"""Writes memories into the catalogue, then resolves their links and judges which are inactive."""

import json
import re
import sqlite3
from collections.abc import Iterator, Set
from functools import cache
from typing import TYPE_CHECKING, Any

from gitmem.index.catalogue import LINK_COLUMNS, Catalogue, text_key
from gitmem.index.database import facet, write_state
from gitmem.index.freshness import lifecycle_is_current
from gitmem.index.scan import Listing, with_recent_stamps_spoiled
from gitmem.model.ids import fold, folder_of, id_of
from gitmem.model.lifecycle import LifecycleFacts, judge, needs_judging
from gitmem.model.links import (
    Resolver,
    WrittenLink,
    leaf_of,
    names_of,
    points_elsewhere,
    resolve_link,
)
from gitmem.model.problems import problem
from gitmem.model.vocabulary import OPEN_STATUSES, is_known_key

if TYPE_CHECKING:
    from gitmem.model.header import Value
    from gitmem.model.parsing import Parsed

_TABLES_BY_NUMBER = (
    "memories",
    "contents",
    "problems",
    "names",
    "citations",
    "globs",
    "procedures",
)
_UNRESOLVED = -1
_UNRESOLVE = f"update links set target = {_UNRESOLVED}"
_USUAL_CACHE_KB = 2000
_NOT_PROSE = r"(?i)\[\[|^\d{4}-\d\d|^(true|false|yes|no|null|)$"
# Longer keys cannot be filtered on, as `facets` repeats a key for each item under it.
_LONGEST_FILTER_KEY = 200


class CatalogueWriter:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._changed = False
        self._was_empty = not database.execute("select 1 from memories limit 1").fetchone()
        self._leaves: set[str] = set()

    def expect(self, count: int) -> None:
        """Enlarge SQLite's page cache: each memory adds about a kilobyte all over its indexes."""
        self._database.execute(f"pragma cache_size = -{_USUAL_CACHE_KB + count}")

    def put(self, path: str, data: bytes, revision: str, modified: int) -> None:
        unchanged = "select 1 from memories where path = ? and revision = ?"
        if not self._database.execute(unchanged, (path, revision)).fetchone():
            from gitmem.model.parsing import parse  # YAML loads only if a text has changed.

            self._put(parse(path, data), revision, modified)

    def put_unreadable(self, path: str, cause: str) -> None:
        from gitmem.model.parsing import without_text

        message = f"the file cannot be read: {cause}"
        self._put(without_text(problem(path, 1, "unreadable", message)), "", 0)

    def remove(self, path: str) -> None:
        number, names = self._forget(path)
        if number is not None:
            self._leaves.update(leaf_of(key) for key, _ in names)
            self._database.execute(f"{_UNRESOLVE} where target = ?", (number,))

    def remove_all_but(self, paths: Set[str]) -> None:
        for (path,) in self._database.execute("select path from memories").fetchall():
            if path not in paths:
                self.remove(path)

    def put_listing(self, old: Listing, new: Listing, scanned_at: int) -> None:
        """Remember the stamps of each folder that changed, for the next read to compare with."""
        gone = [(path,) for path in old.keys() - new.keys()]
        self._database.executemany("delete from folders where path = ?", gone)
        changed = (path for path in new if old.get(path) != new[path])
        rows = ((path, *with_recent_stamps_spoiled(new[path], scanned_at)) for path in changed)
        self._database.executemany("replace into folders values (?, ?, ?, ?, ?)", rows)

    def finish(self, now: int, state: dict[str, Any]) -> None:
        self._changed |= "judged_for" not in state  # An earlier first reading was cut short.
        if self._changed:
            self._resolve_links()
        if self._changed or not lifecycle_is_current(state, now):
            self._judge(now)

    def _forget(self, path: str) -> tuple[int | None, set[tuple[str, int]]]:
        """Delete a memory's rows, and return the number and the names that it had."""
        run = self._database.execute
        row = run("select number from memories where path = ?", (path,)).fetchone()
        if row is None:
            return None, set()
        self._changed = True
        names = set(run("select key, rule from names where number = ?", row))
        for table in _TABLES_BY_NUMBER:
            run(f"delete from {table} where number = ?", row)
        run("delete from links where source = ?", row)
        run("replace into unindexed values (?)", row)
        return row[0], names

    def _put(self, memory: "Parsed", revision: str, modified: int) -> None:
        from gitmem.model.fields import source_entries

        number, old_names = self._forget(memory.path)
        self._changed = True
        memory_id, fields, body = id_of(memory.path), memory.fields, memory.document.body
        lifecycle = LifecycleFacts(*(getattr(fields, name) for name in LifecycleFacts._fields))
        row = {
            **lifecycle._asdict(),
            "number": number,
            "id": memory_id,
            "path": memory.path,
            "revision": revision,
            "title": fields.title,
            "type": fields.type,
            "tier": fields.tier,
            "class": fields.class_,
            "importance": fields.importance,
            "confidence": fields.confidence,
            "trust": fields.trust,
            "tags": json.dumps(fields.tags),
            "stated_created": fields.created,
            "modified": modified,
            "needs_judging": needs_judging(lifecycle),
            "is_open_task": fold(fields.type) == "task"
            and fold(fields.status).replace(" ", "_") in OPEN_STATUSES,
            **_for_ranking(memory),
            "is_rule": bool(fields.applies_to),
            "first_id": memory_id,
            "folder": folder_of(memory.path),
            "title_key": fold(fields.title),
            "text_key": text_key(body),
            "facets": "".join(facet(key, fold(value)) for key, value in _facets(memory)),
        }
        run, run_many = self._database.execute, self._database.executemany
        insert = f"insert into memories ({', '.join(row)}) values ({', '.join('?' * len(row))})"
        number = run(insert, tuple(row.values())).lastrowid
        details = {
            "fields": memory.document.fields,
            "aliases": fields.aliases,
            "summary": memory.document.header if memory.document.error else fields.description,
            "sources": fields.sources,
            "anchors": memory.markup.anchors,
            "extras": dict(_extras(memory)),
        }
        run("insert into contents values (?, ?, ?)", (number, json.dumps(details), body))
        run("replace into unindexed values (?)", (number,))
        problems = [(number, found.line, found.code, found.message) for found in memory.problems]
        run_many("insert into problems values (?, ?, ?, ?)", problems)
        sources = source_entries(memory.document) if fields.sources else ()
        citations = [(number, str(source["resource"]), json.dumps(source)) for source in sources]
        run_many("insert into citations values (?, ?, ?)", citations)
        if fields.class_ == "procedural":
            run("insert into procedures values (?, ?)", (number, f"{fields.title}\n{body}"))
        globs = [(number, *pattern) for pattern in fields.applies_to]
        run_many("insert into globs values (?, ?, ?, ?)", globs)
        names = names_of(memory_id, fields.title, fields.aliases)
        run_many("insert into names values (?, ?, ?)", [(*name, number) for name in names])
        if not self._was_empty:
            self._leaves.update(leaf_of(key) for key, _ in old_names.symmetric_difference(names))
        first_on_lines = {link.on_its_line: link for link in reversed(memory.markup.links)}
        traits = cache(lambda link: (leaf_of(link.name), points_elsewhere(link, memory_id)))
        run_many(
            f"insert into links values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, {_UNRESOLVED}, '')",
            [(number, *link, *traits(link.anywhere)) for link in reversed(first_on_lines.values())],
        )

    def _resolve_links(self) -> None:
        """Resolve new links, and those that could match a name that was added or removed."""
        run = self._database.execute
        leaves = [(leaf,) for leaf in (*self._leaves, ".", "..") if self._leaves]
        self._database.executemany(f"{_UNRESOLVE} where leaf = ?", leaves)
        names = Resolver(Catalogue(self._database).names)
        number_of = cache(
            lambda id_: run("select number from memories where id = ?", (id_,)).fetchone()[0]
        )
        waiting = run(
            f"select links.rowid, memories.id, {LINK_COLUMNS} from links"
            f" join memories on number = source where target = {_UNRESOLVED}"
        )
        resolved = []
        for rowid, source, *columns in waiting:
            found, anchor = resolve_link(WrittenLink(*columns), source, names)
            resolved.append((number_of(found[0]) if len(found) == 1 else None, anchor, rowid))
        update = "update links set target = ?, target_anchor = ? where rowid = ?"
        self._database.executemany(update, resolved)

    def _judge(self, now: int) -> None:
        """Mark the inactive memories. Record the last and next expiry, to know when to redo it."""
        run = self._database.execute
        links = run(
            "select source, rel, target from links indexed by links_supersession"
            " where rel in ('supersedes', 'superseded_by') and target is not null"
        ).fetchall()
        linked = json.dumps([number for source, _, target in links for number in (source, target)])
        select = f"select number, {', '.join(LifecycleFacts._fields)} from memories where"
        rows = run(
            f"{select} needs_judging union {select} number in (select value from json_each(?))",
            (linked,),
        )
        facts = {number: LifecycleFacts(*columns) for number, *columns in rows}
        verdicts = judge(facts, links, now)
        run("update memories set inactive = '', in_cycle = 0 where inactive != '' or in_cycle")
        self._database.executemany(
            "update memories set inactive = ?, in_cycle = ? where number = ?",
            [(" ".join(why), in_cycle, number) for number, (why, in_cycle) in verdicts.items()],
        )
        expiries = [one.stale_after for one in facts.values() if one.stale_after is not None]
        since = max((moment for moment in expiries if moment <= now), default=None)
        until = min((moment for moment in expiries if moment > now), default=None)
        write_state(self._database, judged_for=(since, until))


def _for_ranking(memory: "Parsed") -> dict[str, object]:
    from gitmem.model.fields import keyed
    from gitmem.model.traits import traits_of

    fields, body = memory.fields, memory.document.body
    typed = {entry.name: entry.node.value for entry in memory.document.entries}
    session, generated = typed.get("session"), typed.get("generated")
    author = keyed(generated).get("by") if isinstance(generated, dict) else None
    traits = traits_of(fields.type, fields.title, body)
    return {
        "session": session.strip() if isinstance(session, str) else "",
        "author": author.strip() if isinstance(author, str) else "",
        "salience": fields.importance if typed.get("importance") else traits.importance,
        "traits": traits.flags,
        "length": len(body),
    }


def _extras(memory: "Parsed") -> Iterator[tuple[str, str]]:
    """The searchable text of unknown header keys, without links, dates, booleans and mappings."""
    for entry in memory.document.entries:
        if not is_known_key(entry.name):
            values = value if isinstance(value := entry.node.value, list) else [value]
            texts = [v for v in values if isinstance(v, str) and not re.search(_NOT_PROSE, v)]
            if texts:
                yield entry.name, ", ".join(texts)


def _facets(memory: "Parsed") -> Iterator[tuple[str, str]]:
    """The (key, value) pairs that filters match: parsed for gitmem's main keys, else as typed."""
    fields = memory.fields
    understood: dict[str, Value] = {
        "type": fields.type,
        "title": fields.title,
        "aliases": list(fields.aliases),
        "tags": list(fields.tags),
        "scope": fields.scope,
        "tier": fields.tier,
        "class": fields.class_,
        "importance": str(fields.importance),
        "confidence": str(fields.confidence),
        "sources": list(fields.sources),
    }
    if fields.status:
        yield "status", fields.status
    typed = {entry.name: entry.node.value for entry in memory.document.entries}
    for key, value in {**typed, **understood}.items():
        yield from _flatten(key, value)


def _flatten(key: str, value: "Value") -> Iterator[tuple[str, str]]:
    if len(key) > _LONGEST_FILTER_KEY:
        return
    if isinstance(value, str):
        yield key, value
    elif isinstance(value, list):
        for item in value:
            yield from _flatten(key, item)
    else:
        for name, item in value.items():
            yield from _flatten(f"{key}.{name.strip().casefold()}", item)
