"""A store that has every kind of cache and local file, and questions that use each of them."""

import os
import shutil
from fnmatch import fnmatch

from faults.writes import CODE
from support import code_repository, ids, write

from gitmem import Store
from gitmem.local_state import host_sessions, sightings

NOTES = {
    "pool.md": "Ten connections.",
    "app.md": "Uses [[pool]] for its connections, and [[nothing]].",
}


def used_store(folder):
    """Leaves the current folder to the caller: `folder`, where the code is."""
    write(folder, {"src/pay.py": CODE, **{f".gitmem/{path}": NOTES[path] for path in NOTES}})
    write(folder, {".gitignore": ".gitmem/\n"})
    store = Store.init(code_repository(folder) / ".gitmem")
    store.add("Retries keep their key", cite="src/pay.py::retry", op_id="once", session="s1")
    store.edit("pool", body="Twenty connections.")
    write(folder, {"src/pay.py": CODE.replace("3", "5")})
    store.ingest()
    return store


def leave_local_files(store):
    store.config("journal_prompts", "true")
    store.context("how many connections has the pool?", session="s1")
    store.used("pool")
    store.prove("pool", ["git", "--version"])
    store.backup(store.path.parent.parent / "memories.bundle")
    sightings.record(store._gateway.layout, "codex", "prompt")
    host_sessions.claim(store._gateway.layout, "s1", "reminder")


def present(store):
    hits = [ids(store.search(query)) for query in ("connections", '"twenty connections"', "retrys")]
    return hits, store.list(), store.show("pool").body, store.log(), store.check()


def past(store):
    return [ids(store.search(word, as_of="HEAD~2")) for word in ("ten", "twenty", "connections")]


def citations(store):
    return store.verify().counts, ids(store.list(stale=True)), ids(store.why("src/pay.py"))


def source(store):
    return ids(store.search("retry", type="function")), store.gaps()


def graph(store):
    return store.query("MATCH (a)-[e]->(b) RETURN a.id, label(e), b.id ORDER BY a.id, b.id").rows


def local(store):
    """What these say may be forgotten, but they must work."""
    assert store.sessions("s1") and store.tidy() and store.used("app") and store.show("pool")
    repeated = store.add("Retries keep their key", cite="src/pay.py::retry", op_id="once")
    told = store.context("how many connections has the pool?", session=os.urandom(8).hex())
    return (
        repeated.id,
        "Twenty" in told.text,
        store.status().counts,
        citations(store),
        source(store),
    )


QUESTIONS = {
    "cache/store.past*": past,
    "cache/store.code*": source,
    "cache/store.graph*": graph,
    "cache/store/verdicts*": citations,
    "cache/*": present,
    "local/*": local,
}


def question_for(name):
    return next(question for pattern, question in QUESTIONS.items() if fnmatch(name, pattern))


def files_of(store, folder=""):
    """By their paths from `.git/gitmem`."""
    top = store.path / ".git/gitmem"
    files = (path for path in (top / folder).rglob("*") if path.is_file())
    return {str(path.relative_to(top)): path for path in sorted(files)}


def put_back(saved, store):
    shutil.rmtree(store.path / ".git/gitmem")
    shutil.copytree(saved, store.path / ".git/gitmem")
