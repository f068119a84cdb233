import pytest
from support import ids, write

from gitmem import InvalidInput

NOTES = """
    === plain.md
    walrus
    === core.md
    ---
    type: Decision
    tier: core
    tags: pay, Ops
    scope: shop
    Ticket: OPS-42
    verified: {by: "human:Ada", at: 2020-01-01}
    ---
    walrus
    === branch.md
    ---
    type: task
    tags: [pay]
    scope: shop:fix
    owners: [ada, bo]
    verified: {by: "process:ci", at: 2020-01-01}
    ---
    walrus
    === other.md
    ---
    type: task
    scope: blog
    ticket: OPS-4
    part_of: "[[core]]"
    ---
    walrus
"""


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"type": "decision"}, "core"),
        ({"type": "note"}, "plain"),
        ({"type": ["TASK", "note"]}, "branch other plain"),
        ({"tag": "pay"}, "branch core"),
        ({"tag": ["pay", "#ops"]}, "core"),
        ({"tag": "pa"}, ""),
        ({"tier": "core"}, "core"),
        ({"tier": "working"}, "branch other plain"),
        ({"trust": "human-reviewed"}, "core"),
        ({"trust": "machine-confirmed"}, "branch"),
        ({"trust": "unverified"}, "other plain"),
        ({"scope": "global"}, "plain"),
        ({"scope": "shop"}, "core plain"),
        ({"scope": "shop:fix"}, "branch core plain"),
        ({"where": {"ticket": "OPS-4"}}, "other"),
        ({"where": {"TICKET": "OPS-42"}}, "core"),
        ({"where": {"owners": "bo"}}, "branch"),
        ({"where": {"part_of": "core"}}, "other"),
        ({"where": {"owners": "bo", "ticket": "OPS-4"}}, ""),
        ({"type": "task", "scope": "blog"}, "other"),
    ],
)
def test_a_filter_narrows_lists_and_searches_alike(store, filters, expected):
    write(store.path, NOTES)
    assert sorted(ids(store.list(**filters))) == expected.split()
    assert sorted(ids(store.search("walrus", **filters))) == expected.split()


def test_a_filter_applies_before_the_limit(store):
    write(store.path, {f"n{number}.md": "# Walrus" for number in range(15)})
    write(store.path, {"weak.md": "---\ntype: task\n---\nsome words and a walrus"})
    hits = store.search("walrus", type="task", limit=1)
    assert (ids(hits), hits.total) == (["weak"], 1)


def test_since_and_until_go_by_the_last_change_and_include_their_day(dated, commit_on):
    commit_on("2020-02-01", {"old.md": "1", "edited.md": "2"})
    commit_on("2020-03-01", {"edited.md": "3"})
    write(dated.path, {"fresh.md": "4"})
    assert ids(dated.list(since="2020-03-01")) == ["fresh", "edited"]
    assert ids(dated.list(until="2020-02-01")) == ["old"]
    assert ids(dated.list(since="2020-02-02", until="1 March 2020")) == ["edited"]
    assert ids(dated.list(since="7d")) == ["fresh"]


@pytest.mark.parametrize(
    "filters", [{"since": "03/04/2026"}, {"until": "soon"}, {"tier": "top"}, {"trust": "some"}]
)
def test_an_unreadable_filter_is_an_error_not_an_empty_page(store, filters):
    with pytest.raises(InvalidInput):
        store.list(**filters)
