import os

import pytest
from support import write


@pytest.fixture
def closed_folder(store, monkeypatch):
    """Permissions do not bind root, so the system's refusal is played here."""
    write(store.path, {"db/pool.md": "Ten.", "queue.md": "One."})
    store.commit()

    def refusing(call):
        def attempt(path=".", **keywords):
            if not isinstance(path, int) and "/db/" in os.fsdecode(path):
                raise PermissionError(13, "Permission denied", path)
            return call(path, **keywords)

        return attempt

    for name in ("scandir", "lstat"):
        monkeypatch.setattr(os, name, refusing(getattr(os, name)))
    (store.path / "db").chmod(0o700)
    os.utime(store.path / "db")


def test_a_folder_that_cannot_be_read_is_a_problem_and_no_deletion(store, closed_folder):
    assert [(one.path, one.code) for one in store.check().problems] == [("db/", "unreadable")]
    assert not store.commit().changed
