"""A sync never undoes what someone meant, whatever plain git did before it."""

import os
import shutil

import pytest
from sharing.team import commit_all, meet
from support import git, ids, write

from gitmem import GitmemError, Store
from gitmem.store.team import catch_up

SWIMMING = "The swimming baths open at nine.\n"


def erase_last_commit(store):
    git(store.path, "reset", "-q", "--hard", "HEAD~")
    store.add("Clean")
    git(store.path, "push", "-qf")


def code_of_refusal(store):
    with pytest.raises(GitmemError) as raised:
        store.sync()
    return raised.value.code


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("pull", ""),
        ("clone", "fetch"),
        ("clone --depth=1", "fetch --depth=1"),
        pytest.param("pull", "pull --no-rebase", marks=pytest.mark.long),
        ("pull", "fetch; rebase origin/main"),
        pytest.param("pull; more; fetch", "fetch --prune", marks=pytest.mark.long),
    ],
)
def test_an_erased_commit_stays_erased(team, pair, before, after):
    a, b = pair
    b.sync()
    a.add("The password is ERASEME")
    a.sync()
    for step in before.split("; "):
        if step.startswith("clone"):
            git(team.folder, *step.split(), "-q", team.remote.as_uri(), "third")
            b = Store.open(team.folder / "third")
        elif step == "more":
            git(a.path, "commit", "-q", "--allow-empty", "-m", "More")
            git(a.path, "push", "-q")
            git(a.path, "reset", "-q", "HEAD~")
        else:
            git(b.path, step, "-q")
    erase_last_commit(a)
    for step in filter(None, after.split("; ")):
        git(b.path, *step.split(), "-q")
    assert code_of_refusal(b) == "rewritten"
    assert "ERASEME" not in git(team.remote, "log", "--all", "-p")
    git(b.path, "reset", "-q", "--hard", "origin/main")
    b.add("Afterwards")
    assert b.sync().pushed == 1


@pytest.mark.parametrize(("look", "reflogs"), [(Store.trust, "false"), (catch_up, "true")])
def test_an_erased_commit_stays_erased_without_reflogs(team, pair, look, reflogs):
    a, b = pair
    b.trust()
    git(b.path, "config", "core.logAllRefUpdates", reflogs)
    a.add("The password is ERASEME")
    a.sync()
    git(b.path, "pull", "-q")
    look(b)
    erase_last_commit(a)
    git(b.path, "fetch", "-q")
    git(b.path, "reflog", "expire", "--expire=now", "--all")
    git(b.path, "gc", "-q", "--prune=now")
    assert code_of_refusal(b) == "rewritten"


def test_an_erased_commit_stays_erased_under_another_url_of_the_remote(team, pair):
    a, b = pair
    a.add("The password is ERASEME")
    meet(a, b)
    erase_last_commit(a)
    with pytest.raises(GitmemError, match="rewritten"):
        b.sync(to=team.remote.as_uri())


def test_a_commit_that_was_fetched_but_never_merged_is_no_obstacle(pair):
    a, b = pair
    a.add("The password is ERASEME")
    a.sync()
    git(b.path, "fetch", "-q")
    b.add("Mine")
    erase_last_commit(a)
    assert b.sync().ids == ("fact/clean",)


def test_a_remote_that_was_emptied_is_filled_again_only_on_request(team, pair):
    a, _ = pair
    a.sync()
    git(team.remote, "update-ref", "-d", "refs/heads/main")
    assert code_of_refusal(a) == "rewritten"
    assert a.sync(rejoin=True).pushed
    git(team.folder, "init", "-q", "--bare", "elsewhere.git")
    git(a.path, "remote", "set-url", "origin", team.folder / "elsewhere.git")
    assert a.sync().pushed


@pytest.mark.parametrize("remote_is_shallow", [False, True])
def test_a_shallow_clone_revives_nothing(team, pair, remote_is_shallow):
    a, _ = pair
    git(team.folder, "clone", "-q", "--depth=1", team.remote.as_uri(), "shallow")
    b = Store.open(team.folder / "shallow")
    a.rm("pool")
    a.add("Theirs")
    a.sync()
    b.add("Mine")
    git(b.path, "fetch", "-q", "--depth=1")
    if remote_is_shallow:
        shutil.rmtree(team.remote)
        git(team.folder, "clone", "-q", "--bare", "--depth=1", a.path.as_uri(), team.remote)
        assert code_of_refusal(b) == "shallow"
    else:
        assert not meet(a, b).conflicts
        assert sorted(ids(a.list())) == ["fact/mine", "fact/theirs"]


def move_then_reuse(store):
    store.mv("pool", "db")
    write(store.path, {"pool.md": SWIMMING})


def move_by_hand_and_reuse(store):
    write(store.path, {"db.md": store.raw("pool"), "pool.md": SWIMMING})


def move_edit_and_reuse_in_one_commit(store):
    write(store.path, {"db.md": store.raw("pool").replace(b"[x]", b"[y]"), "pool.md": SWIMMING})


def move_another_into_its_place(store):
    write(store.path, {"baths.md": SWIMMING})
    store.mv("pool", "db")
    store.commit()
    git(store.path, "mv", "baths.md", "pool.md")
    commit_all(store)


@pytest.mark.parametrize("mover", [0, pytest.param(1, marks=pytest.mark.long)])
@pytest.mark.parametrize(
    "change",
    [
        move_then_reuse,
        move_by_hand_and_reuse,
        move_edit_and_reuse_in_one_commit,
        move_another_into_its_place,
    ],
)
def test_an_edit_follows_its_memory_and_not_its_name(pair, mover, change):
    change(pair[mover])
    pair[1 - mover].edit("pool", append="Raise it first.")
    assert not meet(*pair).conflicts
    assert pair[0].show("db").body.endswith("Per worker.\n\nRaise it first.")
    assert pair[0].raw("pool").decode() == SWIMMING


def test_an_edit_follows_a_swap_of_names(pair):
    a, b = pair
    write(a.path, {"baths.md": SWIMMING})
    meet(a, b)
    write(a.path, {"baths.md": a.raw("pool"), "pool.md": SWIMMING})
    b.edit("pool", append="Raise it first.")
    assert not meet(a, b).conflicts
    assert "Raise it first." in a.show("baths").body
    assert a.raw("pool").decode() == SWIMMING


@pytest.mark.parametrize("deleter", [0, 1])
def test_an_edit_of_a_deleted_memory_stays_apart_from_a_new_one_of_its_name(pair, deleter):
    pair[deleter].rm("pool")
    write(pair[deleter].path, {"pool.md": SWIMMING})
    pair[1 - deleter].edit("pool", append="Raise it first.")
    assert meet(*pair).conflicts
    bodies = sorted(pair[0].show(name).body for name in ("pool", "pool-2"))
    assert bodies == ["Ten connections.\n\nPer worker.\n\nRaise it first.", SWIMMING.strip()]


def test_a_restored_memory_is_the_same_memory(pair):
    a, b = pair
    a.rm("pool")
    a.restore("pool")
    a.edit("pool", replace=("Ten connections.", "Quite another number of them, by now."))
    b.edit("pool", append="Raise it first.")
    assert not meet(a, b).conflicts
    assert ids(a.list()) == ["pool"]


def test_a_date_reads_the_same_after_a_sync(team, monkeypatch):
    def on(day):
        for variable in ("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"):
            monkeypatch.setenv(variable, f"2026-03-{day:02}T12:00:00Z")

    def past(store):
        return ids(store.list(as_of="2026-03-10", sort="title")), store.raw("pool", at="2026-03-10")

    on(1)
    a, b, idle = team.start({"pool.md": "Ten.\n"}, 3)
    on(2)
    b.add("Offline")
    on(5)
    write(a.path, {"pool.md": "Twenty.\n"})
    a.sync()
    before = [past(one) for one in (a, b, idle)]
    on(20)
    meet(a, b)
    idle.sync()
    assert [past(one) for one in (a, b, idle)] == before
    assert past(team.clone("new")) == (["pool"], b"Twenty.\n")


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_a_private_file_stays_private(pair):
    a, b = pair
    (b.path / "pool.md").chmod(0o600)
    a.edit("pool", append="More.")
    meet(a, b)
    assert (b.path / "pool.md").stat().st_mode & 0o777 == 0o600
