from gitmem import Store
from gitmem.frontends.web.detail import detail


def test_a_memory_that_is_deleted_while_it_is_read_is_shown_as_deleted(store, monkeypatch):
    name, graph = store.add("The kiln is hot").id, Store.graph

    def deleted_meanwhile(self, *arguments, **options):
        store.rm(name)
        return graph(self, *arguments, **options)

    monkeypatch.setattr(Store, "graph", deleted_meanwhile)
    found = detail(store, name, evidence=True)
    assert found.memory is None and "The kiln is hot" in found.rendered.text
