"""The graph as tables: one for each label of nodes, and one for each relation."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from gitmem.code import stale_numbers
from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.index.filters import EVERYTHING
from gitmem.indexed.citing import CITES, cited
from gitmem.model.dates import iso
from gitmem.model.ids import fold
from gitmem.model.indexed import CHUNK, FUNCTION, MODULE, TYPES
from gitmem.model.vocabulary import PLAIN_RELATION, SUGGESTED_RELATIONS, SUPERSESSION, canonical_key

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


class Nodes(NamedTuple):
    properties: dict[str, str]
    rows: list[dict[str, Any]]


class Tables(NamedTuple):
    """Edges are by label, and then by the labels of their ends. An absent value is null."""

    nodes: dict[str, Nodes]
    edges: dict[str, dict[tuple[str, str], list[dict[str, Any]]]]


def tables_of(present: View, code: View) -> Tables:
    memories = _rows_of(present)
    entries = _rows_of(code)
    nodes = {MEMORY: _memories(present, memories)} | {one: Nodes(_OF_SOURCE, []) for one in TYPES}
    for row in entries.values():
        contents = code.catalogue.contents(row.number)
        name = (contents.aliases or [row.title])[0]
        nodes[row.type].rows.append(
            {**_shared(row, contents.body), **contents.fields, "name": name}
        )
    always = (*SUGGESTED_RELATIONS, *SUPERSESSION, PLAIN_RELATION)
    edges: dict[str, Any] = {label: {(MEMORY, MEMORY): []} for label in always}
    edges |= {label: {pair: [] for pair in ends} for label, ends in _SOURCE_ENDS.items()}

    def add(label: str, ends: tuple[str, str], source: Row, target: Row, **more: object) -> None:
        edge = {"source": source.id, "target": target.id, "relation": label, **more}
        edges.setdefault(label, {}).setdefault(ends, []).append(edge)

    links = _links(present, memories)
    labels = _labels(Counter(rel for _, rel, _, _ in links), always)
    for source, rel, target, line in links:
        add(labels[rel], (MEMORY, MEMORY), source, target, relation=rel, line=line)
    for source, rel, target, line in _links(code, entries):
        add(rel, (source.type, target.type), source, target, line=line)
    for (memory, entry), state in {one[:2]: one.state for one in cited(present, code)}.items():
        if memory in memories:
            add(CITES, (MEMORY, entries[entry].type), memories[memory], entries[entry], state=state)
    return Tables(nodes, edges)


def _rows_of(view: View) -> dict[int, Row]:
    """Of files that share an id, only one can be a node."""
    by_id = {row.id: row for row in view.catalogue.select(EVERYTHING, "title", 0, 0)}
    return {row.number: row for _, row in sorted(by_id.items())}


def _shared(row: Row, body: str) -> dict[str, Any]:
    own = {name: getattr(row, name) for name in ("id", "title", "type", "scope", "trust")}
    return {**own, "updated": iso(row.updated), "body": body}


def _memories(view: View, rows: dict[int, Row]) -> Nodes:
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
    return Nodes(_OF_A_MEMORY | fields, nodes)


def _as_texts(value: object) -> object:
    """A header's scalars are text already, and what is nested becomes JSON."""
    if isinstance(value, list):
        return [
            one if isinstance(one, str) else json.dumps(one, ensure_ascii=False) for one in value
        ]
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _links(view: View, rows: dict[int, Row]) -> list[tuple[Row, str, Row, int]]:
    query = "select source, rel, target, min(line) from links group by 1, 2, 3"
    return [
        (rows[source], rel, rows[target], line)
        for source, rel, target, line in view.database.execute(query)
        if source in rows
        and target in rows
        # A link to one of a memory's own headings is no edge.
        and (source != target or rel != PLAIN_RELATION)
    ]


def _labels(counts: Counter[str], always: Iterable[str]) -> dict[str, str]:
    """Labels of nodes and edges share their names, whatever the case."""
    kept = {*always, *(rel for rel, _ in counts.most_common(_MOST_RELATIONS))}
    labels = {}
    for rel in counts:
        label = fold(rel) + "_relation" * (fold(rel).capitalize() in (MEMORY, *TYPES))
        labels[rel] = label if rel in kept and _can_name(label, ()) else _OTHER_RELATION
    return labels


def _can_name(name: str, taken: Iterable[str]) -> bool:
    """The engine keeps names that start with an underscore for itself."""
    is_plain = name.isprintable() and not set(name) & set("`.*")
    return is_plain and 0 < len(name) <= 100 and name[0] != "_" and name not in taken
