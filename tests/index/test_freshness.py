import os
import shutil
import time

import pytest
from support import git, ids, write

from gitmem.index.refresh import Refresh


def test_an_edit_in_place_of_the_same_size_is_seen_at_once(store):
    for word in ("amber", "birch", "cedar", "delta", "ember", "flint"):
        write(store.path, {"a.md": word})
        assert store.show("a").body == word
        assert ids(store.search(word)) == ["a"]


def test_an_edit_that_puts_the_modification_time_back_is_seen(store):
    for word in ("amber", "birch"):
        write(store.path, {"a.md": word})
        os.utime(store.path / "a.md", (1000, 1000))
        assert store.show("a").body == word


def test_a_save_by_rename_and_a_delete_by_git_are_seen(store):
    store.add("Amber")
    write(store.path, {"draft.tmp": "Birch"})
    os.replace(store.path / "draft.tmp", store.path / "fact/amber.md")
    assert ids(store.search("birch")) == ["fact/amber"]
    git(store.path, "rm", "-qf", "fact/amber.md")
    assert ids(store.search("birch")) == []


def test_links_follow_a_folder_that_is_renamed_then_deleted(store):
    write(store.path, {"db/pool.md": "Ten", "app.md": "[[pool]]"})
    assert store.show("app").links[0].target == "db/pool"
    (store.path / "db").rename(store.path / "infra")
    assert store.show("app").links[0].target == "infra/pool"
    shutil.rmtree(store.path / "infra")
    assert store.show("app").links[0].target is None


def test_ignore_rules_apply_as_soon_as_they_change(store):
    write(store.path, {"drafts/a.md": "One"})
    assert ids(store.list()) == ["drafts/a"]
    write(store.path, {".gitignore": "drafts/\n"})
    assert ids(store.list()) == []
    (store.path / ".gitignore").unlink()
    assert ids(store.list()) == ["drafts/a"]


def test_a_memory_expires_with_no_change_to_its_file(store, monkeypatch):
    store.add("Freeze deploys", expires="2d")
    now = time.time()
    for days, inactive in [(1, ()), (3, ("expired",)), (1, ())]:
        moment = now + days * 86400
        monkeypatch.setattr(time, "time", lambda moment=moment: moment)
        monkeypatch.setattr(time, "time_ns", lambda moment=moment: int(moment * 10**9))
        assert store.show("freeze-deploys").inactive == inactive
        assert ids(store.search("freeze")) == ([] if inactive else ["fact/freeze-deploys"])


@pytest.mark.parametrize("command", [("switch", "-q"), ("reset", "-q", "--hard")])
def test_history_is_read_again_if_git_was_elsewhere_during_a_refresh(store, monkeypatch, command):
    git(store.path, "branch", "before")
    store.add("The kiln is hot")
    git(store.path, "commit", "-q", "--allow-empty", "-m", "So that a refresh is due")
    back = "main" if command[0] == "switch" else git(store.path, "rev-parse", "HEAD")
    run = Refresh.run

    def elsewhere_meanwhile(refresh):
        git(store.path, *command, "before")
        run(refresh)
        git(store.path, *command, back)

    with monkeypatch.context() as patch:
        patch.setattr(Refresh, "run", elsewhere_meanwhile)
        store.log()
    assert store.log().results[0].ids == ("fact/the-kiln-is-hot",)
