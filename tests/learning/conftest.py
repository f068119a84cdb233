import pytest
from mock_model import MockModel
from support import code_repository

from gitmem import Store


@pytest.fixture(autouse=True)
def no_host_around(monkeypatch):
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "OPENAI_API_KEY"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(folder := code_repository(tmp_path / "shop"))
    return folder


@pytest.fixture
def store(project):
    return Store.init()


@pytest.fixture
def model():
    with MockModel(otherwise='{"memories": []}') as mock:
        yield mock
