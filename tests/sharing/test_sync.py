import os

import pytest
from sharing.team import commit_all, meet, tree
from support import Cli, git, ids, write

from gitmem import Store


def test_the_first_sync_sets_the_upstream_and_reads_make_no_commit(pair):
    a, _ = pair
    assert git(a.path, "rev-parse", "--abbrev-ref", "@{upstream}") == "origin/main"
    head = git(a.path, "rev-parse", "HEAD")
    for store in pair:
        store.search("connections")
        result = store.sync()
        assert (result.changed, result.commit) == (False, head)


def test_hand_edits_are_committed_and_a_clone_without_its_own_just_follows(pair):
    a, b = pair
    write(a.path, {"new.md": "Typed"})
    assert a.sync().pushed == 1
    result = b.sync()
    assert (result.pulled, result.pushed, result.ids) == (1, 0, ("new",))
    assert ids(b.search("typed")) == ["new"]
    assert b.log("new").results[0].actor == "human:Ada Tester"


def test_tags_from_both_sides(pair):
    a, b = pair
    a.edit("pool", tag="y")
    b.edit("pool", tag="z")
    assert meet(a, b).conflicts == ()
    assert a.show("pool").tags == ("x", "y", "z")


def test_a_conflict_is_listed_in_every_clone_until_one_settles_it(pair):
    a, b = pair
    a.edit("pool", replace=("Ten", "Nine"))
    b.edit("pool", replace=("Ten", "Twelve"))
    a.sync()
    assert Cli(b.path).json("sync")["conflicts"] == ["pool"]
    a.sync()
    assert a.show("pool").body == "Nine connections.\n\nTwelve connections.\n\nPer worker."
    assert a.status().sharing.conflicts == ("pool",)
    (proposal,) = [one for one in a.tidy().results if "conflict" in one.kind]
    assert proposal.ids == ("pool",)
    a.tidy(accept=proposal.key)
    meet(a, b)
    assert b.status().sharing.conflicts == ()


@pytest.fixture(params=["first", "second"])
def either(pair, request):
    """The one that changes a memory's name or life, the one that edits, and their order."""
    return (*pair, pair if request.param == "first" else pair[::-1])


def test_an_edit_beats_a_delete(either):
    deleter, editor, order = either
    deleter.rm("pool")
    editor.edit("pool", append="Still true.")
    assert meet(*order).conflicts == ("pool",)
    assert deleter.show("pool").body.endswith("Still true.")
    assert ids(deleter.list(deleted=True)) == []


def test_an_edit_and_a_link_follow_moves_however_much_the_text_changed(either):
    mover, editor, order = either
    mover.mv("pool", "db/limits")
    mover.edit("limits", replace=("Ten connections.", "Something else entirely.\n" * 20))
    mover.mv("limits", "db/sizes")
    editor.edit("pool", append="Measured.", reason="The late edit")
    write(editor.path, {"user.md": "See [[pool]] and [it](pool.md).\n"})
    assert meet(*order).conflicts == ()
    for store in order:
        assert sorted(ids(store.list())) == ["db/sizes", "user"]
        assert store.show("sizes").body.endswith("Per worker.\n\nMeasured.")
        assert store.show("user").body == "See [[sizes]] and [it](db/sizes.md)."
        assert "The late edit" in [entry.reason for entry in store.log("sizes").results]


def test_two_moves_give_one_memory(pair):
    a, b = pair
    a.mv("pool", "first")
    b.mv("pool", "second")
    b.edit("second", append="More.")
    assert meet(a, b).conflicts == ("first",)
    assert ids(a.list()) == ["first"]
    assert a.show("first").body.endswith("More.")


def test_two_new_memories_with_one_name_keep_their_own_links_and_history(pair):
    for store, text in zip(pair, ("Alpha", "Beta"), strict=True):
        store.add(text, title="Cache", reason=text)
        write(store.path, {f"{text}.md": "[[cache]]\n"})
    assert meet(*pair).conflicts == ("fact/cache-2",)
    for store in pair:
        for text, name in (("Alpha", "fact/cache"), ("Beta", "fact/cache-2")):
            assert store.show(name).body == text
            assert [link.target for link in store.show(text).links] == [name]
            assert [one.reason for one in store.log(name).results if one.action == "add"] == [text]


def test_undo_passes_over_what_a_sync_wrote(pair):
    a, b = pair
    a.mv("pool", "db-pool", actor="human:a")
    write(b.path, {"use.md": "[[pool]]\n"})
    added = b.add("Beta")
    meet(a, b)
    assert b.undo().reverted == added.commit
    assert b.show("use").links[0].target == "db-pool"


def test_undo_follows_a_memory_that_gave_up_its_name(pair):
    a, b = pair
    a.add("Alpha", title="Cache", actor="human:a")
    b.add("Beta", title="Cache")
    meet(a, b)
    b.edit("fact/cache-2", unset="merge_conflicts", actor="human:b")
    assert b.undo().ids == ("fact/cache-2",)
    assert b.show("fact/cache").body == "Alpha"


def test_the_first_sync_names_the_files_that_it_does_not_share(store, team):
    write(store.path, {"plan.png": "PNG"})
    assert "plan.png" in store.sync(to=team.remote).notes[0]
    assert store.sync().notes == ()


def test_one_fact_that_both_saved_is_one_memory(pair):
    a, b = pair
    a.add("CI runs nightly", tag="ci", session="one", set={"created": "2026-03-02"})
    b.add("CI runs nightly", tag="cron", session="two", set={"created": "2026-01-02"})
    assert meet(a, b).conflicts == ()
    memory = a.show("ci-runs-nightly")
    assert (memory.tags, memory.created[:10], a.list().total) == (("ci", "cron"), "2026-01-02", 2)


def test_names_that_differ_in_case_or_in_kind_both_stay(pair):
    a, b = pair
    write(a.path, {"Plan.md": "A", "img": "A file"})
    write(b.path, {"plan.md": "B", "img/x.md": "In a folder"})
    commit_all(a)
    meet(a, b)
    names = git(a.path, "ls-files").split()
    assert names == ["Plan.md", "gitmem.toml", "img-2", "img/x.md", "plan-2.md", "pool.md"]


def test_files_that_are_not_text_or_not_memories(pair):
    a, b = pair
    write(a.path, {"pic.png": b"\0base", "latin.md": b"caf\xe9\n", "run.sh": "1\n2\n"})
    commit_all(a)
    meet(a, b)
    write(a.path, {"pic.png": b"\0a", "latin.md": b"caf\xe9 a\n", "run.sh": "one\n2\n"})
    write(b.path, {"pic.png": b"\0b", "latin.md": b"caf\xe9 b\n", "run.sh": "1\ntwo\n"})
    (a.path / "run.sh").chmod(0o755)
    (a.path / "link").symlink_to("pic.png")
    commit_all(a)
    commit_all(b)
    assert "pic-2.png" in meet(a, b).notes[0]
    names = ("pic.png", "pic-2.png", "latin.md", "latin-2.md", "run.sh", "link")
    texts = [b"\0a", b"\0b", b"caf\xe9 a\n", b"caf\xe9 b\n", b"one\ntwo\n", b"\0a"]
    assert [(b.path / name).read_bytes() for name in names] == texts
    assert os.access(b.path / "run.sh", os.X_OK)


def test_two_stores_begun_apart_join_whatever_their_branches_are_called(team, tmp_path):
    (a,) = team.start({"a.md": "A", "same.md": "Same"}, 1)
    a.config("ignore", "drafts/")
    a.sync()
    write(tmp_path / "b", {"b.md": "B", "same.md": "Same"})
    git(tmp_path / "b", "init", "-qb", "master")
    b = Store.init(tmp_path / "b")
    b.config("ignore", "templates/")
    assert b.sync(to=team.remote).branch == "main"
    meet(b, a)
    assert sorted(ids(a.list())) == ["a", "b", "same"]
    assert a.config("ignore").value == ("drafts/", "templates/")


def test_a_new_machine_fetches_the_personal_store(team):
    team.start({"a.md": "A"}, 1)
    assert Store.open(personal=True).sync(to=team.remote).ids == ("a",)


def test_filters_and_line_ends_apply_to_what_is_merged(team):
    git(team.folder, "config", "--global", "core.autocrlf", "true")
    for side in ("clean", "smudge"):
        git(team.folder, "config", "--global", f"filter.rot.{side}", "tr a-z n-za-m")
    (a,) = team.start({".gitattributes": "*.md filter=rot\n", "a.md": "one\r\ntwo\r\n"}, 1)
    commit_all(a)
    a.sync()
    b = team.clone("b")
    a.edit("a", replace=("one", "uno"))
    b.edit("a", replace=("two", "dos"))
    meet(a, b)
    assert a.raw("a") == b"uno\r\ndos\r\n"
    assert git(team.remote, "show", "main:a.md") == "hab\nqbf"


def test_what_the_user_staged_and_a_held_secret_stay_here(pair):
    a, b = pair
    a.add("News")
    a.sync()
    write(b.path, {"staged.txt": "Mine", "key.md": "ghp_" + "a1" * 18})
    git(b.path, "add", "staged.txt")
    assert b.sync().held == ("key.md",)
    assert git(b.path, "status", "--porcelain") == "A  staged.txt\n?? key.md"
    assert tree(a) == tree(b)


def test_status_counts_what_is_not_pushed(pair):
    a, _ = pair
    a.add("One")
    a.add("Two")
    assert a.status().sharing.unpushed == 2
    assert "2 commits not pushed" in Cli(a.path)("status").stdout
    a.sync()
    assert a.status().sharing.unpushed == 0
