"""Queries on the catalogue, the SQLite cache of what was parsed from each memory."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from gitmem.index.database import read_state, write_state
from gitmem.index.filters import EVERYTHING, Selection
from gitmem.index.scan import Folder, Listing
from gitmem.model.globs import Pattern
from gitmem.model.ids import fold

if TYPE_CHECKING:
    from gitmem.model.links import WrittenLink
    from gitmem.model.problems import Problem

LINK_COLUMNS = "rel, text, name, anchor, wiki, line, start, end"
ORDERS = {
    "updated": "updated desc, last_change desc, created desc, id",
    "created": "created desc, last_change desc, id",
    "importance": "importance desc, updated desc, last_change desc, id",
    "title": "title_key, id",
}
# For a session's start: a preference or procedure counts as much as a very important memory.
_STANDING = (
    "tier = 'core' desc, importance + 4 * (lower(type) in ('preference', 'procedure')) desc,"
    " salience desc, updated desc, id"
)


class Row(NamedTuple):
    number: int
    id: str
    path: str
    revision: str
    title: str
    type: str
    scope: str
    tier: str
    class_: str
    importance: int
    confidence: float
    status: str
    trust: str
    created: int
    updated: int
    first_id: str
    touched: int
    session: str
    author: str
    salience: int
    """Its importance as stated, or else as estimated."""
    traits: int
    length: int
    is_rule: bool
    """Whether it has `applies_to`."""
    tags: tuple[str, ...]
    inactive: tuple[str, ...]


class Contents(NamedTuple):
    body: str
    fields: dict[str, Any]
    aliases: list[str]
    summary: str
    sources: list[str]
    anchors: list[str]
    extras: dict[str, str]
    """The searchable text of each header key that is not ours."""

    @property
    def when(self) -> str:
        """The situations in which the memory matters. It is matched like a title."""
        return self.extras.get("when", "")

    @property
    def prose(self) -> list[str]:
        """The texts that are searched besides the title, aliases and tags."""
        return [self.summary, self.body, *self.extras.values()]

    @property
    def extras_shown(self) -> str:
        return "; ".join(f"{key}: {text}" for key, text in self.extras.items())


class Citation(NamedTuple):
    """One item of a memory's `sources`. `entry` is the whole mapping, including any pin."""

    number: int
    resource: str
    entry: dict[str, Any]


class Edge(NamedTuple):
    """A link with its two ends. An `optional` link may mean an attachment, not a memory.

    A link that is repeated on one line is one edge. `with_repeats` gives one for each place.
    """

    link: "WrittenLink"
    source: str
    source_path: str
    target: str | None
    target_number: int | None
    anchor: str
    optional: bool


_ROWS = f"select {', '.join(name.rstrip('_') for name in Row._fields)} from memories"


def with_repeats(edges: Iterable[Edge], links: Iterable["WrittenLink"]) -> list[Edge]:
    """Some edges of one memory, once for each place among its links."""
    by_key = {edge.link.on_its_line: edge for edge in edges}
    found = ((by_key.get(link.on_its_line), link) for link in links)
    return [edge._replace(link=link) for edge, link in found if edge]


def text_key(text: str) -> str:
    """A short hash of a text, ignoring case and spacing. Different texts may rarely share it."""
    return f"{zlib.crc32(fold(text).encode()):08x}"


class Catalogue:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._run = database.execute

    def state(self) -> dict[str, Any]:
        """What the last refresh recorded. Its `generation` rises with every change."""
        return read_state(self._database)

    def listing(self) -> Listing:
        """The folders and their files' stamps, as the last refresh saw them."""
        return {row[0]: Folder(*row[1:]) for row in self._run("select * from folders")}

    def fingerprint(self) -> str | None:
        """Text that changes whenever a memory's bytes, dates or lifecycle do."""
        columns = "path || revision || inactive || created || updated"
        return self._run(f"select group_concat({columns}) from memories").fetchone()[0] or None

    def get(self, memory_id: str) -> Row | None:
        return next(self._rows("id = ?", memory_id), None)

    def numbered(self, numbers: Iterable[int]) -> dict[int, Row]:
        rows = self._rows("number in (select value from json_each(?))", json.dumps(list(numbers)))
        return {row.number: row for row in rows}

    def under(self, folder: str) -> list[Row]:
        # "0" is the character after "/".
        return list(self._rows("id > ? and id < ? order by id", f"{folder}/", f"{folder}0"))

    def with_text(self, text: str) -> list[Row]:
        rows = list(self._rows("text_key = ? order by created, id", text_key(text)))
        return [row for row in rows if fold(self.contents(row.number).body) == fold(text)]

    def with_title(self, title: str) -> list[Row]:
        return list(self._rows("title_key = ? order by id", fold(title)))

    def uncommitted(self) -> list[Row]:
        return sorted(self._rows("uncommitted"), key=lambda row: row.path)

    def in_cycles(self) -> list[Row]:
        # The first condition makes SQLite use the partial index, as in `inactive_numbers`.
        return list(self._rows("(inactive != '' or in_cycle) and in_cycle"))

    def sharing_an_id(self) -> list[Row]:
        return list(self._rows("id in (select id from memories group by id having count(*) > 1)"))

    def select(self, selection: Selection, order: str, limit: int, offset: int) -> list[Row]:
        columns = _STANDING if order == "standing" else ORDERS[order]
        if selection.last:
            columns = f"number in ({','.join(map(str, selection.last))}), {columns}"
        condition = f"{selection.condition} order by {columns} limit ? offset ?"
        return list(self._rows(condition, *selection.values, limit or -1, offset))

    def count(self, selection: Selection) -> int:
        query = f"select count(*) from memories where {selection.condition}"
        return int(self._run(query, selection.values).fetchone()[0])

    def numbers(self, selection: Selection) -> list[int]:
        query = f"select number from memories where {selection.condition}"
        return [number for (number,) in self._run(query, selection.values)]

    def inactive_numbers(self) -> list[int]:
        return self.numbers(Selection("(inactive != '' or in_cycle) and inactive != ''"))

    def unindexed(self) -> list[int]:
        """The memories that were added, changed or removed since the text index was written."""
        return [number for (number,) in self._run("select number from unindexed")]

    def mark_all_unindexed(self) -> None:
        self._run("replace into unindexed select number from memories")

    def mark_all_indexed(self, checksum: int | None) -> None:
        self._run("delete from unindexed")
        write_state(self._database, text=checksum)

    def ids(self) -> list[str]:
        return [memory_id for (memory_id,) in self._run("select id from memories order by id")]

    def ids_of(self, numbers: Iterable[int]) -> dict[int, str]:
        query = "select number, id from memories where number in (select value from json_each(?))"
        return dict(self._run(query, (json.dumps(list(numbers)),)))

    def revisions(self) -> dict[str, str]:
        return dict(self._run("select path, revision from memories"))

    def numbered_revisions(self) -> dict[int, str]:
        query = "select number, revision from memories where revision != '' order by number"
        return dict(self._run(query))

    def type_counts(self, selection: Selection = EVERYTHING) -> dict[str, int]:
        query = f"select lower(type), count(*) from memories where {selection.condition}"
        return dict(self._run(f"{query} group by 1 order by 2 desc, 1", selection.values))

    def scope_counts(self) -> dict[str, int]:
        return dict(self._run("select scope, count(*) from memories group by 1 order by 2 desc, 1"))

    def authors(self) -> list[str]:
        """Every author, by one index seek each: `select distinct` would read the whole index."""
        later = "select min(author) from memories where author >"
        query = (
            f"with recursive found(name) as ({later} '' union all"
            f" select ({later} name) from found where name is not null)"
            " select name from found where name is not null"
        )
        return [name for (name,) in self._run(query)]

    def in_session(self, session: str) -> list[tuple[int, str, int]]:
        """The number, class and traits of each memory that a session saved, in order."""
        query = "select number, class, traits from memories where session = ? and session != ''"
        return self._run(f"{query} order by created, last_change, id", (session,)).fetchall()

    def files_in(self, folder: str) -> int:
        return self.count(Selection("folder = ?", (folder,)))

    def contents(self, number: int) -> Contents:
        query = "select body, details from contents where number = ?"
        body, details = self._run(query, (number,)).fetchone()
        return Contents(body, **json.loads(details))

    def headers(self, selection: Selection) -> dict[str, dict[str, Any]]:
        """The header of each selected memory, by its id."""
        query = "select id, details from memories join contents using (number)"
        rows = self._run(f"{query} where {selection.condition}", selection.values)
        return {memory_id: json.loads(details)["fields"] for memory_id, details in rows}

    def outlines(self) -> list[tuple[str, str, str, str, int, str, int]]:
        """Each memory's (id, title, type, scope, created, inactive, has problem), newest first."""
        has_problem = "number in (select number from problems)"
        columns = f"id, title, type, scope, created, inactive, {has_problem}"
        return self._run(f"select {columns} from memories order by {ORDERS['created']}").fetchall()

    def bodies(self) -> list[tuple[str, str, str]]:
        """Each memory's (id, labels, body). Labels are tags, aliases and summary, one a line."""
        return self._run(
            "select id, (select group_concat(value, char(10)) from"
            " (select value from json_each(tags)"
            " union all select value from json_each(details, '$.aliases')"
            " union all select json_extract(details, '$.summary'))), body"
            " from memories join contents using (number)"
        ).fetchall()

    def citations(self, numbers: Iterable[int] | None = None) -> list[Citation]:
        """The sources of these memories, or of all, in the order in which they are written."""
        selection = EVERYTHING if numbers is None else EVERYTHING.among(numbers)
        query = f"select number, resource, entry from citations where {selection.condition}"
        rows = self._run(f"{query} order by rowid", selection.values)
        return [Citation(number, resource, json.loads(entry)) for number, resource, entry in rows]

    def citations_naming(self, names: Iterable[str]) -> list[Citation]:
        """The sources whose resource has one of these texts, such as the names of files."""
        query = (
            "select number, resource, entry from citations"
            " where exists (select 1 from json_each(?) where instr(resource, value))"
        )
        rows = self._run(query, (json.dumps(list(names)),))
        return [Citation(number, resource, json.loads(entry)) for number, resource, entry in rows]

    def globs(self) -> dict[int, list[Pattern]]:
        """The patterns of each memory that has `applies_to`, by its number."""
        found: dict[int, list[Pattern]] = {}
        for number, *pattern in self._run("select * from globs order by rowid"):
            found.setdefault(number, []).append(Pattern(*pattern))
        return found

    def procedures_with(self, name: str) -> list[tuple[int, str]]:
        """The number, and the title and body, of each procedure that has this program's name."""
        query = "select number, text from procedures where text glob ?"  # Quicker than `instr`.
        return self._run(query, (f"*{name}*",)).fetchall()

    def names(self, key: str) -> list[tuple[int, str]]:
        """A (rule, id) for each memory with this name key. The rule is why the name matches."""
        query = "select rule, id from names join memories using (number) where key = ?"
        return self._run(query, (key,)).fetchall()

    def problems(self, number: int | None = None) -> list["Problem"]:
        from gitmem.model.problems import problem

        query = "select path, line, code, message from problems join memories using (number)"
        if number is not None:
            return [problem(*row) for row in self._run(f"{query} where number = ?", (number,))]
        closed = self._run("select path from folders where own_stamp = x''")
        message = "the folder cannot be read, so its memories are missing"
        folders = [(path.decode(errors="replace"), 1, "unreadable", message) for (path,) in closed]
        return [problem(*row) for row in (*self._run(query), *folders)]

    def connections(self) -> list[tuple[int, str, int]]:
        """Each (source, relation, target) between two memories, once."""
        query = "select distinct source, rel, target from links where target != source"
        return self._run(query).fetchall()

    def first_links(self) -> list[tuple[int, str, int, int]]:
        """Each (source, relation, target) once, with the first line on which it is written."""
        query = "select source, rel, target, min(line) from links group by 1, 2, 3"
        return self._run(query).fetchall()

    def links_among(self, numbers: Iterable[int]) -> list[tuple[int, int]]:
        among = "in (select value from json_each(?1))"
        query = f"select source, target from links where source {among} and +target {among}"
        return self._run(f"{query} and source != target", (json.dumps(list(numbers)),)).fetchall()

    def supersession(self, number: int, *, older: bool = False) -> list[Row]:
        """The memories that links name as this one's successors or, with `older`, predecessors."""
        rels = ("supersedes", "superseded_by") if older else ("superseded_by", "supersedes")
        linked = (
            "select target from links where source = ?1 and rel = ?2"
            " union select source from links where target = ?1 and rel = ?3"
        )
        return list(self._rows(f"number != ?1 and number in ({linked}) order by id", number, *rels))

    def edges_from(self, number: int) -> list[Edge]:
        return self._edges("source = ?", number)

    def edges_to(self, number: int) -> list[Edge]:
        return self._edges("target = ?", number)

    def edges_with_leaf(self, leaf: str) -> list[Edge]:
        return self._edges("leaf = ?", leaf)

    def edges_to_check(self) -> list[Edge]:
        """The links that are unresolved or ambiguous, or that point to a heading or block."""
        return self._edges("target is null or target_anchor != ''")

    def _rows(self, condition: str, *values: object) -> Iterator[Row]:
        for *columns, tags, inactive in self._run(f"{_ROWS} where {condition}", values):
            tags = tuple(json.loads(tags)) if tags != "[]" else ()
            yield Row._make([*columns, tags, tuple(inactive.split())])

    def _edges(self, condition: str, *values: object) -> list[Edge]:
        from gitmem.model.links import WrittenLink

        rows = self._run(
            f"select {LINK_COLUMNS}, origin.id, origin.path, goal.id, target, target_anchor,"
            " optional from links join memories origin on origin.number = source"
            f" left join memories goal on goal.number = target where {condition}"
            " order by origin.id, line, start",
            values,
        )
        width = len(WrittenLink._fields)
        return [Edge(WrittenLink(*row[:width]), *row[width:]) for row in rows]
