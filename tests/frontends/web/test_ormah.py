"""The routes that Ormah's users script."""

import pytest
from support import write

NAME = "décision/2026/use postgres"


@pytest.fixture(autouse=True)
def notes(store):
    header = 'type: decision\nscope: shop\ntags: [db]\ndepends_on: "[[pool]]"\ntitle: Use Postgres'
    write(store.path, {f"{NAME}.md": f"---\n{header}\n---\nIt has rows.\n", "pool.md": "Twenty."})
    store.commit()


def test_the_graph(api):
    graph = api.get("/ui/graph").json()
    nodes = {node["id"]: (node["content"], node["space"], node["tier"]) for node in graph["nodes"]}
    assert nodes == {
        NAME: ("It has rows.", "shop", "working"),
        "pool": ("Twenty.", None, "working"),
    }
    edge = {"source_id": NAME, "target_id": "pool", "edge_type": "depends_on", "weight": 0.5}
    assert (graph["edges"], graph["user_node_id"]) == ([edge], None)


def test_search_gives_a_bare_list(api):
    (hit,) = api.get("/ui/search", params={"q": "rows"}).json()
    assert (hit["id"], hit["title"], hit["_score"] > 0) == (NAME, "Use Postgres", True)
    assert api.get("/ui/search", params={"q": " "}).json() == []


def test_recall_then_delete_then_404(api):
    recalled = api.get(f"/agent/recall/{NAME}").json()
    assert recalled["node_id"] == NAME
    assert "It has rows." in recalled["text"] and "depends_on → pool" in recalled["text"]
    assert api.get(f"/agent/recall/{NAME.replace('/', '%2F')}").json() == recalled
    assert api.delete(f"/agent/recall/{NAME}").json()["node_id"] == NAME
    assert api.get(f"/agent/recall/{NAME}").status_code == 404
    assert api.delete(f"/agent/recall/{NAME}").status_code == 404
    assert api.post(f"/agent/update/{NAME}", json={"title": "x"}).status_code == 404


def test_update_changes_what_is_given_and_null_leaves_alone(api, store):
    def after(**update):
        assert api.post(f"/agent/update/{NAME}", json=update).json()["node_id"] == NAME
        memory = store.show(NAME)
        return memory.body, memory.title, memory.type, memory.tier, memory.tags, memory.scope

    given = {"content": "Rows.", "title": "PG", "type": "fact", "tier": "core", "tags": ["a", "b"]}
    assert after(**given, space=None) == ("Rows.", "PG", "fact", "core", ("a", "b"), "shop")
    assert after(space="web", tags=None)[4:] == (("a", "b"), "web")
    assert after(space="", tags=[])[4:] == ((), "global")
    commits = store.log().total
    assert after() == ("Rows.", "PG", "fact", "core", (), "global")
    assert api.post(f"/agent/update/{NAME}", json={"tier": "top"}).status_code == 422
    assert store.log().total == commits
