import time

import pytest


@pytest.mark.parametrize("command", ["search amber", "list", "show amber", "log"])
def test_a_read_of_an_unchanged_store_loads_neither_libgit2_nor_yaml(store, cli, command):
    store.add("Amber")
    time.sleep(0.1)  # A file that was written within the clock's grain is read again.
    store.search("amber")
    report = cli(*command.split(), env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    loaded = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert loaded & {"sqlite3", "pygit2", "yaml"} == {"sqlite3"}
