"""While a large store is first read, a few of its files must give the answers that all will."""

from contextlib import closing

from support import ids, write

from gitmem import Store
from gitmem.index.preview import Preview
from gitmem.reads.show import show


def test_each_memory_has_the_links_and_lifecycle_that_the_whole_store_gives_it(tmp_path):
    sample = Store.init(tmp_path / "sample", sample=True)
    for memory_id in ids(sample.list(inactive=True, limit=0)):
        whole, preview = sample.show(memory_id), Preview(sample._gateway.cache)
        with closing(preview.view.database):
            assert preview.cover([memory_id, *(link.target or "" for link in whole.links)])
            early = show(preview.view, memory_id, None)
        for key in ("links", "backlinks", "inactive", "updated"):
            assert getattr(early, key) == getattr(whole, key), (memory_id, key)


def test_a_short_name_is_not_sought_inside_other_words(store):
    notes = {
        "build.md": "---\naliases: [CI]\n---\n",
        "links.md": "See [[ci]].",
        "other.md": "A decision",
    }
    write(store.path, notes)
    preview = Preview(Store.open(store.path)._gateway.cache)
    with closing(preview.view.database):
        assert preview.cover(["ci"])
        assert sorted(preview.view.catalogue.revisions()) == ["build.md", "links.md"]
