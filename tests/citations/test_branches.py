"""Memory follows the checkout. On main the timeout is 5, and on `slow` it is 30."""

import os
import re
import subprocess
import time

import pytest
from support import PROGRAM, ROOT, git, ids, write

from gitmem import Store
from gitmem.settings.projects import working_in

CLIENT = (
    "def timeout(pool):\n    return pool.wait(seconds=5)\n\n\ndef close(pool):\n    pool.drain()\n"
)
FIVE, THIRTY = "The pool timeout is 5 seconds", "The pool timeout is 30 seconds"
SLOW = "the-pool-timeout-is-30-seconds"
CITE = "client.py::timeout"


def told(store):
    return store.context("what is the pool timeout in seconds?").text


def holds(store, text, *, differs):
    """Agents, `why` and `verify` agree that this alone is true here."""
    (citer,) = store.why("client.py:2").results
    words, other = told(store), FIVE if text == THIRTY else THIRTY
    assert (citer.title, citer.state, citer.inactive) == (text, "fresh", ())
    assert text in words and other not in words and "Warning" not in words
    assert ("another branch differs" in words.lower()) == bool(citer.note) == differs
    assert store.verify().ok and not store.list(stale=True).total
    return True


def supersede(store, old):
    store.add(THIRTY, cite=CITE, supersedes=old)


def edit_and_cite(store, old):
    store.edit(old, body=THIRTY, cite=CITE)


def edit_then_accept(store, old):
    store.edit(old, body=THIRTY)
    store.edit(old, tag="pool")
    store.review(old, "accept")


def by_hand_then_accept(store, old):
    file = store.path / f"{old}.md"
    file.write_text(file.read_text().replace(FIVE, THIRTY))
    store.review(old, "accept")


@pytest.fixture
def code(project):
    project.write({"client.py": CLIENT})
    project.commit()
    project.old = project.store.add(FIVE, cite=CITE).id
    project.git = lambda *arguments: git(project.folder, *arguments)
    project.set = lambda old, new: project.change(f"={old})", f"={new})", "client.py")
    return project


@pytest.fixture
def branched(code):
    """The memory is superseded before the change is committed, as agents do. Then back to main."""

    def branch(correct=supersede):
        code.git("checkout", "-qb", "slow")
        code.set(5, 30)
        correct(code.store, code.old)
        code.commit()
        code.git("checkout", "-q", "main")
        return code

    return branch


@pytest.mark.parametrize(
    "correct", [supersede, edit_and_cite, edit_then_accept, by_hand_then_accept]
)
def test_each_branch_is_told_its_own(branched, correct):
    code = branched(correct)
    assert holds(code.store, FIVE, differs=True)
    assert code.states() == ["elsewhere"]
    code.git("checkout", "-q", "slow")
    assert holds(code.store, THIRTY, differs=False)


def test_a_text_corrected_for_the_branch_is_not_fresh_on_main_before_it_is_accepted(branched):
    assert holds(
        branched(lambda store, old: store.edit(old, body=THIRTY)).store, FIVE, differs=True
    )


@pytest.mark.long
def test_a_correction_made_on_main_is_the_version_that_holds_there(code, branched):
    code.store.edit(code.old, append="Measured under load.")
    assert "Measured under load" in told(branched(edit_then_accept).store)


def test_after_a_squash_and_on_an_old_release(branched):
    code = branched()
    code.git("tag", "v1")
    code.git("merge", "-q", "--squash", "slow")
    code.commit()
    code.git("branch", "-D", "slow")
    code.git("reflog", "expire", "--expire=now", "--all")
    code.git("gc", "-q", "--prune=now")
    assert holds(code.store, THIRTY, differs=False)
    code.git("checkout", "-q", "v1")
    assert holds(code.store, FIVE, differs=True)
    code.git("checkout", "-q", "main")
    code.set(30, 60)
    code.commit()
    assert code.states() == ["changed client.py#L1-L2"]


@pytest.mark.long
def test_after_a_rebase_and_in_a_worktree(branched, tmp_path):
    code = branched()
    code.write({"client.py": CLIENT + "X = 1\n"})
    code.commit()
    code.git("worktree", "add", "-q", str(tmp_path / "slow"), "slow")
    git(tmp_path / "slow", "rebase", "-q", "main")
    assert holds(code.store, FIVE, differs=True)
    with working_in(tmp_path / "slow"):
        assert holds(Store.open(), THIRTY, differs=False)


def test_a_shallow_clone_goes_by_content_and_in_doubt_says_stale(branched, tmp_path):
    code = branched()
    git(tmp_path, "clone", "-q", "--depth=1", f"file://{code.folder}", "ci")
    git(tmp_path / "ci", "clone", "-q", str(code.store.path), ".gitmem")
    with working_in(tmp_path / "ci"):
        (store := Store.open()).trust()
        assert holds(store, FIVE, differs=True)
        write(tmp_path / "ci", {"client.py": CLIENT.replace("5", "7")})
        assert not store.verify().ok


@pytest.mark.long
def test_an_uncommitted_change_that_is_dropped(code):
    code.set(5, 30)
    supersede(code.store, code.old)
    code.git("checkout", "client.py")
    assert holds(code.store, FIVE, differs=True)


@pytest.mark.long
def test_a_chain_gives_the_nearest_that_holds(branched):
    code = branched()
    code.git("checkout", "-qb", "slower", "slow")
    code.set(30, 90)
    code.store.add("The pool timeout is 90 seconds", cite=CITE, supersedes=SLOW)
    code.commit()
    code.git("checkout", "-q", "slow")
    assert holds(code.store, THIRTY, differs=True)
    code.git("checkout", "-q", "main")
    assert holds(code.store, FIVE, differs=True)


@pytest.mark.long
@pytest.mark.parametrize("correct", [supersede, edit_and_cite])
def test_what_holds_here_goes_stale_when_this_branch_changes_its_code(branched, correct):
    code = branched(correct)
    code.set(5, 10)
    assert not code.store.verify().ok
    assert FIVE in told(code.store) and "Warning" in told(code.store)


@pytest.mark.long
def test_each_branch_may_have_its_own_successor(branched):
    code = branched()
    code.set(5, 10)
    ten = code.store.add("The pool timeout is 10 seconds", cite=CITE, supersedes=code.old).id
    code.commit()
    assert code.store.verify().ok and ids(code.store.why("client.py")) == [ten]
    code.git("checkout", "-q", "slow")
    assert holds(code.store, THIRTY, differs=False)


@pytest.mark.parametrize("hide", ["retire", "dispute"])
def test_nothing_retired_or_disputed_comes_back(branched, hide):
    code = branched()
    if hide == "retire":
        code.store.retire(code.old, reason="It was never true")
    else:
        code.store.review(code.old, "dispute", reason="It was never true")
    assert told(code.store) == "" and not code.store.why("client.py").total
    assert code.store.verify().ok


def test_a_disputed_earlier_version_does_not_come_back(code, branched):
    code.store.review(code.old, "dispute", reason="It was never true")
    assert told(branched(edit_then_accept).store) == ""


def test_a_predecessor_about_other_code_does_not_come_back(code):
    code.store.add("The pool timeout is a drain", cite="client.py::close", supersedes=code.old)
    code.change("drain()", "drain(now=True)", "client.py")
    assert code.states() == ["changed client.py#L5-L6"] and FIVE not in told(code.store)


@pytest.fixture
def only_on_a_branch(code):
    code.store.retire(code.old, reason="Not needed")
    code.git("checkout", "-qb", "cache")
    code.write({"cache.py": "def evict(pool):\n    return pool.timeout_oldest()\n"})
    code.store.add("The pool timeout evicts the oldest in seconds", cite="cache.py::evict")
    code.commit()
    return code


def test_code_that_only_another_branch_has_had_is_withheld(only_on_a_branch, tmp_path):
    code = only_on_a_branch
    assert "evicts" in told(code.store)
    code.git("checkout", "-q", "main")
    assert told(code.store) == "" and code.states() == ["elsewhere"] and code.store.verify().ok
    assert [(one.stale, one.elsewhere) for one in code.store.search("evicts").results] == [
        (False, True)
    ]
    code.git("merge", "-q", "--squash", "cache")
    code.commit()
    code.git("rm", "-q", "cache.py")
    code.commit()
    assert code.states() == ["gone"]


@pytest.mark.long
def test_a_branch_that_was_never_fetched(only_on_a_branch, tmp_path):
    code = only_on_a_branch
    code.store.edit(ids(code.store.list())[0], cite="cache.py", uncite="cache.py::evict")
    git(tmp_path, "clone", "-q", "--single-branch", "-b", "main", f"file://{code.folder}", "mate")
    git(tmp_path / "mate", "clone", "-q", str(code.store.path), ".gitmem")
    with working_in(tmp_path / "mate"):
        assert code.states(Store.open()) == ["elsewhere"]


@pytest.mark.long
def test_code_that_a_branch_changed_again_before_its_squash_is_stale(only_on_a_branch):
    code = only_on_a_branch
    code.change("oldest", "newest", "cache.py")
    code.commit()
    code.git("checkout", "-q", "main")
    assert code.states() == ["elsewhere"]
    code.git("merge", "-q", "--squash", "cache")
    code.commit()
    assert code.states() == ["changed cache.py#L1-L2"]


def squash_revised(code, branch, old, new, path):
    code.git("checkout", "-q", "main")
    assert code.states() == ["elsewhere"]
    code.git("merge", "-q", "--squash", branch)
    code.change(old, new, path)


def test_a_new_file_that_was_squashed_in_an_edited_form_is_stale(only_on_a_branch):
    code = only_on_a_branch
    squash_revised(code, "cache", "oldest", "newest", "cache.py")
    assert code.states() == ["changed cache.py#L1-L2"]
    code.commit()
    assert code.states() == ["changed cache.py#L1-L2"]
    code.git("branch", "-D", "cache")
    assert not code.store.verify().ok and "Warning" in told(code.store)


@pytest.mark.long
def test_a_dropped_squash_leaves_the_code_to_its_branch(only_on_a_branch):
    code = only_on_a_branch
    squash_revised(code, "cache", "oldest", "newest", "cache.py")
    assert not code.store.verify().ok
    code.git("rm", "-qf", "cache.py")
    assert code.states() == ["elsewhere"]


@pytest.mark.long
@pytest.mark.parametrize(
    ("cite", "added"),
    [
        ("client.py::retry", "\n\ndef retry(pool):\n    return pool.again(3)\n"),
        ("client.py::close", "    pool.flush(all)\n    pool.again(3)\n"),
    ],
)
def test_a_revised_squash_into_an_old_file_is_stale(code, tmp_path, cite, added):
    code.store.retire(code.old, reason="Not needed")
    code.git("worktree", "add", "-q", "-b", "pr", str(tmp_path / "pr"))
    write(tmp_path / "pr", {"client.py": CLIENT + added})
    git(tmp_path / "pr", "commit", "-qam", "Try again")
    with working_in(tmp_path / "pr"):
        Store.open().add("It tries three times", cite=cite)
    code.set(5, 7)  # Other work in that file gains nothing.
    code.commit()
    squash_revised(code, "pr", "again(3)", "again(5)", "client.py")
    code.commit()
    assert code.states()[0].startswith("changed")


@pytest.mark.long
def test_a_revised_squash_is_stale_in_a_clone_that_never_had_the_branch(only_on_a_branch, tmp_path):
    code = only_on_a_branch
    code.store.edit(ids(code.store.list())[0], cite="cache.py", uncite="cache.py::evict")
    squash_revised(code, "cache", "oldest", "newest", "cache.py")
    code.commit()
    git(tmp_path, "clone", "-q", "--single-branch", "-b", "main", f"file://{code.folder}", "mate")
    git(tmp_path / "mate", "clone", "-q", str(code.store.path), ".gitmem")
    with working_in(tmp_path / "mate"):
        assert code.states(Store.open()) == ["changed cache.py#L1-L2"]


@pytest.mark.long
def test_a_branchs_form_of_code_that_main_changed_in_its_own_way_is_withheld(code, branched):
    code.store.retire(code.old, reason="Not needed")
    branched(lambda store, _: store.add(THIRTY, cite=CITE)).set(5, 7)
    code.commit()
    assert code.states() == ["elsewhere"]
    code.git("branch", "-D", "slow")  # It may as well have been squashed as 7.
    assert code.states() == ["changed client.py#L1-L2"]


@pytest.mark.parametrize("is_retired", [False, True])
def test_a_squash_with_another_value_is_stale(branched, is_retired):
    code = branched()
    if is_retired:
        code.store.retire(code.old, reason="Not needed")
    squash_revised(code, "slow", "=30", "=45", "client.py")
    code.commit()
    assert not code.store.verify().ok and "Warning" in told(code.store)
    code.git("branch", "-D", "slow")
    assert not code.store.verify().ok and THIRTY in told(code.store)


@pytest.mark.long
@pytest.mark.parametrize(
    ("line", "state"),
    [("pool.again(tries=5)", "changed client.py#L5-L7"), ("log.info(pool)", "elsewhere")],
)
def test_a_deleted_branchs_new_line_is_known_in_another_form(code, line, state):
    code.store.retire(code.old, reason="Not needed")
    code.git("checkout", "-qb", "pr")
    code.write({"client.py": f"{CLIENT}    pool.again(tries=3)\n"})
    code.store.add("It tries three times", cite="client.py::close")
    code.commit()
    code.git("checkout", "-q", "main")
    code.git("branch", "-D", "pr")
    code.write({"client.py": f"{CLIENT}    {line}\n"})
    assert code.states() == [state]


@pytest.mark.long
def test_without_the_pinned_code_any_change_in_its_place_is_doubt(branched, tmp_path):
    code = branched(lambda store, _: None)
    code.store.retire(code.old, reason="Not needed")
    code.git("checkout", "-q", "slow")
    time.sleep(1.1)  # A commit of the memory's own second counts as later than the memory.
    code.store.add(THIRTY, cite=CITE)
    git(tmp_path, "clone", "-q", "--single-branch", "-b", "main", f"file://{code.folder}", "mate")
    git(tmp_path / "mate", "clone", "-q", str(code.store.path), ".gitmem")
    with working_in(tmp_path / "mate"):
        write(tmp_path / "mate", {"client.py": CLIENT.replace("drain", "empty")})
        assert code.states(Store.open()) == ["elsewhere"]
        write(tmp_path / "mate", {"client.py": CLIENT.replace("5", "45")})
        assert code.states(Store.open()) == ["changed client.py#L1-L2"]


@pytest.mark.parametrize(("here", "there"), [("main", "slow"), ("slow", "main")])
def test_retiring_names_the_branch_that_a_version_still_fits(branched, here, there):
    code = branched(edit_and_cite)
    code.git("checkout", "-q", here)
    where, way_back = code.store.retire(code.old, reason="Not here").notes
    assert where.endswith(f"still as cited on {there}.")
    assert f"gitmem restore {code.old}" in way_back and "supersede" in way_back
    code.git("checkout", "-q", there)
    assert told(code.store) == ""
    code.store.restore(code.old)
    assert (THIRTY if there == "slow" else FIVE) in told(code.store)


@pytest.mark.long
def test_retiring_names_the_default_branch_first_and_never_this_one(code):
    code.git("update-ref", "refs/remotes/origin/main", "HEAD")
    assert not code.store.retire(code.old, reason="Untrue").notes
    code.store.restore(code.old)
    code.git("update-ref", "refs/remotes/origin/trunk", "HEAD")
    code.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/trunk")
    code.git("checkout", "-qb", "slow")
    code.set(5, 30)
    code.commit()
    code.git("branch", "changed-too")
    note = code.store.retire(code.old, reason="It is 30").notes[0]
    assert re.search(r"cited on trunk(,| and) main\.$", note)


@pytest.mark.long
def test_code_that_was_amended_away_or_never_committed_is_stale(only_on_a_branch):
    code = only_on_a_branch
    code.change("oldest", "newest", "cache.py")
    code.git("commit", "-qa", "--amend", "--no-edit")
    code.set(5, 6)
    code.store.add("Waits 6", cite=CITE)
    code.set(6, 7)
    assert code.states() == ["changed cache.py#L1-L2", "changed client.py#L1-L2"]


@pytest.mark.long
def test_uncommitted_code_of_another_worktree_is_withheld(code, tmp_path):
    code.git("worktree", "add", "-q", "-b", "other", str(tmp_path / "other"))
    write(tmp_path / "other", {"new.py": "def fresh():\n    return 1\n"})
    with working_in(tmp_path / "other"):
        Store.open().add("Zebra", cite="new.py::fresh")
    assert code.states() == ["fresh client.py#L1-L2", "elsewhere"]


@pytest.mark.long
def test_accepting_on_main_leaves_the_other_branchs_pin(branched):
    code = branched()
    assert "another branch" in code.store.review(SLOW, "accept").notes[0]
    assert holds(code.store, FIVE, differs=True)


@pytest.mark.long
def test_a_new_memory_may_conflict_with_the_one_that_holds_here(branched):
    code = branched()
    assert code.store.add("The pool has no timeout", cite=CITE).conflicts == (code.old,)


@pytest.mark.long
def test_reviewed_only_holds_for_the_earlier_version(branched):
    code = branched(edit_then_accept)
    code.store.config("reviewed_only", True)
    assert told(code.store) == ""


@pytest.mark.long
def test_the_readmes_example(project):
    section = (ROOT / "README.md").read_text("utf-8").partition("## Memory follows the branch")[2]
    commands, printed = re.findall(r"(?ms)^```\w+\n(.*?)^```$", section)[:2]
    project.write({"client.py": "TIMEOUT = 5\n"})
    project.commit()
    env = {**os.environ, "PATH": f"{PROGRAM.parent}{os.pathsep}{os.environ['PATH']}"}
    assert subprocess.check_output(["sh", "-ec", commands], env=env, text=True).endswith(printed)
