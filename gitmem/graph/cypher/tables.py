"""The graph as tables: one for each label of nodes, and one for each relation."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from gitmem.citations.staleness import stale_numbers
from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.index.filters import EVERYTHING
from gitmem.model.dates import iso
from gitmem.model.ids import fold
from gitmem.model.indexed import CHUNK, FUNCTION, MODULE, TYPES
from gitmem.model.vocabulary import PLAIN_RELATION, SUGGESTED_RELATIONS, SUPERSESSION, canonical_key
from gitmem.source_index.citing import CITES, cited

MEMORY = "Memory"
TEXT, TEXTS, INTEGER, TIME = "STRING", "STRING[]", "INT64", "TIMESTAMP"
EDGE_PROPERTIES = {"source": TEXT, "target": TEXT, "relation": TEXT, "line": INTEGER, "state": TEXT}

_SHARED = {
    "id": TEXT,
    "title": TEXT,
    "type": TEXT,
    "scope": TEXT,
    "trust": TEXT,
    "updated": TIME,
    "body": TEXT,
}
_OF_A_MEMORY = {
    **_SHARED,
    "path": TEXT,
    "revision": TEXT,
    "tier": TEXT,
    "class": TEXT,
    "status": TEXT,
    "importance": INTEGER,
    "confidence": "DOUBLE",
    "created": TIME,
    "tags": TEXTS,
    "aliases": TEXTS,
    "sources": TEXTS,
    "inactive": TEXTS,
    "active": "BOOL",
    "stale": "BOOL",
}
_OF_SOURCE = {
    **_SHARED,
    "name": TEXT,
    "root": TEXT,
    "file": TEXT,
    "language": TEXT,
    "kind": TEXT,
    "start_line": INTEGER,
    "end_line": INTEGER,
}
_SOURCE_ENDS = {
    "contains": [(MODULE, FUNCTION), (FUNCTION, FUNCTION)],
    "imports": [(MODULE, MODULE)],
    "calls": [(MODULE, FUNCTION), (FUNCTION, FUNCTION)],
    "inherits": [(FUNCTION, FUNCTION)],
    CITES: [(MEMORY, MODULE), (MEMORY, FUNCTION), (MEMORY, CHUNK)],
}
_OTHER_RELATION = "other_relation"
_MOST_FIELDS = _MOST_RELATIONS = 200


class NodeTable(NamedTuple):
    properties: dict[str, str]
    rows: list[dict[str, Any]]


class GraphTables(NamedTuple):
    """Nodes by label; edges by label, then by their ends' labels. A key a row lacks is null."""

    nodes: dict[str, NodeTable]
    edges: dict[str, dict[tuple[str, str], list[dict[str, Any]]]]


def tables_of(view: View, code: View) -> GraphTables:
    memories = _rows_of(view)
    items = _rows_of(code)
    nodes = {MEMORY: _memories(view, memories)} | {one: NodeTable(_OF_SOURCE, []) for one in TYPES}
    for row in items.values():
        contents = code.catalogue.contents(row.number)
        name = (contents.aliases or [row.title])[0]
        properties = {**_shared(row, contents.body), **contents.fields, "name": name}
        nodes[row.type].rows.append(properties)
    always = (*SUGGESTED_RELATIONS, *SUPERSESSION, PLAIN_RELATION)
    edges: dict[str, Any] = {label: {(MEMORY, MEMORY): []} for label in always}
    edges |= {label: {pair: [] for pair in ends} for label, ends in _SOURCE_ENDS.items()}

    def add(label: str, ends: tuple[str, str], source: Row, target: Row, **more: object) -> None:
        edge = {"source": source.id, "target": target.id, "relation": label, **more}
        edges.setdefault(label, {}).setdefault(ends, []).append(edge)

    links = _links(view, memories)
    labels = _labels(Counter(rel for _, rel, _, _ in links), always)
    for source, rel, target, line in links:
        add(labels[rel], (MEMORY, MEMORY), source, target, relation=rel, line=line)
    for source, rel, target, line in _links(code, items):
        add(rel, (source.type, target.type), source, target, line=line)
    for (memory, item), state in {one[:2]: one.state for one in cited(view, code)}.items():
        if memory in memories:
            add(CITES, (MEMORY, items[item].type), memories[memory], items[item], state=state)
    return GraphTables(nodes, edges)


def _rows_of(view: View) -> dict[int, Row]:
    """The rows that become nodes, by number. Of files that share an id, only one does."""
    by_id = {row.id: row for row in view.catalogue.select(EVERYTHING, "title", 0, 0)}
    return {row.number: row for _, row in sorted(by_id.items())}


def _shared(row: Row, body: str) -> dict[str, Any]:
    own = {name: getattr(row, name) for name in ("id", "title", "type", "scope", "trust")}
    return {**own, "updated": iso(row.updated), "body": body}


def _memories(view: View, rows: dict[int, Row]) -> NodeTable:
    stale, nodes = stale_numbers(view), []
    is_list: dict[str, list[bool]] = defaultdict(list)
    for row in rows.values():
        contents = view.catalogue.contents(row.number)
        typed = {canonical_key(key): value for key, value in contents.fields.items()}
        others = {key: value for key, value in typed.items() if _can_name(key, _OF_A_MEMORY)}
        for key, value in others.items():
            is_list[key].append(isinstance(value, list))
        own = ("path", "revision", "tier", "importance", "confidence", "tags", "inactive")
        nodes.append(
            {
                **{key: _as_texts(value) for key, value in others.items()},
                **_shared(row, contents.body),
                **{name: getattr(row, name) for name in own},
                "class": row.class_,
                "status": row.status or None,
                "created": iso(row.created),
                "aliases": contents.aliases,
                "sources": contents.sources,
                "active": not row.inactive,
                "stale": row.number in stale,
            }
        )
    common = sorted(is_list, key=lambda key: (-len(is_list[key]), key))[:_MOST_FIELDS]
    fields = {key: TEXTS if any(is_list[key]) else TEXT for key in sorted(common)}
    return NodeTable(_OF_A_MEMORY | fields, nodes)


def _as_texts(value: object) -> object:
    """A header value as text or a list of texts. Whatever is nested deeper becomes JSON."""
    return [*map(_as_text, value)] if isinstance(value, list) else _as_text(value)


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _links(view: View, rows: dict[int, Row]) -> list[tuple[Row, str, Row, int]]:
    return [
        (rows[source], rel, rows[target], line)
        for source, rel, target, line in view.catalogue.first_links()
        if source in rows
        and target in rows
        # A link to one of a memory's own headings is no edge.
        and (source != target or rel != PLAIN_RELATION)
    ]


def _labels(counts: Counter[str], always: Iterable[str]) -> dict[str, str]:
    """The label for each relation. It may not equal a label of nodes, in any case of letters."""
    kept = {*always, *(rel for rel, _ in counts.most_common(_MOST_RELATIONS))}
    labels = {}
    for rel in counts:
        label = fold(rel)
        if label.capitalize() in (MEMORY, *TYPES):
            label += "_relation"
        labels[rel] = label if rel in kept and _can_name(label, ()) else _OTHER_RELATION
    return labels


def _can_name(name: str, taken: Iterable[str]) -> bool:
    """Whether the engine accepts a name. It keeps those with a leading underscore for itself."""
    is_plain = name.isprintable() and not set(name) & set("`.*")
    return is_plain and 0 < len(name) <= 100 and name[0] != "_" and name not in taken
