import time

import pytest
from support import write

from gitmem import Store


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """For reads only."""
    return Store.init(tmp_path_factory.mktemp("recall") / "sample", sample=True)


@pytest.fixture
def holding(store):
    """The store, with these files in it."""

    def fill(files):
        write(store.path, files)
        store.commit()
        return store

    return fill


@pytest.fixture
def days_pass(monkeypatch):
    def move(days):
        now = time.time
        monkeypatch.setattr(time, "time", lambda: now() + days * 86_400)

    return move
