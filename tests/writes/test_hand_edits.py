import queue
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest
from support import git, write

from gitmem import GitmemError


def test_commit_records_notes_as_they_are_and_nothing_else(store):
    store.add("Gone")
    (store.path / "fact/gone.md").unlink()
    text = b"\xef\xbb\xbf---\r\nTags:   a\r\n---\r\nno newline"
    write(store.path, {"a.md": text, "picture.png": "x"})
    result = store.commit(reason="Tidied")
    assert (sorted(result.ids), store.raw("a")) == (["a", "fact/gone"], text)
    assert git(store.path, "status", "--porcelain") == "?? picture.png"
    assert store.log().results[0].reason == "Tidied"
    assert not store.commit().changed


def test_a_hand_edit_gets_its_own_commit_before_it_is_overwritten(store):
    write(store.path, {"a.md": "By hand"})
    store.edit("a", body="By tool", actor="codex/1.0")
    assert [one.actor for one in store.log("a").results] == ["codex/1.0", "human:Ada Tester"]
    assert store.raw("a", at="HEAD~1") == b"By hand"


def test_a_file_that_was_never_committed_survives_rm(store):
    write(store.path, {"a.md": "By hand"})
    store.rm("a")
    store.restore("a")
    assert store.raw("a") == b"By hand"


def test_conflict_markers_are_not_committed(store):
    write(store.path, {"a.md": "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n"})
    result = store.commit()
    assert (result.changed, result.held) == (False, ("a.md",))


def test_a_rename_by_hand_keeps_the_history(store):
    store.add("Pool")
    (store.path / "fact/pool.md").rename(store.path / "size.md")
    store.commit()
    assert [one.action for one in store.log("size").results] == ["commit", "add"]


@contextmanager
def watching(store):
    """Gives a function that waits for the watcher's next result."""
    results, stop = queue.Queue(), threading.Event()

    def run():
        for result in store.watch(settle=0.05, stop=stop):
            results.put(result)

    thread = threading.Thread(target=run)
    thread.start()
    try:
        yield lambda: results.get(timeout=60)
    finally:
        stop.set()
        thread.join()


def test_watch_commits_earlier_edits_saves_and_deletions(store):
    write(store.path, {"a.md": "1"})
    with watching(store) as next_result:
        assert next_result().summary == "Add a by hand"
        write(store.path, {"a.md": "2"})
        assert next_result().summary == "Edit a by hand"
        (store.path / "a.md").unlink()
        assert next_result().summary == "Delete a by hand"
    assert {one.actor for one in store.log("a").results} == {"human:Ada Tester"}


def test_watch_names_a_secret_and_commits_once_it_is_gone(store):
    write(store.path, {"a.md": "ghp_" + "a" * 36})
    with watching(store) as next_result:
        assert next_result().held == ("a.md",)
        write(store.path, {"a.md": "In the vault"})
        assert next_result().ids == ("a",)


def test_watch_outlasts_a_half_typed_setting(store):
    write(store.path, {"gitmem.toml": "format = 1\ncommit =", "a.md": "x"})
    with watching(store) as next_result:
        assert not next_result().changed
        write(store.path, {"gitmem.toml": "format = 1\n"})
        assert next_result().ids == ("a",)


@pytest.mark.parametrize("is_new", [True, False])
def test_a_text_over_the_limit_is_kept_aside_and_never_committed(store_with, is_new):
    store, text = store_with({"a.md" if is_new else "big.md": "Small."}), "word " * 300_000
    write(store.path, {"big.md": text})
    with pytest.raises(GitmemError, match="too large"):
        store.mv("big", "bigger")
    (note,) = store.rm("big").notes
    assert Path(note.rpartition(" kept in ")[2][:-1]).read_text() == text
    assert "word" not in git(store.path, "log", "-p")
    assert git(store.path, "status", "--porcelain") == ""
