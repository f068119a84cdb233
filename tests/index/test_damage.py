import shutil
import sqlite3
from contextlib import closing

import pytest
from support import ids, write

from gitmem import Store

DAMAGE = {
    "deleted": lambda file: file.unlink(),
    "emptied": lambda file: file.write_bytes(b""),
    "truncated": lambda file: file.write_bytes(file.read_bytes()[: file.stat().st_size // 2]),
    "zeroed": lambda file: file.write_bytes(bytes(file.stat().st_size)),
}


def answers(store):
    hits = ids(store.search("connections")), ids(store.search('"ten connections"'))
    return hits, store.list(), store.show("pool"), store.log()


@pytest.fixture
def store(tmp_path):
    write(tmp_path / "store", {"pool.md": "Ten connections.", "app.md": "Uses [[pool]]."})
    return Store.init(tmp_path / "store")


def cache_files(store):
    return sorted(path for path in (store.path / ".git/gitmem/cache").rglob("*") if path.is_file())


@pytest.mark.parametrize("how", DAMAGE)
def test_damage_to_any_cache_file_changes_no_answer(store, how):
    expected = answers(store)
    assert expected[0] == (["pool"], ["pool"])
    store.reindex()
    for position in range(len(cache_files(store))):
        file = sorted(cache_files(store), key=lambda path: path.suffix)[position]
        DAMAGE[how](file)
        assert answers(store) == expected, file.name
        store.reindex()


@pytest.mark.parametrize("how", DAMAGE)
def test_a_write_works_on_a_wholly_damaged_cache(store, how):
    for file in cache_files(store):
        DAMAGE[how](file)
    store.add("Idle connections close")
    assert sorted(ids(store.search("connections"))) == ["fact/idle-connections-close", "pool"]


def test_the_whole_cache_can_be_deleted(store):
    expected = answers(store)
    shutil.rmtree(store.path / ".git/gitmem/cache")
    assert answers(store) == expected


def test_a_cache_of_another_version_is_not_believed(store):
    expected = answers(store)
    (catalogue,) = (path for path in cache_files(store) if path.suffix == ".db")
    with closing(sqlite3.connect(catalogue)) as database:
        database.executescript("update memories set title = 'Wrong'; pragma user_version = 9999")
    assert answers(store) == expected
