"""Who is answered, and what a request cannot reach."""

import http.client
import re

import pytest
from support import code_repository, git, write

from gitmem import Store
from gitmem.frontends.web.guard import MAX_BODY_BYTES


def operations(api):
    paths = api.get("/openapi.json").json()["paths"]
    return [(method, re.sub(r"\{\w+\}", "a", path)) for path in paths for method in paths[path]]


def code_of(response):
    return response.status_code, response.json()["error"]["code"]


def test_only_the_pages_own_files_need_no_token(api):
    routes = [*operations(api), ("post", "/mcp"), ("get", "/openapi.json"), ("post", "/")]
    token = api.serving.token
    del api.headers["Authorization"]
    assert {code_of(api.request(*route)) for route in routes} == {(401, "unauthorized")}
    for wrong in ("Bearer", f"Bearer {token}x", f"Basic {token}", token, "Bearer é".encode()):
        assert api.get("/api/stores", headers={"Authorization": wrong}).status_code == 401
    assert api.get("/api/stores", headers={"Authorization": f"bearer {token}"}).status_code == 200
    assert api.get("/api/stores", params={"token": token}).status_code == 200
    assert api.post("/api/commit", params={"token": token}, json={}).status_code == 401
    for path in ("/", "/health", "/static/page.js", "/static/licences.txt"):
        assert api.get(path).status_code == 200


def test_other_hosts_and_origins_are_refused_even_with_the_token(api):
    port = api.serving.port
    for host in ("example.com", f"127.0.0.1.example.com:{port}", "localhost:1@example.com", ""):
        for path in ("/", "/ui/graph", "/mcp"):
            assert code_of(api.get(path, headers={"Host": host})) == (403, "bad-host")
    for origin in ("https://example.com", "null", f"http://127.0.0.1:{port + 1}"):
        answer = api.post("/api/memories", json={"text": "x"}, headers={"Origin": origin})
        assert code_of(answer) == (403, "bad-origin")
        assert "access-control-allow-origin" not in answer.headers
    forwarded = {"Host": "localhost:9000", "Origin": "http://localhost:9000"}
    assert api.get("/api/memories", headers=forwarded).json()["total"] == 0


def test_every_answer_carries_the_content_policy(api):
    for answer in (api.get("/"), api.get("/nowhere"), api.get("/", headers={"Host": "x"})):
        policy = answer.headers["content-security-policy"]
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy
        assert answer.headers["x-content-type-options"] == "nosniff"


def test_a_body_past_the_limit_is_refused_before_it_is_sent(api, store):
    connection = http.client.HTTPConnection("127.0.0.1", api.serving.port, timeout=30)
    headers = {"Authorization": api.headers["Authorization"], "Content-Length": str(1 << 40)}
    connection.request("POST", "/api/memories", headers=headers)
    assert connection.getresponse().status == 413
    connection.close()

    unannounced = (b" " * 65536 for _ in range(MAX_BODY_BYTES // 65536 + 1))
    assert code_of(api.post("/api/memories", content=unannounced)) == (413, "too-large")
    assert code_of(api.post("/api/memories", json={"text": "x" * 1_100_000})) == (413, "too-large")
    assert store.list().total == 0


def test_no_path_leaves_the_store_or_the_code_root(serve, tmp_path):
    project = code_repository(tmp_path / "project")
    store = Store.init(project / ".gitmem")
    write(tmp_path, {"private.md": "outside-text\n", "project/notes.md": "outside-text\n"})
    (project / "src" / "link.py").symlink_to(tmp_path / "private.md")
    (store.path / "link.md").symlink_to(tmp_path / "private.md")
    cited = ["../private.md", str(tmp_path / "private.md"), "src/link.py", "src/app.py"]
    write(store.path, {"cites.md": f"---\nsources: {cited}\n---\nx"})
    api = serve(store)

    for name in (
        "..%2Fnotes",
        "..%2F..%2Fprivate.md",
        f"{tmp_path}/private",
        "link",
        ".git/config",
    ):
        for route in ("/api/memories", "/api/detail", "/api/rendered", "/agent/recall", "/static"):
            assert api.get(f"{route}/{name}").status_code == 404
        assert api.delete(f"/agent/recall/{name}").status_code == 404
    texts = [one["text"] for one in api.get("/api/detail/cites").json()["cited"]]
    assert [bool(text) for text in texts] == [False, False, False, True]
    assert code_of(api.get("/api/memories", params={"store": str(project)})) == (404, "no-store")
    assert api.post("/api/ingest", json={"name": str(tmp_path)}).status_code == 404


def test_read_only_refuses_every_write(serve, store):
    store.add("Kept as it is", title="a")
    head = git(store.path, "rev-parse", "HEAD")
    api = serve(store, read_only=True)
    answers = {
        path: api.request(method, path, json={}).status_code
        for method, path in operations(api)
        if method != "get"
    }
    allowed = {path for path, status in answers.items() if status != 403}
    assert allowed == {"/api/preview", "/api/query", "/api/drawing"}
    assert api.get("/api/memories/a").json()["body"] == "Kept as it is"
    assert git(store.path, "rev-parse", "HEAD") == head


@pytest.mark.parametrize("alone", [False, True])
def test_other_known_stores_are_offered_unless_one_was_named(serve, store, tmp_path, alone):
    Store.init(tmp_path / "vault").add("Only in the vault")
    api = serve(store, alone=alone)
    offered = api.get("/api/stores").json()["results"]
    assert [one["name"] for one in offered] == ["store", "vault"][: 1 if alone else 2]
    totals = [
        api.get("/api/memories", params={"store": one["key"]}).json()["total"] for one in offered
    ]
    assert totals == [0, 1][: len(offered)]
