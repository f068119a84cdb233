import pytest
from browsing import STUDIO, commit

from gitmem import Store


@pytest.fixture(scope="session")
def studio(tmp_path_factory):
    """Five memories of two projects, one of them edited once. No test may change it."""
    store = Store.init(tmp_path_factory.mktemp("studio"))
    commit(store, STUDIO.replace("**noon**", "ten"), "Start", "2026-03-05")
    commit(store, STUDIO, "Load later", "2026-03-06")
    return store


@pytest.fixture(autouse=True)
def claudes_folder_is_in_the_home(monkeypatch):
    monkeypatch.delenv("CLAUDE_CONFIG_DIR", raising=False)
