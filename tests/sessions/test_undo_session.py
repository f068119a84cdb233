import random
from contextlib import suppress

import pytest
from support import git, write

from gitmem import Conflict, GitmemError, InvalidInput, NotFound, Store

S = {"session": "s", "actor": "agent/1"}


def files(store):
    return {str(p.relative_to(store.path)): p.read_bytes() for p in store.path.rglob("*.md")}


@pytest.fixture
def notes(store):
    write(store.path, {"a.md": "One\n\nTwo\n\nThree [[b]]\n", "b.md": "Bee\n", "c.md": "Sea\n"})
    store.commit()
    return files(store)


@pytest.mark.parametrize("mode", ["auto", "manual"])
def test_all_that_it_wrote_goes_in_one_commit_which_can_be_undone(store, notes, mode):
    store.config("commit", mode)
    store.add("Kiln", **S)
    store.edit("kiln", append="Hot", **S)
    store.mv("kiln", "oven", **S)
    store.mv("b", "b2", **S)
    store.edit("b2", tag="x", **S)
    store.mv("b2", "b3", **S)
    store.retire("a", reason="Old", **S)
    store.rm("c", **S)
    written, count = files(store), store.log().total
    assert not store.undo(of_session="s", dry_run=True).changed and files(store) == written
    result = store.undo(of_session="s")
    assert (files(store), store.log().total) == (notes, count + 1)
    assert result.summary == "Undo 8 operations of session s"
    assert store.log("b").total == 5
    assert not store.undo(of_session="s").changed
    assert all(call.undone for call in store.sessions("s").session.turns[0].calls)
    with pytest.raises(GitmemError, match="no change that can be undone"):
        store.undo(actor="agent/1")
    store.commit()
    store.undo(store.log().results[0].commit)
    assert files(store) == written
    assert store.undo(of_session="s").changed and files(store) == notes


def test_what_others_wrote_stays(store, notes):
    store.edit("a", replace=("One", "Uno"), **S)
    store.edit("a", replace=("Three", "Tres"), session="other")
    store.add("Kiln", **S)
    store.edit("kiln", append="Hot", **S)
    store.rm("kiln")
    store.mv("a", "moved")
    store.undo(of_session="s")
    assert store.show("moved").body.strip() == "One\n\nTwo\n\nTres [[b]]"


def test_anothers_item_keeps_its_key_when_the_session_began_the_list(store):
    store.add("Kiln")
    store.prove("kiln", ["false"], **S)
    store.prove("kiln", ["true"])
    store.undo(of_session="s")
    memory = store.show("kiln")
    assert (memory.problems, [run["command"] for run in memory.fields["evidence"]]) == (
        (),
        ["true"],
    )


def test_a_collision_undoes_nothing(store, notes):
    store.edit("a", replace=("One", "Uno"), **S)
    store.add("Kiln", **S)
    store.edit("a", replace=("Uno", "Eins"))
    before = files(store)
    with pytest.raises(Conflict, match=r"a\.md has since changed"):
        store.undo(of_session="s")
    assert files(store) == before and git(store.path, "status", "--porcelain") == ""


def test_its_undo_of_anothers_write_is_taken_back_too(store, notes):
    theirs = store.add("Kiln")
    before = files(store)
    store.undo(theirs.commit, **S)
    store.add("Oven", **S)
    store.undo(**S)
    store.undo(of_session="s")
    assert files(store) == before


@pytest.mark.parametrize("seed", range(4))
def test_any_run_of_operations_is_taken_back_byte_for_byte(store, notes, seed):
    chance = random.Random(seed)
    for step in range(14):
        one, other = chance.sample("abcde", 2)
        operation, arguments, options = chance.choice(
            [
                (store.mv, (one, other), {}),
                (store.mv, (one, f"sub/{one}"), {}),
                (store.edit, (one,), {"append": f"Line {step}"}),
                (store.link, (one, "supports", other), {}),
                (store.rm, (one,), {}),
                (store.restore, (one,), {}),
                (store.undo, (), {}),
                (store.add, (other,), {}),
            ]
        )
        with suppress(GitmemError):
            operation(*arguments, **options, **S)
    assert files(store) != notes
    store.undo(of_session="s")
    assert files(store) == notes


def test_bad_requests(store, notes):
    with pytest.raises(NotFound):
        store.undo(of_session="")
    with pytest.raises(InvalidInput):
        store.undo("HEAD", of_session="s")


def test_the_command_line_undoes_both_stores_and_names_what_goes(store, cli):
    personal = Store.init(personal=True)
    store.add("Kiln", **S)
    store.add("See [[kiln]]", title="Oven", session="other")
    personal.add("Likes tea", **S)
    planned = cli("undo", "--session", "s", "--dry-run")
    assert "deleted  fact/kiln" in planned.stdout and "fact/likes-tea" in planned.stdout
    assert "fact/kiln, in fact/oven (last changed in session other)" in planned.stderr
    assert (store.list().total, personal.list().total) == (2, 1)
    assert cli("undo", "--session", "s").stdout.count("Undid 1 operation of session s") == 2
    assert (store.list().total, personal.list().total) == (1, 0)


def test_a_collision_in_the_personal_store_leaves_both_alone(store):
    personal = Store.init(personal=True)
    store.add("Kiln", **S)
    personal.add("Tea", **S)
    later = personal.edit("tea", append="Green")
    with pytest.raises(Conflict) as refusal:
        store.undo(of_session="s")
    assert "personal store" in refusal.value.hint and store.list().total == 1
    personal.undo(later.commit)
    first, again = (store.undo(of_session="s", op_id="once") for _ in range(2))
    assert first.writes == again.writes and first.ids == ("fact/kiln", "fact/tea")


def test_what_is_only_personal_is_undone_from_a_project_but_not_the_reverse(store):
    personal = Store.init(personal=True)
    personal.add("Tea", **S)
    assert store.undo(of_session="s").store == str(personal.path)
    store.add("Kiln", **S)
    assert f"--store {store.path} undo --session s" in personal.undo(of_session="s").notes[-1]
    assert store.list().total == 1


def test_each_effect_is_named_and_only_links_that_break_are(store, notes):
    store.mv("b", "b2", **S)
    store.rm("c", **S)
    store.add("Kiln", **S)
    store.edit("a", append="[[kiln]]", set={"title": "Glaze"}, **S)
    assert store.undo(of_session="s", dry_run=True).notes == ()
    store.add("[[b2]] [[Glaze]] [[a]]", title="Theirs", actor="human:ann")
    result = store.undo(of_session="s")
    assert [(one.id, one.effect) for one in result.memories] == [
        ("fact/kiln", "deleted"),
        ("a", "changed back"),
        ("b", "moved back"),
        ("c", "restored"),
    ]
    assert result.notes == tuple(
        f"This breaks links to {name}, in fact/theirs (last changed by human:ann)."
        for name in ("a", "b2")
    )
