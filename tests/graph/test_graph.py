import pytest
from support import write

from gitmem import GraphEdge, InvalidInput, NotFound
from gitmem.graph import choosing


@pytest.fixture
def store(store):
    write(
        store.path,
        """
        === hub.md
        ---
        type: Decision
        title: The hub
        depends_on: "[[near]]"
        supersedes: "[[old]]"
        sources: [src/pay.py#L1-L3, "./src/pay.py::charge", "https://example.com/x"]
        ---
        [[near]] [[near#Top]] [[hub]] [[nowhere]]
        === near.md
        [[far]]
        === far.md
        ---
        type: preference
        ---
        === old.md
        === twin.md
        ---
        sources: [src/pay.py]
        ---
        === alone.md
        """,
    )
    return store


def ids(graph):
    return [node.id for node in graph.nodes]


def arrows(graph):
    return {(edge.source, edge.rel, edge.target) for edge in graph.edges}


def test_the_whole_store_has_each_typed_edge_once_and_cited_files(store):
    graph = store.graph()
    assert ids(graph) == ["code:src/pay.py", "hub", "near", "far", "twin", "alone"]
    assert len(graph.edges) == 5
    assert arrows(graph) == {
        ("hub", "depends_on", "near"),
        ("hub", "links_to", "near"),
        ("hub", "cites", "code:src/pay.py"),
        ("twin", "cites", "code:src/pay.py"),
        ("near", "links_to", "far"),
    }
    assert graph.summary.types == {"note": 3, "code": 1, "decision": 1, "preference": 1}
    assert (graph.summary.truncated, graph.summary.notes) == (False, ())


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("near", {"depth": 0}, {"near": 0}),
        ("near", {}, {"near": 0, "hub": 1, "far": 1}),
        ("The hub", {"depth": 10**9, "code": False}, {"hub": 0, "near": 1, "far": 2}),
        ("twin", {"depth": 2}, {"twin": 0, "code:src/pay.py": 1, "hub": 2}),
        ("code:src/pay.py", {}, {"code:src/pay.py": 0, "hub": 1, "twin": 1}),
        ("near", {"type": "preference"}, {"near": 0, "far": 1}),
        ("old", {}, {"old": 0, "hub": 1}),
        ("self", {}, {"self": 0, "far": 1}),
        ("alone", {}, {"alone": 0}),
    ],
)
def test_a_neighbourhood(store, name, options, expected):
    assert {node.id: node.depth for node in store.graph(name, **options).nodes} == expected


def test_filters_and_the_past(store):
    assert ("hub", "supersedes", "old") in arrows(store.graph(inactive=True))
    assert ids(store.graph(type="decision", code=False)) == ["hub"]
    then = store.commit().commit
    store.rm("near")
    assert "near" not in ids(store.graph())
    assert ("near", "links_to", "far") in arrows(store.graph(as_of=then))


def test_one_path_in_two_projects_is_two_files(store):
    for project in ("shop", "blog"):
        source = f"{{resource: README.md, project: {project}}}"
        write(store.path, {f"{project}.md": f"---\nsources: [{source}]\n---\n"})
    assert ids(store.graph("shop", depth=2)) == ["shop", "code:shop/README.md"]


def test_a_memory_named_self_is_the_self_node(store):
    write(store.path, {"self.md": "---\ntier: core\n---\n# Me"})
    graph = store.graph(self_=True)
    assert [node.label for node in graph.nodes if node.id == "self"] == ["Me"]
    assert {edge for edge in arrows(graph) if "self" in edge} == {("far", "about", "self")}


def test_caps_are_reported(store, monkeypatch):
    summary = (graph := store.graph("near", depth=2, limit=2)).summary
    assert [(node.id, node.degree) for node in graph.nodes] == [("near", 2), ("hub", 2)]
    assert (summary.truncated, summary.dropped_nodes, summary.dropped_edges) == (True, 2, 2)
    assert summary.notes == ("Left out: 2 nodes and 2 edges. These are the 2 nearest.",)
    monkeypatch.setattr(choosing, "MOST_EDGES", 3)
    assert store.graph().summary.relations == {"links_to": 2, "depends_on": 1}
    assert not store.graph(limit=0).summary.truncated


def test_a_similar_pair_is_one_edge_that_a_neighbourhood_follows(store, monkeypatch):
    def both_ways(view, numbers):
        alone, far = (view.catalogue.get(name).number for name in ("alone", "far"))
        return [(far, alone, 0.71234), (alone, far, 0.71234)]

    monkeypatch.setattr("gitmem.search.embeddings.optional.similar_pairs", both_ways)
    graph = store.graph("alone", similar=True)
    assert graph.edges == (GraphEdge("alone", "far", "similar", "similar", 0.712),)
    assert ids(store.graph("alone")) == ["alone"]


def test_similar_without_a_model_says_what_it_needs(store):
    assert "gitmem embed" in store.graph(similar=True).summary.notes[0]


def test_bad_requests(store):
    for name in ("nowhere", "code:src/other.py"):
        with pytest.raises(NotFound):
            store.graph(name)
    with pytest.raises(InvalidInput):
        store.graph("hub", depth=-1)
    with pytest.raises(InvalidInput):
        store.graph().draw("png")


def test_the_tree_shows_each_edge_once(cli):
    assert cli("graph").stdout.splitlines() == [
        "hub  The hub",
        "├─ cites → code:src/pay.py",
        "│  └─ ← cites twin  twin",
        "└─ depends_on →, links_to → near  near",
        "   └─ links_to → far  far",
        "",
        "Not connected",
        "alone  alone",
    ]


def test_a_long_cycle_makes_several_shallow_trees(store, cli):
    write(store.path, {f"ring/n{n}.md": f"[[n{(n + 1) % 1500}]]" for n in range(1500)})
    lines = cli("graph", "n0", "--depth", "1000").stdout.splitlines()
    assert sum("links_to" in line for line in lines) == 1500
    assert max(map(len, lines)) < 60


def test_formats_on_the_command_line(cli):
    assert cli("graph", "--format", "JSON").stdout == cli("graph", "--json").stdout
    assert cli.error("graph", "--format", "svg", status=2)["code"] == "usage"
    cut = cli("graph", "--format", "dot", "--limit", "1")
    assert cut.stdout.startswith("digraph") and "Left out: 5 nodes" in cut.stderr
