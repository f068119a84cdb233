import pytest
from support import git, write

from gitmem import Store


class Project:
    """A repository named `shop` with its store, and the working folder meanwhile."""

    def __init__(self, folder):
        self.folder = folder
        self.store = Store.init(folder / ".gitmem")

    def ingest(self, files=""):
        write(self.folder, files)
        return self.store.ingest()

    def ids(self, *types):
        page = self.store.list(type=types or ("Module", "Function", "Chunk"), limit=0)
        return sorted(entry.id.removeprefix("code:shop/") for entry in page.results)

    def show(self, name):
        return self.store.show(f"code:shop/{name}")

    def edges(self, *relations):
        """Lines such as `a.py::f calls b.py::g`."""
        return sorted(
            f"{name} {link.rel} {link.target.removeprefix('code:shop/')}"
            for name in self.ids("Module", "Function")
            for link in self.show(name).links
            if link.rel in relations
        )


@pytest.fixture
def project(tmp_path, monkeypatch):
    folder = tmp_path / "shop"
    folder.mkdir()
    git(folder, "init", "-q")
    git(folder, "commit", "-qm", "Start", "--allow-empty")
    monkeypatch.chdir(folder)
    return Project(folder)
