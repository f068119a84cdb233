"""The JSON API says what the command line says, and writes as it does."""

import json
import re
from xml.etree import ElementTree

from support import ROOT, git, ids, write

from gitmem import Store


def test_answers_are_what_json_prints(api, cli, store):
    store.add("Pools hold 20 connections", title="Pool size", tag="db")
    assert api.get("/api/memories/fact/pool-size").json() == cli.json("show", "pool-size")
    assert api.get("/api/log").json() == cli.json("log")


def test_a_memorys_life_is_committed_as_the_git_user_from_the_web(api, store):
    added = api.post(
        "/api/memories", json={"text": "Cache for 5 minutes", "title": "C# cache? 100%"}
    )
    name = added.json()["id"]
    other = store.add("Memory is cheap").id
    steps = [
        ("patch", "memories", {"replace": ["5", "10"], "set": {"importance": 8}, "tag": ["web"]}),
        ("post", "link", {"rel": "depends_on", "target": other}),
        ("post", "unlink", {"rel": "depends_on", "target": other}),
        ("post", "review", {"verdict": "accept"}),
        ("post", "retire", {"reason": "No cache now"}),
        ("post", "restore", {}),
    ]
    for method, route, body in steps:
        assert api.request(method, f"/api/{route}/{name}", json=body).json()["changed"]
    memory = store.show(name)
    assert (memory.body, memory.importance, memory.tags) == ("Cache for 10 minutes", 8, ("web",))
    assert (memory.trust, memory.inactive) == ("human-reviewed", ())

    api.delete(f"/api/memories/{name}", params={"reason": "Gone"})
    assert ids(api.get("/api/memories", params={"deleted": True}).json()) == [name]
    log = store.log(name).results
    assert {(entry.actor, entry.origin) for entry in log} == {("human:Ada Tester", "web")}
    assert (len(log), log[0].reason) == (8, "Gone")
    assert api.post("/api/undo", json={}).json()["ids"] == [name]


def test_a_stale_revision_is_a_conflict_and_an_op_id_writes_once(api, store):
    first = store.add("one")
    edit = {"append": "two", "if_revision": first.revision, "op_id": "save-1"}
    answers = [api.patch(f"/api/memories/{first.id}", json=edit).json() for _ in range(2)]
    assert answers[0] == answers[1]
    refused = api.patch(f"/api/memories/{first.id}", json=edit | {"op_id": "save-2"})
    assert (refused.status_code, refused.json()["error"]["code"]) == (409, "stale-revision")
    assert store.show(first.id).body == "one\n\ntwo"


def test_filters_and_pages(api, store):
    write(
        store.path, {f"{n}.md": f"---\ntype: t{n % 3}\nzone: z{n % 2}\n---\nword" for n in range(6)}
    )
    chosen = {"type": ["t0", "t1"], "where": "zone=z0"}
    assert ids(api.get("/api/memories", params=chosen | {"sort": "title"}).json()) == ["0", "4"]
    page = api.get("/api/search", params={"q": "word", "limit": 4, "offset": 1}).json()
    assert (len(page["results"]), page["total"], page["truncated"]) == (4, 6, True)


def test_bad_input_is_an_error_with_a_cause(api, store):
    for method, path, body, status, cause in [
        ("get", "/api/memories/nothing", None, 404, "nothing"),
        ("get", "/api/memories?limit=many", None, 422, "limit"),
        ("get", "/api/memories?limit=-1", None, 422, "limit"),
        ("get", "/api/memories?tier=top", None, 422, "top"),
        ("get", "/api/memories?where=zone", None, 422, "where"),
        ("get", "/api/memories?tags=db", None, 422, "tags"),
        ("post", "/api/undo?dry_run=true", None, 422, "dry_run"),
        ("post", "/api/memories", None, 422, "text"),
        ("get", "/api/nothing", None, 404, "/api/nothing"),
        ("put", "/api/memories", b"{}", 405, "PUT"),
        ("post", "/api/memories", b'{"text": "x", "tgas": []}', 422, "tgas"),
        ("post", "/api/memories", b'{"text": ', 422, "JSON"),
        ("post", "/api/memories", b'{"text": "\\ud800"}', 422, "UTF-8|unicode"),
        ("post", "/api/memories", b'{"text": "x", "importance": 11}', 422, "importance"),
        ("post", "/api/memories", b"[" * 100_000, 400, "body"),
    ]:
        answer = api.request(method, path, content=body)
        assert answer.status_code == status, answer.text
        assert re.search(cause, answer.json()["error"]["message"])
    assert store.list().total == 0


def test_a_body_needs_no_type_and_may_be_left_out(api, store):
    as_curl_sends = {"Content-Type": "application/x-www-form-urlencoded"}
    added = api.post("/api/memories", content='{"text": "a=b&c"}', headers=as_curl_sends).json()
    assert store.show(added["id"]).body == "a=b&c"
    assert api.post("/api/undo").json()["ids"] == [added["id"]]


def test_a_deleted_memorys_address_leads_to_no_other(api, store):
    write(store.path, {"plan.md": "The old plan", "api/plan.md": "Another"})
    store.rm("plan")
    assert api.get("/api/memories/plan").json()["error"]["code"] == "deleted"
    detail = api.get("/api/detail/plan").json()
    assert (detail["memory"], detail["rendered"]["body"]) == (None, "The old plan")


def test_events_tell_of_a_hand_edit(api, store):
    with api.stream("GET", "/api/events") as events:
        told = (json.loads(line[5:]) for line in events.iter_lines() if line.startswith("data:"))
        next(told)
        write(store.path, {"typed.md": "In an editor"})
        assert "time" in next(told)
        assert ids(api.get("/api/memories").json()) == ["typed"]


def test_drawings_keep_text_as_text(api, store):
    store.add("x", title="<script>alert(1)</script>")
    node = {"id": "a", "kind": "memory", "type": "fact", "label": "<b>&", "x": 0, "y": 0}
    loose = {"source": "a", "target": "absent", "rel": "supports"}
    view = api.post("/api/drawing", json={"nodes": [node], "edges": [loose]})
    for answer, label in ((view, "<b>&"), (api.get("/api/graph.svg"), "<script>alert(1)")):
        assert answer.headers["content-type"] == "image/svg+xml"
        assert label in "".join(ElementTree.fromstring(answer.text).itertext())


def test_a_backup_goes_to_the_data_folder_and_clones(api, store, home, tmp_path):
    store.add("Worth keeping")
    file = api.post("/api/backup").json()["file"]
    assert file.startswith(str(home))
    git(tmp_path, "clone", "-q", file, "restored")
    assert ids(Store.open(tmp_path / "restored").list()) == ["fact/worth-keeping"]


def test_the_personal_store_is_served_before_it_exists(serve):
    api = serve(Store.open(personal=True))
    for path in ("overview", "memories", "graph", "tidy", "sessions", "status", "check", "log"):
        assert api.get(f"/api/{path}").status_code == 200, path
    for path in ("hosts", "indexed", "snapshots"):
        assert api.get(f"/api/{path}").status_code == 200, path
    with api.stream("GET", "/api/events") as events:
        told = (line for line in events.iter_lines() if line.startswith("data:"))
        next(told)
        assert api.post("/api/memories", json={"text": "The first"}).json()["commit"]
        next(told)
    assert api.get("/api/memories").json()["total"] == 1


def test_the_description_is_true_and_the_manual_has_each_route(api, store):
    description = api.get("/openapi.json").json()
    shown = api.get(f"/api/memories/{store.add('x').id}").json()
    assert description["components"]["schemas"]["Memory"]["required"] == list(shown)
    assert description["components"]["securitySchemes"]["token"]["scheme"] == "bearer"
    manual = (ROOT / "docs" / "http.md").read_text("utf-8")
    routes = [
        f"`{method.upper()} {re.sub(r'{(.*?)}', lambda name: name[1].upper(), path)}`"
        for path, methods in description["paths"].items()
        for method in methods
    ]
    assert [route for route in routes if route not in manual] == []
