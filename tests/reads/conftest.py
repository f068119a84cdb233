import pytest
from support import git, write

from gitmem import Store


@pytest.fixture
def commit_on(tmp_path):
    """Commits files in `dated` with plain git at noon of a day. None deletes a file."""
    folder = tmp_path / "dated"
    folder.mkdir()
    git(folder, "init", "-q")

    def commit(day, files, message="Save"):
        write(folder, {path: text for path, text in files.items() if text is not None})
        for path in (path for path, text in files.items() if text is None):
            (folder / path).unlink()
        git(folder, "add", "-A")
        dates = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), f"{day}T12:00:00Z")
        git(folder, "commit", "-qm", message, env=dates)
        return git(folder, "rev-parse", "HEAD")

    return commit


@pytest.fixture
def dated(commit_on, tmp_path):
    """A store that began on the first day of 2020."""
    commit_on("2020-01-01", {"gitmem.toml": "format = 1\n"})
    return Store.open(tmp_path / "dated")
