import pytest
from support import git, ids, write

from gitmem.settings.projects import working_in


@pytest.fixture
def why(project):
    project.store.add("File", cite="pay/retry.py")
    project.store.add("Function", cite=["pay/retry.py::charge", "pay/retry.py::LIMIT"])
    project.store.add("Line", cite="pay/retry.py#L9")
    write(project.store.path, {"fact/typed.md": "---\nsources: pay/retry.py#L3\n---\n"})
    return lambda *place, **options: " ".join(
        name.removeprefix("fact/") for name in ids(project.store.why(*place, **options))
    )


def test_a_file_a_line_a_range_a_symbol_or_a_folder(project, why):
    assert why("pay/retry.py") == why("pay") == why(".") == "file function typed line"
    assert why("pay/retry.py:9") == why("pay/retry.py::charge") == "line function file"
    assert why("pay/retry.py#L2-L4") == "function typed file"
    assert why("pay/retry.py", limit=1, offset=1) == "function"
    assert why("README.md") == why("pay/retry.py:99") == why("pa") == why("/etc/passwd") == ""
    with working_in(project.folder / "pay"):
        assert why("retry.py:1") == "file"


def test_code_is_found_where_it_now_stands(project, why):
    git(project.folder, "mv", "pay/retry.py", "charge.py")
    project.change("LIMIT = 3", "\n\nLIMIT = 3", path="charge.py")
    assert why("charge.py:11") == "line function file"
    assert why("charge.py:9") == "function file"
    found = project.store.why("charge.py:11").results[0]
    assert (found.state, found.now) == ("moved", "charge.py#L11-L11")
    assert why("pay/retry.py") == "file function line typed"


def test_inactive_memories_only_when_asked_for(project, why):
    project.store.retire("line", reason="No longer so")
    assert why("pay/retry.py:9") == "function file"
    assert why("pay/retry.py:9", inactive=True) == "line function file"
