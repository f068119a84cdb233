import re
import sys

import pytest
from support import Cli, git, write

from gitmem import GitmemError, Store
from gitmem.graph.cypher import engine
from gitmem.graph.cypher.vocabulary import FUNCTIONS, SYNONYMS

ODD = "a \"b\", \\ 'c'\n\n=[é🐛]\t\x1b[31m"


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    folder = tmp_path_factory.mktemp("odd [x]'") / "shop"
    write(folder, {"pay.py": "def pay():\n    retry()\n\ndef retry(): ...\n"})
    git(folder, "init", "-q")
    store = Store.init(folder / ".gitmem")
    write(
        store.path,
        """
        === a.md
        ---
        type: decision
        tags: [x, "y, z"]
        importance: 8
        created: 2026-03-02
        Ticket: 0123
        order: [1]
        name: {first: Ada}
        _id: 7
        depends_on: ["[[b]]", "[[missing]]"]
        function: "[[b]]"
        see also: "[[c]]"
        sources: [pay.py::retry]
        ---
        # Create a set
        === b.md
        ---
        order: 2
        depends_on: "[[c]]"
        retired: {by: human:Ada}
        ---
        [[a]] and [[a]] again.
        === c.md
        ---
        depends_on: "[[a]]"
        ---
        === broken.md
        ---
        title: "open
        ---
        """,
    )
    write(store.path, {"odd.md": ODD, "cafe\u0301.md": "", "caf\u00e9.md": ""})
    store.ingest()
    return store


def rows(store, query, parameters=None):
    return [list(row) for row in store.query(query, parameters).rows]


def failure(store, query, **bounds):
    with pytest.raises(GitmemError) as raised:
        store.query(query, **bounds)
    return raised.value


def test_each_relation_is_a_label(graph):
    answer = graph.query("MATCH (x)-[:depends_on]->(y) RETURN x.id, y.id ORDER BY x.id")
    assert answer.columns == ("x.id", "y.id")
    assert (answer.rows, answer.truncated) == ((("a", "b"), ("b", "c"), ("c", "a")), False)
    query = "MATCH (:Memory)-[e]->(:Memory) RETURN type(e) AS t, e.relation, count(*) ORDER BY t"
    assert rows(graph, query) == [
        ["depends_on", "depends_on", 3],
        ["function_relation", "function", 1],
        ["links_to", "links_to", 1],
        ["see also", "see also", 1],
    ]


def test_fields_are_properties(graph):
    query = """MATCH (m:Memory) WHERE m.id IN ['a', 'b'] RETURN m.type, m.tags, m.importance,
        m.created < date('2026-04-01'), m.ticket, m.order, m.name, m.active ORDER BY m.id"""
    assert rows(graph, query) == [
        ["decision", ["x", "y, z"], 8, True, "0123", ["1"], '{"first": "Ada"}', True],
        ["note", [], 5, False, None, ["2"], None, False],
    ]


def test_any_text_comes_back_as_it_is(graph):
    query = "MATCH (m) WHERE m.body = $body OR m.title = 'Create a set' RETURN m.id, $body"
    assert sorted(rows(graph, query, {"body": ODD})) == [["a", ODD], ["odd", ODD]]


def test_nodes_edges_and_paths_can_be_told_apart(graph):
    ((node, edge, path),) = rows(graph, "MATCH p = (x {id: 'a'})-[e:depends_on]->() RETURN x, e, p")
    assert (node["node"], node["label"]) == ("a", "Memory")
    assert node["properties"]["created"] == "2026-03-02T00:00:00Z"
    assert "language" not in node["properties"]
    assert edge == {"edge": "depends_on", "source": "a", "target": "b"}
    assert ([one["node"] for one in path["nodes"]], path["edges"]) == (["a", "b"], [edge])


def test_a_path_uses_no_edge_twice(graph):
    query = "MATCH ({id: 'a'})-[:depends_on*]->(y) RETURN y.id ORDER BY y.id"
    assert rows(graph, query) == [["a"], ["b"], ["c"]]


def test_indexed_code_is_in_the_graph(graph):
    query = """MATCH (m:Memory)-[c:cites]->(f:Function)<-[:calls]-(caller),
        (file:Module)-[:contains]->(caller)
        RETURN m.id, c.state, f.name, caller.id, file.language"""
    assert rows(graph, query) == [["a", "unpinned", "retry", "code:shop/pay.py::pay", "python"]]


def test_the_schema_tells_what_is_there_and_its_examples_run(graph):
    schema = graph.query_schema()
    assert [(node.label, node.count) for node in schema.nodes] == [
        ("Memory", 6),
        ("Module", 1),
        ("Function", 2),
        ("Chunk", 0),
    ]
    assert schema.nodes[0].properties["order"] == "STRING[]"
    assert {edge.label: edge.count for edge in schema.edges}["supports"] == 0
    assert [len(rows(graph, example)) for example in schema.examples] == [3, 1, 2, 0, 1]


def test_each_allowed_function_is_one_of_the_engines_that_only_compute():
    import ladybug

    with ladybug.Database(buffer_pool_size=1 << 26, max_db_size=1 << 28) as database:
        listed = ladybug.Connection(database).execute("CALL show_functions() RETURN *").get_all()
    computing = {name.upper() for name, kind, _ in listed if not re.search("TABLE|COPY", kind)}
    assert FUNCTIONS - computing == set()
    assert set(SYNONYMS.values()) <= FUNCTIONS


def test_a_cut_is_reported(graph, monkeypatch):
    endless = "UNWIND range(1, 99999) AS a UNWIND range(1, 99999) AS b RETURN a, b"
    for query in (endless, f"{endless} LIMIT 9999999999", "RETURN 1 AS x UNION ALL RETURN 2 AS x"):
        answer = graph.query(query, limit=1)
        assert (len(answer.rows), answer.truncated, answer.cut_by) == (1, True, "rows")
    assert not graph.query(f"{endless} LIMIT 2", limit=2).truncated
    monkeypatch.setattr(engine, "ANSWER_BYTES", 250)
    answer = graph.query("UNWIND range(1, 9) AS n RETURN repeat('x', 100)", limit=0)
    assert (len(answer.rows), answer.cut_by) == (2, "size")


def test_time_is_bounded(graph):
    endless = "UNWIND range(1, 99999) AS a UNWIND range(1, 99999) AS b RETURN count(a * b)"
    assert failure(graph, endless, timeout=0.1).code == "query-timeout"
    assert "above 0" in failure(graph, "RETURN 1", timeout=float("nan")).message


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux bounds a process's memory")
@pytest.mark.parametrize(
    "query", ["RETURN size(range(1, 300000000))", "RETURN size(repeat('ab', 1500000000))"]
)
def test_memory_is_bounded(graph, query):
    assert failure(graph, query).code == "query-memory"


def test_the_engines_errors_speak_of_the_query_as_typed(graph):
    assert failure(graph, "MATCH (m) /* x */ RETUR m").message.endswith("column 19: RETUR m")
    assert "{type: 'decision'}" in failure(graph, "MATCH (d:Decision) RETURN d").hint
    assert "relation 'blocks'" in failure(graph, "MATCH (a)-[:blocks]->(b) RETURN a").message
    assert "end needs backticks" in failure(graph, "MATCH (start)-->(end) RETURN start").hint


def test_a_refused_word_in_a_names_place_is_only_a_name(graph, tmp_path):
    write(tmp_path, {"notes.csv": "private\n"})
    assert rows(graph, "WITH 1 AS load, {set: 2} AS copy RETURN load, copy.set") == [[1, 2]]
    smuggled = f"WITH 1 AS x, LOAD FROM '{tmp_path}/notes.csv' RETURN *"
    assert failure(graph, smuggled).code == "query-invalid"


def test_the_graph_follows_the_files_and_outlives_damage(store):
    query = "MATCH (m:Memory) RETURN m.title"
    assert rows(store, query) == []
    write(store.path, {"a.md": "# Kiln"})
    assert rows(store, query) == [["Kiln"]]
    write(store.path, {"a.md": "# Oven"})
    assert rows(store, query) == [["Oven"]]
    files = list(store.path.glob(".git/gitmem/cache/*.graph/*"))
    assert len(files) == 2
    for file in files:
        file.write_text("x" * 9999)
    assert rows(store, query) == [["Oven"]]


def test_without_the_extra_it_says_what_to_install(store, monkeypatch):
    monkeypatch.setitem(sys.modules, "ladybug", None)
    assert '".[cypher]"' in failure(store, "RETURN 1").hint
    assert store.query_schema().nodes[0].count == 0


def test_the_command_line(graph):
    cli = Cli(graph.path)
    query = "MATCH p = (m {id: $id})-[:depends_on]->(), (o {id: 'odd'}) RETURN p, o.body, $n + 1"
    shown = cli("query", "-", "--param", "id=a", "--param", "n=41", stdin=query).stdout
    assert "(a)-[:depends_on]->(b)" in shown and "\\x1b[31m  42" in shown
    cut = cli("query", "MATCH (m) RETURN m.id", "--limit", "1", "--json")
    assert '"truncated": true' in cut.stdout and "Cut after 1 row" in cut.stderr
    assert cli.error("query", "MATCH (m) DELETE m", status=2)["code"] == "query-refused"
    assert "depends_on" in cli("query", "--schema").stdout
