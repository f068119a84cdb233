"""grag's export: JSON lines with a schema, nodes of any label, and edges between bare keys.

Indexed code and documents are not memories, but an edge to them is a citation.
"""

import json
from collections import defaultdict
from contextlib import suppress
from typing import Any

from gitmem.exchange.citations import cite, resource_named
from gitmem.exchange.json_lines import read_objects
from gitmem.exchange.records import (
    Damage,
    ImportRecord,
    ImportSource,
    as_value,
    take_text,
    values_of,
)
from gitmem.model.document import tidy_body
from gitmem.model.fields import content_digest
from gitmem.model.header import Value
from gitmem.model.lifecycle import is_obsolete

_SYMBOLS = ("Class", "Function", "Constant")
_INDEXED = (*_SYMBOLS, "Repo", "Module", "TerraformModuleCall", "Document", "Section", "Chunk")
_HISTORY = "_grag_evidence_history"
_TEXT_KEYS = ("body", "text", "content", "summary", "description", "rationale")


def read(source: ImportSource) -> None:
    reader = _GragReader(source)
    read_objects(source, reader.take)
    reader.finish()


class _GragReader:
    def __init__(self, source: ImportSource) -> None:
        self.source = source
        self.last_place = str(source.path)
        self.awaits_completion = False
        self.table_labels: dict[str, tuple[str, str]] = {}
        """For each edge table, the labels of the nodes at its start and end."""
        self.labels: dict[str, str] = {}
        """The label of each node key, for edges whose table is not in the schema."""
        self.code: dict[str, str] = {}
        """The resource to cite for each node of indexed code, or the empty string."""
        self.edges: list[tuple[str, str, str, str]] = []
        self.cited: dict[str, list[str]] = defaultdict(list)
        self.history: dict[str, list[dict[str, Any]]] = defaultdict(list)

    def take(self, where: str, line: dict[str, Any]) -> None:
        self.last_place, kind = where, line.pop("type", None)
        if kind == "grag_export":
            self.awaits_completion = line.get("format_version", 1) != 1
        elif kind == "complete":
            self.awaits_completion = False
        elif kind == "schema":
            tables = line.get("rel_tables") or []
            if not isinstance(tables, list) or not all(isinstance(one, dict) for one in tables):
                raise Damage("`rel_tables` is not a list of objects")
            for table in tables:
                start, end = str(table.get("from_label")), str(table.get("to_label"))
                self.table_labels[str(table.get("name"))] = start, end
        elif kind == "node":
            self._take_node(where, line)
        elif kind == "edge":
            values, keys = values_of(line), ("rel", "from", "to")
            rel, start, end = (take_text(values, key, required=True) for key in keys)
            self.edges.append((where, rel, start, end))
        else:
            self.source.skips.add("a line of an unknown type", where)

    def _take_node(self, where: str, line: dict[str, Any]) -> None:
        properties = line.pop("properties", None) or {}
        if not isinstance(properties, dict):
            raise Damage("`properties` is not an object")
        outer, fields = values_of(line), values_of(properties)
        label, key = (take_text(outer, name, required=True) for name in ("label", "key"))
        name = f"{label}:{key}"
        if label == _HISTORY:
            self.source.skips.add("a row of grag's history", where)
            with suppress(ValueError, RecursionError):
                if isinstance(entry := json.loads(take_text(fields, "metadata")), dict):
                    self.history[take_text(fields, "node_id")].append(entry)
        elif label.startswith("_"):
            self.source.skips.add("grag's own bookkeeping", where)
        elif label in _INDEXED or "_document_state" in fields:
            self.source.skips.add("indexed code or documents, which `gitmem ingest` reads", where)
            self.labels.setdefault(key, label)
            path = "" if label == "Repo" else take_text(fields, "path")
            symbol = key.partition("#")[2] or take_text(fields, "name")
            self.code[name] = f"{path}::{symbol}" if path and label in _SYMBOLS else path
        else:
            self.labels[key] = label
            self._add_memory(ImportRecord(where, name, {**outer, **fields}), label, key)

    def _add_memory(self, record: ImportRecord, label: str, key: str) -> None:
        fields = record.fields
        text_keys = [name for name in _TEXT_KEYS if isinstance(fields.get(name), str)]
        record.body = take_text(fields, *text_keys)
        fields["title"] = take_text(fields, "title", "name") or ("" if record.body else key)
        if "type" in fields:
            fields["original_type"] = fields["type"]
        fields["type"] = label.lower()
        for old, new in (("created_at", "created"), ("_expires_at", "stale_after")):
            if old in fields:
                fields[new] = fields.pop(old)
        # As text, this list of lists would read as a wikilink.
        with suppress(KeyError, ValueError, RecursionError):
            fields["_source_files"] = as_value(json.loads(str(fields["_source_files"])))
        if successor := take_text(fields, "_superseded_by"):
            record.relations.append(("superseded_by", successor))
        self.source.add(record)
        words = str(fields.get("source", "")).split()
        self.cited[record.key] += filter(None, map(resource_named, words))

    def finish(self) -> None:
        if self.awaits_completion:
            with self.source.reading(self.last_place):
                raise Damage("the export ends here, without its `complete` line; export it again")
        for edge in self.edges:
            self._add_edge(*edge)
        for key, record in self.source.records.items():
            cite(record.fields, self.cited[key])
            changes = sorted(self.history[key], key=lambda entry: str(entry.get("recorded_at")))
            with self.source.reading(record.where):
                _set_lifecycle(record, changes[-1] if changes else {})

    def _add_edge(self, where: str, table: str, start_key: str, end_key: str) -> None:
        guessed = self.labels.get(start_key), self.labels.get(end_key)
        labels = self.table_labels.get(table, guessed)
        start, end = f"{labels[0]}:{start_key}", f"{labels[1]}:{end_key}"
        records = self.source.records
        if start in records and end not in self.code:
            # A table's name often ends with the two labels that it joins.
            rel = table.lower().removesuffix(f"_{labels[0]}_{labels[1]}".lower())
            records[start].relations.append((rel, end))
        elif start in records and self.code[end]:
            self.cited[start].append(self.code[end])
        elif end in records and self.code.get(start):
            self.cited[end].append(self.code[start])
        else:
            self.source.skips.add("an edge that is not between memories", where)


def _set_lifecycle(record: ImportRecord, last_change: dict[str, Any]) -> None:
    fields = record.fields
    details = {"at": "recorded_at", "actor": "actor", "reason": "reason"}
    # grag does not say whether an actor is a person, so none of its reviews counts as human.
    signature: dict[str, Value] = {
        "by": "process:grag",
        **values_of({key: last_change.get(theirs) for key, theirs in details.items()}),
    }
    state = take_text(fields, "_evidence_state") or str(fields.get("status", "")).lower()
    has_successor = any(rel == "superseded_by" for rel, _ in record.relations)
    is_ended = state in ("retracted", "expired") or (state == "superseded" and not has_successor)
    if is_ended and not is_obsolete(str(fields.get("status", ""))):
        fields["retired"] = {"reason": f"{state} in grag", **signature}
    review = take_text(fields, "_review_state")
    if review == "disputed":
        fields["disputed"] = signature
    elif review == "accepted":
        if title := " ".join(str(fields["title"]).split()):
            signature = {**signature, "digest": content_digest(title, tidy_body(record.body))}
        fields["verified"] = [signature]
