"""Describes the labels, properties and functions that a query can use, without the engine."""

from gitmem.graph.cypher.results import EdgeLabel, GraphSchema, NodeLabel
from gitmem.graph.cypher.tables import EDGE_PROPERTIES, tables_of
from gitmem.graph.cypher.vocabulary import FUNCTIONS, SYNONYMS
from gitmem.index.cache import View
from gitmem.source_index.cache import read_indexed

_EXAMPLES = (
    "MATCH (x)-[:depends_on]->(y) RETURN x.id, y.id",
    "MATCH (m:Memory {type: 'decision'}) WHERE m.active RETURN m.title ORDER BY m.importance DESC",
    "MATCH (m:Memory) UNWIND m.tags AS tag RETURN tag, count(*) AS uses ORDER BY uses DESC",
    "MATCH path = (:Memory)-[:supersedes*1..5]->(:Memory) RETURN path",
    "MATCH (m:Memory)-[:cites]->(f:Function)<-[:calls]-(caller) RETURN m.id, f.name, caller.id",
)


def schema_of(view: View) -> GraphSchema:
    tables = read_indexed(view, lambda code: tables_of(view, code))
    nodes = [
        NodeLabel(label, len(rows), dict(held)) for label, (held, rows) in tables.nodes.items()
    ]
    edges = [
        EdgeLabel(label, sum(map(len, by_ends.values())), tuple(by_ends), dict(EDGE_PROPERTIES))
        for label, by_ends in tables.edges.items()
    ]
    edges.sort(key=lambda edge: (-edge.count, edge.label))
    functions = sorted(name.lower() for name in (*FUNCTIONS, *SYNONYMS))
    return GraphSchema(tuple(nodes), tuple(edges), _EXAMPLES, tuple(functions))
