from support import ids


def test_each_has_a_list_and_a_search_of_its_own(store):
    live, retired, deleted = (store.add(f"The {name} pool").id for name in ("new", "old", "odd"))
    store.retire(retired, reason="Replaced")
    store.rm(deleted)
    assert ids(store.search("pools")) == [live]
    assert ids(store.list(retired=True)) == ids(store.search("pools", retired=True)) == [retired]
    assert ids(store.search("pools", deleted=True)) == [deleted]
    assert ids(store.search("pools", deleted=True, type="task")) == []
    assert ids(store.search("elephants", deleted=True)) == []
