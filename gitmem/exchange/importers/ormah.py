"""Ormah: a markdown file for each node, under `nodes/`. Those under `deleted/` are left out."""

from contextlib import suppress
from pathlib import Path

from gitmem.exchange.citations import cite, labelled_in
from gitmem.exchange.notes import note_files, read_note
from gitmem.exchange.records import Damage, ImportRecord, ImportSource, take_text
from gitmem.model.fields import as_list, keyed
from gitmem.model.header import Value
from gitmem.model.ids import id_of
from gitmem.model.parsing import Parsed

_RENAMED = {"space": "scope", "valid_until": "stale_after"}
_NULLS: tuple[Value, ...] = ("", "null", "Null", "NULL", "~", [])


def nodes_folder(folder: Path) -> Path | None:
    """Find `nodes/`, given Ormah's data folder or its `memory` folder."""
    return next(filter(Path.is_dir, (folder / "nodes", folder / "memory" / "nodes")), None)


def read(source: ImportSource) -> None:
    nodes = nodes_folder(source.path)
    for path, file in note_files(source, nodes or source.path):
        with source.reading(str(file)):
            if (note := read_note(path, file)).document.text.strip():
                source.add(_record(str(file), note))
            else:
                source.skips.add("empty", path)
    if nodes and (nodes.parent / "deleted").is_dir():
        for path, _ in note_files(source, nodes.parent / "deleted"):
            source.skips.add("deleted in Ormah", f"deleted/{path}")
    for record in source.records.values():
        # A link to a missing node would show only its id, which `connections` still has.
        record.relations = [
            (rel, key)
            for rel, key in record.relations
            if key in source.records or rel == "superseded_by"
        ]


def _record(where: str, note: Parsed) -> ImportRecord:
    header = keyed(note.document.fields).items()
    fields = {_RENAMED.get(key, key): value for key, value in header if value not in _NULLS}
    uuid = take_text(fields, "id")
    relations = list(map(_relation, as_list(fields.get("connections", []))))
    if successor := take_text(fields, "superseded_by"):
        relations.append(("superseded_by", successor))
    with suppress(KeyError, ValueError):
        if 0 <= (share := float(str(fields["importance"]))) <= 1:
            fields["importance"] = str(max(1, int(share * 10 + 0.5)))
    if author := take_text(fields, "source"):
        signature: dict[str, Value] = {"by": author}
        if written := fields.get("updated") or fields.get("created"):
            signature["at"] = written
        fields.setdefault("generated", signature)
    key, body = uuid or id_of(note.path), note.document.body
    cite(fields, labelled_in(body))
    return ImportRecord(where, key, fields, body, relations, key_is_unique=bool(uuid))


def _relation(connection: Value) -> tuple[str, str]:
    if not isinstance(connection, dict):
        raise Damage("each of `connections` needs a `target`")
    values = keyed(connection)
    return take_text(values, "edge") or "related_to", take_text(values, "target", required=True)
