from difflib import unified_diff

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import write

from gitmem.reads.diff import Side, unified


@pytest.fixture
def commits(dated, commit_on):
    return [commit_on(f"2020-02-0{n}", {"a.md": f"v{n}\n"}) for n in (1, 2, 3)]


def changes(result):
    return result.diff.splitlines()[3:]


def test_alone_it_is_the_last_change(dated, commits):
    assert dated.diff("a").diff == "--- a/a.md\n+++ b/a.md\n@@ -1 +1 @@\n-v2\n+v3\n"


def test_an_uncommitted_edit_comes_first(dated, commits):
    write(dated.path, {"a.md": "v4"})
    assert changes(dated.diff("a")) == ["-v3", "+v4", "\\ No newline at end of file"]


def test_from_and_to_are_commits_or_dates(dated, commits):
    assert changes(dated.diff("a", commits[0])) == ["-v1", "+v3"]
    assert changes(dated.diff("a", "2020-02-01", commits[1])) == ["-v1", "+v2"]
    assert changes(dated.diff("a", "2020-01-15", "2020-02-01")) == ["+v1"]
    assert dated.diff("a", "HEAD").diff == ""


def test_to_alone_is_the_last_change_up_to_then(dated, commits):
    assert changes(dated.diff("a", to=commits[1])) == ["-v1", "+v2"]


def test_it_reaches_across_a_move(dated, commits):
    dated.mv("a", "b")
    assert dated.diff("b").diff == "rename from a.md\nrename to b.md\n"
    assert dated.diff("b", commits[0]).diff == "--- a/a.md\n+++ b/b.md\n@@ -1 +1 @@\n-v1\n+v3\n"


def test_a_deletion_shows_what_was_lost(dated, commits):
    dated.rm("a")
    assert changes(dated.diff("a")) == ["-v3"]


@given(st.lists(st.sampled_from("kkkkkkdar"), max_size=30))
def test_a_diff_is_laid_out_as_diff_u_has_it(fates):
    """Each line is kept, deleted, added or replaced."""
    old = [f"{n}\n" for n, fate in enumerate(fates) if fate != "a"]
    new = [f"{n}{'!' * (fate == 'r')}\n" for n, fate in enumerate(fates) if fate != "d"]
    sides = (Side("n.md", "".join(lines).encode()) for lines in (old, new))
    assert unified(*sides) == "".join(unified_diff(old, new, "a/n.md", "b/n.md"))
