import pytest
from support import git, ids, write

from gitmem import Store

PROMPT = "how hot is the kiln fired for porcelain?"
TEXT = "The kiln is fired to cone 10 for porcelain"


def test_events_fade_first_and_procedures_last_and_core_never(store, days_pass):
    kinds = ["event", "fact", "procedure"]
    memories = [store.add(f"A {kind}", type=kind).id for kind in kinds]
    memories.append(store.add("The core", type="event", tier="core").id)
    head = git(store.path, "rev-parse", "HEAD")
    for count, days in enumerate([30, 60, 300, 3000]):
        days_pass(days)
        assert [store.show(one).faded for one in memories] == [n < count for n in range(4)]
    assert git(store.path, "rev-parse", "HEAD") == head and not git(store.path, "status", "-s")


def test_a_faded_memory_is_archival_until_it_is_used(store, days_pass):
    kiln = store.add(TEXT).id
    days_pass(400)
    assert store.search("kiln").results[0].faded and not store.context(PROMPT).text
    assert (ids(store.list(tier="archival")), ids(store.list(tier="working"))) == ([kiln], [])
    used = store.used(kiln)
    assert (used.faded, used.confirmed, used.changed) == (False, 1, False)
    assert ids(store.context(PROMPT)) == ids(store.list(tier="working")) == [kiln]


def test_use_slows_fading_and_deliveries_are_counted(store, days_pass):
    told, confirmed, idle = (store.add(text).id for text in (TEXT, "Glaze twice", "Wedge clay"))
    store.used(confirmed)
    days_pass(200)
    store.context(PROMPT)
    days_pass(200)
    assert [store.show(one).faded for one in (told, confirmed, idle)] == [False, False, True]
    assert [store.show(one).references for one in (told, confirmed)] == [1, 0]


def test_irrelevant_lowers_a_memory_and_in_the_end_fades_it(store_with):
    store = store_with(dict.fromkeys(("a.md", "b.md"), TEXT))
    store.used("a", irrelevant=True)
    assert ids(store.search("kiln")) == ["b", "a"]
    assert [store.used("a", irrelevant=True).faded for _ in range(3)] == [False, False, True]


def test_using_an_archival_memory_commits_its_return(store, cli):
    kiln = store.add(TEXT, tier="archival").id
    used = cli.json("used", kiln)
    assert (used["tier"], used["commit"]) == ("working", git(store.path, "rev-parse", "HEAD"))
    assert "confirmed 2 times" in cli("used", kiln).stdout


def test_a_new_clone_of_old_memories_is_not_silent(tmp_path):
    write(old := tmp_path / "old", {"gitmem.toml": "format = 1\n", "kiln.md": TEXT})
    long_ago = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), "2015-01-01T00:00:00Z")
    for command in (["init"], ["add", "."], ["commit", "-m", "Old"]):
        git(old, *command, env=long_ago)
    git(tmp_path, "clone", old, "new")
    clone = Store.open(tmp_path / "new")
    clone.trust()
    assert ids(clone.context(PROMPT)) == ["kiln"]


def test_counts_follow_a_move_and_outlive_the_cache(store):
    store.used(kiln := store.add(TEXT).id)
    store.mv(kiln, "pottery/kiln")
    store.reindex()
    assert store.used("pottery/kiln").confirmed == 2


@pytest.mark.parametrize("damage", [b"", b"\0" * 8192, b"not a database" * 100])
def test_damaged_counts_start_again(store, damage):
    store.used(kiln := store.add(TEXT).id)
    next(store.path.glob(".git/gitmem/local/*/usage.db")).write_bytes(damage)
    assert ids(store.context(PROMPT)) == [kiln]
    assert store.used(kiln).confirmed == 1


def test_personal_preferences_link_to_self_which_is_made_once(store):
    personal = Store.open(personal=True)
    personal.add("A fact")
    assert "self" not in ids(personal.list())
    liked = [personal.add(text, type="preference").id for text in ("Tabs", "Short commits")]
    me = personal.show("self")
    assert (me.tier, me.title) == ("core", "Ada Tester")
    assert sorted(link.source for link in me.backlinks) == sorted(liked)

    store.add("Spaces", type="preference")
    personal.mv(liked[0], to_store=store.path)
    assert "self" not in ids(store.list()) and b"self" not in store.raw(liked[0])


def test_naming_self_in_a_write_makes_it():
    personal = Store.open(personal=True)
    personal.edit("self", append="Works in UTC+1.")
    assert personal.show("self").body.endswith("Works in UTC+1.")
