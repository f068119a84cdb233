"""mait-code: an SQLite database of entries, and of entities with relationships between them.

Older schemas lack the later columns and tables, so each is optional.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from gitmem.errors import GitmemError
from gitmem.exchange.citations import cite, labelled_in
from gitmem.exchange.records import ImportRecord, ImportSource, take_text, values_of
from gitmem.model.header import Value

DATABASE = "memory.db"
_RENAMED = {"entry_type": "type", "memory_class": "class", "created_at": "created"}


def read(source: ImportSource) -> None:
    file = source.path / DATABASE if source.path.is_dir() else source.path
    # Even to read, SQLite leaves files beside a database in WAL mode, unless it is immutable.
    mode = "mode=ro" if Path(f"{file}-wal").exists() else "immutable=1"
    try:
        with closing(sqlite3.connect(f"{file.as_uri()}?{mode}", uri=True)) as database:
            database.row_factory = sqlite3.Row
            database.text_factory = lambda data: data.decode(errors="surrogateescape")
            if not _has_table(database, "memory_entries"):
                raise sqlite3.DatabaseError("it has no table memory_entries")
            _read_entries(source, _rows(database, file, "memory_entries"))
            entities = _read_entities(source, _rows(database, file, "memory_entities"))
            _read_relationships(source, _rows(database, file, "memory_relationships"), entities)
    except (sqlite3.Error, UnicodeError) as error:
        message = f"{file} cannot be read as mait-code's database: {error}"
        hint = "Nothing was imported. Stop mait-code, and copy the file again."
        raise GitmemError(message, hint, code="damaged") from None


Rows = Iterator[tuple[str, str, dict[str, Value]]]
"""Each row's place, its id, and its other columns."""


def _has_table(database: sqlite3.Connection, table: str) -> bool:
    query = "select 1 from sqlite_master where type = 'table' and name = ?"
    return database.execute(query, (table,)).fetchone() is not None


def _rows(database: sqlite3.Connection, file: Path, table: str) -> Rows:
    if _has_table(database, table):
        for number, row in enumerate(database.execute(f"select * from {table} order by rowid"), 1):
            values = values_of(dict(row))
            row_id = take_text(values, "id") or str(number)
            yield f"{file}: {table} row {row_id}", row_id, values


def _read_entries(source: ImportSource, rows: Rows) -> None:
    entries = {}
    for where, row_id, values in rows:
        fields = {_RENAMED.get(column, column): value for column, value in values.items()}
        body = take_text(fields, "content")
        level, project, branch = (take_text(fields, key) for key in ("scope", "project", "branch"))
        if project and level != "global":
            fields["scope"] = f"{project}:{branch}" if branch and level != "project" else project
        elif project:
            fields["project"] = project
        if branch and ":" not in fields.get("scope", ""):
            fields["branch"] = branch
        if "superseded_at" in fields and "superseded_by" not in fields:
            fields["retired"] = {"by": "process:mait-code", "at": fields.pop("superseded_at")}
        cite(fields, labelled_in(body))
        # Row ids repeat between databases, so the key includes the creation time.
        key = f"{row_id}@{fields.get('created', '')}"
        entries[row_id] = ImportRecord(where, key, fields, body, key_is_unique="created" in fields)
    for record in entries.values():
        if successor := take_text(record.fields, "superseded_by"):
            key = entries[successor].key if successor in entries else f"entry {successor}"
            record.relations.append(("superseded_by", key))
        if record.body:
            source.add(record)
        else:
            source.skips.add("empty", record.where)


def _read_entities(source: ImportSource, rows: Rows) -> dict[str, ImportRecord]:
    entities = {}
    for where, row_id, values in rows:
        with source.reading(where):
            name = take_text(values, "name", required=True)
            mapped = {"type": "entity_type", "created": "first_seen"}
            fields: dict[str, Value] = {key: take_text(values, old) for key, old in mapped.items()}
            record = ImportRecord(where, f"entity:{name}", {**values, **fields, "title": name})
            source.add(record)
            entities[row_id] = record
    return entities


def _read_relationships(
    source: ImportSource, rows: Rows, entities: dict[str, ImportRecord]
) -> None:
    for where, _, values in rows:
        start = entities.get(take_text(values, "source_entity_id"))
        end = entities.get(take_text(values, "target_entity_id"))
        if start is None or end is None:
            source.skips.add("a relationship of an entity that is not there", where)
            continue
        rel = take_text(values, "relationship_type") or "related_to"
        start.relations.append((rel, end.key))
        sentence = f"{start.fields['title']} {rel.replace('_', ' ')} {end.fields['title']}"
        context = take_text(values, "context")
        start.body += f"- {sentence}: {context}\n" if context else f"- {sentence}\n"
