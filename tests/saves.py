"""Small saves of each program, in the shapes that its source writes."""

import json
import sqlite3
from contextlib import closing

from support import write


def lines(*objects):
    return "".join(json.dumps(one, ensure_ascii=False) + "\n" for one in objects)


def entity(name, *observations, kind="fact", **more):
    return {
        "type": "entity",
        "name": name,
        "entityType": kind,
        "observations": observations,
        **more,
    }


def relation(start, verb, end):
    return {"type": "relation", "from": start, "to": end, "relationType": verb}


def node(label, key, source=None, **properties):
    line = {"type": "node", "label": label, "key": key, "source": source}
    return {**line, "created_at": "2026-03-02T10:15:00.500000", "properties": properties}


def edge(start, table, end):
    return {"type": "edge", "rel": table, "from": start, "to": end, "properties": {}}


def grag(*records, tables=()):
    ends = [dict(zip(("name", "from_label", "to_label"), one, strict=True)) for one in tables]
    opening = {"type": "grag_export", "format_version": 2}, {"type": "schema", "rel_tables": ends}
    return lines(*opening, *records, {"type": "complete"})


def database(file, script):
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript(script)
    return file


MAIT_CODE = """
pragma journal_mode = wal;
create table memory_entries (id integer primary key, content text, entry_type text,
    importance integer, memory_class text, created_at datetime, scope text, project text,
    branch text, superseded_by integer, superseded_at datetime, reviewed_at datetime);
insert into memory_entries values
    (1, 'The kiln fires at 900.', 'fact', 8, 'semantic', '2026-03-02 10:15:00', 'project', 'pots',
        null, 2, '2026-03-03 09:00:00', null),
    (2, 'The kiln fires at 1200.', 'fact', 5, 'semantic', '2026-03-03 09:00:00', 'global', null,
        null, null, null, '2026-04-01 00:00:00'),
    (3, 'Order clay.', 'task', 5, 'episodic', '2026-03-04 09:00:00', 'branch', 'pots', 'glaze',
        null, '2026-03-05 09:00:00', null);
create table memory_entities (id integer primary key, name text, entity_type text,
    first_seen datetime, mention_count integer);
insert into memory_entities values (1, 'Ines', 'person', '2026-03-02 10:15:00', 4),
    (2, 'Kiln', 'tool', '2026-03-02 10:15:00', 1);
create table memory_relationships (id integer primary key, source_entity_id integer,
    target_entity_id integer, relationship_type text, context text);
insert into memory_relationships values (1, 1, 2, 'owns', 'since spring'), (2, 1, 9, 'uses', null);
"""

TEXT_SAVES = {
    "mcp-memory": {
        "memory.jsonl": lines(
            entity("Kiln", "Fires at 1200.", "Source: src/kiln.py:4", kind="tool"),
            entity("Inès", "Runs the studio.", kind="person"),
            relation("Inès", "works with", "Kiln"),
        )
    },
    "grag": {
        "export.jsonl": grag(
            node("Decision", "gas", "src/kiln.py:4-9", title="Use gas", body="It is hotter."),
            node("Task", "order", title="Order gas", body="Two bottles.", status="open"),
            edge("order", "DEPENDS_ON_TASK_DECISION", "gas"),
            tables=[("DEPENDS_ON_TASK_DECISION", "Task", "Decision")],
        )
    },
    "ormah": {
        "nodes/fact_kiln_aa.md": (
            "---\nid: aa\ntype: fact\ntitle: Kiln\nspace: pots\nimportance: 0.85\nstability: 1.0\n"
            "source: agent:claude\ncreated: '2026-03-02T10:15:00.5Z'\ntags:\n- heat\n"
            "connections:\n- edge: part_of\n  target: bb\n  weight: 0.9\n---\n\nFires at 1200."
        ),
        "nodes/project_bb.md": "---\nid: bb\ntype: project\nstability: 1.0\n---\n\nThe studio.",
    },
    "basic-memory": {
        "tools/Kiln- gas.md": (
            "---\ntitle: 'Kiln: gas'\ntype: tool\npermalink: main/tools/kiln-gas\n"
            "created: 2026-03-02\n---\n\n- [fact] Fires at 1200 #heat (new)\n"
            '- "owned by" [[Ines]]\n'
        ),
        "people/Ines.md": "---\ntitle: Ines\npermalink: main/people/ines\n---\n\nRuns it.\n",
    },
    "claude-auto-memory": {
        "projects/-home-ines-pots/memory/MEMORY.md": "# Index\n\n- [Kiln](kiln.md) — its heat\n",
        "projects/-home-ines-pots/memory/kiln.md": "---\nname: kiln\ntype: project\n---\n\n1200.\n",
    },
    "markdown": {
        "kiln.md": "---\ntags: [heat]\nzone: eu  # why\n---\n\n# Kiln\n\n[Clay](stock/clay.md)\n",
        "stock/clay.md": "Stoneware, for the [[kiln]].\n",
    },
    "rules": {"AGENTS.md": "# Pots\n\nA studio.\n\n## Tests\n\nRun `make test`.\n"},
    "jsonl": {
        "all.jsonl": lines({"gitmem": 1, "id": "fact/kiln", "text": "# Kiln\n\nFires at 1200.\n"})
    },
}


def save(folder, format, change=lambda text: text):
    """Write a format's save, and give what `import` is to be told."""
    files = TEXT_SAVES[format]
    write(folder, {path: change(text) for path, text in files.items()})
    return folder / next(iter(files)) if len(files) == 1 else folder


def reasons(result):
    return {one.reason: one.count for one in result.reasons}


def links(store, name):
    return sorted((link.rel, link.target or link.text) for link in store.show(name).links)
