import pytest
from support import ids, write


@pytest.mark.parametrize(
    ("sort", "expected"),
    [("updated", "a c b"), ("created", "c b a"), ("importance", "b a c"), ("title", "c a b")],
)
def test_sorting(dated, commit_on, sort, expected):
    commit_on("2020-02-01", {"a.md": "# Beta"})
    commit_on("2020-02-02", {"b.md": "---\nimportance: 10\n---\n# gamma"})
    commit_on("2020-02-03", {"c.md": "---\nimportance: 2\n---\n# alpha"})
    commit_on("2020-02-04", {"a.md": "# Beta\nmore"})
    assert ids(dated.list(sort=sort)) == expected.split()


def test_writes_within_one_second_are_listed_latest_first(store):
    added = [store.add(text).id for text in ("Bravo", "Alpha", "Charlie")]
    assert ids(store.list()) == added[::-1]


def test_a_page_holds_fifty_unless_told_otherwise(store):
    write(store.path, {f"n{number:02}.md": "x" for number in range(52)})
    page = store.list()
    assert (len(page.results), page.total, page.truncated) == (50, 52, True)
    assert ids(store.list(sort="title", offset=50)) == ["n50", "n51"]
    assert len(store.list(limit=0).results) == 52


def test_open_tasks(store):
    for status in ("TODO", "in-progress", "blocked", "done", "cancelled"):
        write(store.path, {f"{status}.md": f"---\ntype: task\nstatus: {status}\n---\n"})
    write(store.path, {"bare.md": "---\ntype: Task\n---\n", "note.md": "---\nstatus: open\n---\n"})
    assert sorted(ids(store.list(open_tasks=True))) == ["TODO", "bare", "blocked", "in-progress"]


def test_each_inactive_state_is_hidden_until_asked_for(store):
    headers = {
        "retired": "retired: {by: x, at: 2020-01-01, reason: old}",
        "disputed": "disputed: {by: x, at: 2020-01-01, reason: wrong}",
        "expired": "stale_after: 2020-01-01",
        "obsolete": "status: Rejected",
        "superseded": "title: Old",
        "current": "supersedes: [[superseded]]\nstale_after: 2999-01-01",
    }
    write(store.path, {f"{name}.md": f"---\n{text}\n---\n" for name, text in headers.items()})
    assert ids(store.list()) == ["current"]
    states = {entry.id: entry.inactive for entry in store.list(inactive=True).results}
    assert states == {**{name: (name,) for name in headers}, "current": ()}


def test_deleted_lists_deletions_but_not_moves_or_restored_ones(store):
    for text in ("Gone", "Moved", "Back"):
        store.add(text, type="event")
    store.rm("gone")
    store.mv("moved", "elsewhere")
    store.rm("back")
    store.restore("back")
    assert [(one.id, one.title) for one in store.list(deleted=True).results] == [
        ("event/gone", "Gone")
    ]
    assert ids(store.list(deleted=True, type="fact")) == []
