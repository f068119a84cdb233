import pytest
from support import ids, write

from gitmem import AmbiguousName, GitmemError, NotFound

RETRY = "code:shop/pay/retry.py"


@pytest.fixture
def store(project):
    project.ingest(
        """
        === pay/retry.py
        LIMIT = "kiln"

        class Retry:
            def run(self):
                return "kiln glaze"

            def stop(self): ...

        def wait():
            return 1
        === docs/retry.md
        # Retries
        The kiln cools.
        ## Budget
        Three.
        """
    )
    return project.store


def citers(store, name):
    return [link.source for link in store.show(name).backlinks if link.rel == "cites"]


def test_source_appears_only_when_asked_for(store):
    memory = store.add("The kiln is hot").id
    assert ids(store.search("kiln")) == ids(store.list(inactive=True)) == [memory]
    assert "code:" not in store.context("how does the kiln glaze retry run").text
    assert ids(store.search("kiln", type="Module")) == [RETRY]
    assert ids(store.search("kiln", type="function")) == [f"{RETRY}::Retry.run"]
    assert ids(store.search("kiln", type="CHUNK")) == ["code:shop/docs/retry.md#L1-L2"]
    assert {hit.trust for hit in store.search("kiln", type=["Module", "Chunk"]).results} == {
        "indexed-source"
    }


def test_filters_narrow_it(store):
    classes = [f"{RETRY}::Retry"]
    assert ids(store.list(type="Class")) == classes
    assert ids(store.list(type="Function", where={"kind": "class"})) == classes
    assert store.list(type="Function", scope="shop", where={"file": "pay/retry.py"}).total == 4
    assert store.list(type="Function", scope="other").total == 0
    assert store.list(type="Function", as_of="HEAD").total == 0


def test_memories_of_the_same_or_another_type_share_the_page(store):
    own = store.add("A kiln module", type="module").id
    assert set(ids(store.search("kiln", type="module"))) == {own, RETRY}
    pages = [store.list(type=["module", "Chunk"], sort="title", limit=3, offset=n) for n in (0, 3)]
    titles = [entry.title for page in pages for entry in page.results]
    assert titles == ["A kiln module", "pay/retry.py", "Retries", "Retries › Budget"]
    assert [(page.total, page.truncated) for page in pages] == [(4, True), (4, False)]


def test_an_end_of_an_id_finds_it(store, project):
    for name in ("pay/retry.py::Retry.run", "retry.py::Retry::run", "code:::Retry.run"):
        assert store.show(name).id == f"{RETRY}::Retry.run"
    assert store.raw(f"{RETRY}::wait") == b"def wait():\n    return 1\n"
    project.ingest({"old/retry.py": "def wait(): ...\n"})
    with pytest.raises(AmbiguousName):
        store.show("retry.py::wait")
    for name in ("code:etry.py", "std::vec", "code:", "code:%", "code:\udcff"):
        with pytest.raises(NotFound):
            store.show(name)


def test_a_memory_keeps_a_name_that_looks_like_source(store):
    write(store.path, {"code:x.md": "---\naliases: [retry.py::wait]\n---\nmine"})
    assert store.show("code:x").body == store.show("retry.py::wait").body == "mine"
    assert store.edit("code:x", append="too").changed


def test_a_class_shows_its_methods_by_their_heads(store):
    body = store.show(f"{RETRY}::Retry").body
    assert body == "class Retry:\n    def run(self): …\n\n    def stop(self): ..."


@pytest.mark.parametrize(
    "write_",
    [
        lambda store, name: store.edit(name, append="x"),
        lambda store, name: store.rm(name),
        lambda store, name: store.mv(name, "other"),
        lambda store, name: store.retire(name, reason="x"),
        lambda store, name: store.link(name, "supports", store.add("x").id),
        lambda store, name: store.link(store.add("x").id, "supports", name),
        lambda store, name: store.review(name, "accept"),
    ],
)
def test_it_cannot_be_edited(store, write_):
    with pytest.raises(GitmemError) as raised:
        write_(store, f"{RETRY}::wait")
    assert raised.value.code == "indexed-source" and "--cite" in raised.value.hint


def test_it_links_to_the_memories_that_cite_it(store):
    lines = store.add("Lines", cite=["pay/retry.py#L5"]).id
    symbol = store.add("Symbol", cite=["pay/retry.py::wait"]).id
    whole = store.add("Whole", cite=["pay/retry.py", "docs/retry.md#L4"]).id
    write(store.path, {"typed.md": "---\nsources: [pay/retry.py::Retry.stop]\n---\n"})
    assert citers(store, RETRY) == [lines, symbol, whole, "typed"]
    assert citers(store, f"{RETRY}::Retry") == [lines, "typed"]
    assert citers(store, f"{RETRY}::Retry.run") == [lines]
    assert citers(store, f"{RETRY}::wait") == [symbol]
    assert citers(store, "code:shop/docs/retry.md#L1-L2") == []
    assert citers(store, "code:shop/docs/retry.md#L3-L4") == [whole]


def test_a_citation_follows_its_code_before_and_after_the_next_ingest(store, project):
    memory = store.add("Glaze", cite=["pay/retry.py::Retry.run"]).id
    file = project.folder / "pay/retry.py"
    file.write_text("\n" * 5 + file.read_text())
    assert store.show(f"{RETRY}::wait").stale
    assert [hit.stale for hit in store.search("glaze", type="Function").results] == [True]
    for _ in ("before", "after"):
        assert citers(store, f"{RETRY}::Retry.run") == [memory]
        assert citers(store, f"{RETRY}::wait") == []
        store.ingest()
    assert not store.show(f"{RETRY}::wait").stale
