import pytest
from support import git, ids, write

from gitmem import GitmemError, NotFound


@pytest.fixture
def commits(dated, commit_on):
    return [
        commit_on("2020-02-01", {"db.md": "We use sqlite\n", "gone.md": "See [[db]]\n"}),
        commit_on("2020-03-01", {"db.md": "We use postgres\n", "gone.md": None}),
    ]


def test_search_as_of_a_date_or_commit_sees_the_old_words(dated, commits):
    for moment in ("2020-02-01", "2020-02-15", commits[0], commits[0][:7], "HEAD~1"):
        assert ids(dated.search("sqlite", as_of=moment)) == ["db"]
        assert ids(dated.search("postgres", as_of=moment)) == []
    assert ids(dated.search("sqlite")) == []


def test_list_as_of_has_what_was_deleted_since_and_no_hand_edits(dated, commits):
    write(dated.path, {"new.md": "x"})
    page = dated.list(as_of="2020-02-15", sort="title")
    assert [(one.id, one.updated) for one in page.results] == [
        ("db", "2020-02-01T12:00:00Z"),
        ("gone", "2020-02-01T12:00:00Z"),
    ]
    assert git(dated.path, "status", "--porcelain") == "?? new.md"


def test_before_the_first_commit_the_store_is_empty(dated, commits):
    assert ids(dated.list(as_of="2019-01-01")) == []
    assert ids(dated.search("sqlite", as_of="2019-01-01")) == []


def test_expiry_is_judged_at_that_time(dated, commit_on):
    commit_on("2020-02-01", {"offer.md": "---\nstale_after: 2020-06-01\n---\n"})
    assert ids(dated.list(as_of="2020-05-01")) == ["offer"]
    assert ids(dated.list(as_of="2020-07-01")) == []


def test_deleted_as_of_lists_only_what_was_deleted_by_then(dated, commits):
    assert ids(dated.list(deleted=True, as_of="2020-02-15")) == []
    assert ids(dated.list(deleted=True, as_of="2020-03-15")) == ["gone"]


def test_show_at_has_the_text_and_backlinks_of_then(dated, commits):
    memory = dated.show("db", at=commits[0])
    assert memory.body == "We use sqlite"
    assert [back.source for back in memory.backlinks] == ["gone"]
    assert dated.raw("gone", at="2020-02-02") == b"See [[db]]\n"


def test_show_at_follows_a_move_backwards(dated, commits):
    dated.mv("db", "infra/database")
    assert dated.show("database", at=commits[0]).body == "We use sqlite"


def test_show_at_a_time_before_the_memory_is_not_found(dated, commits):
    with pytest.raises(NotFound, match="did not exist"):
        dated.show("db", at="2020-01-15")


@pytest.mark.parametrize("moment", ["deadbeef", "--all", "HEAD~99"])
def test_an_unknown_moment_is_an_error(dated, moment):
    with pytest.raises(GitmemError, match=moment):
        dated.list(as_of=moment)
