import pytest

from gitmem.model.lifecycle import LifecycleFacts, judge

PLAIN = LifecycleFacts("global", "", False, False, False, None)
NOW = 1000


def inactive(*links, **changes):
    links = [tuple(link.split()) for link in links]
    names = {*changes, *(name for link in links for name in link[::2])}
    memories = {name: PLAIN._replace(**changes.get(name, {})) for name in names}
    return {name: one.inactive for name, one in judge(memories, links, NOW).items() if one.inactive}


def test_every_reason_is_listed():
    marks = {"retired": True, "disputed": True, "stale_after": NOW, "status": "Rejected"}
    assert inactive("new supersedes old", old=marks) == {
        "old": ("retired", "superseded", "disputed", "expired", "obsolete")
    }


def test_a_done_task_and_a_later_expiry_are_active():
    assert inactive(a={"status": "done"}, b={"stale_after": NOW + 1}) == {}


@pytest.mark.parametrize(
    ("newer", "older", "hidden"),
    [
        ("global", "shop:fix", True),
        ("Shop", "shop:fix", True),
        ("shop", "shop", True),
        ("shop", "global", False),
        ("shop:fix", "shop", False),
        ("shop:fix", "shop:main", False),
        ("shop", "shopping", False),
    ],
)
def test_only_the_same_or_a_wider_scope_supersedes(newer, older, hidden):
    found = inactive("new supersedes old", new={"scope": newer}, old={"scope": older})
    assert found == ({"old": ("superseded",)} if hidden else {})


def test_a_retired_memory_supersedes_nothing():
    assert inactive("new supersedes old", new={"retired": True}) == {"new": ("retired",)}


def test_a_chain_leaves_its_newest():
    assert sorted(inactive("c supersedes b", "b supersedes a")) == ["a", "b"]


def test_superseded_by_hides_even_if_the_successor_is_gone():
    assert inactive(old={"has_successor": True}) == {"old": ("superseded",)}


@pytest.mark.parametrize(
    "links",
    [
        ["a supersedes a"],
        ["a supersedes b", "b supersedes c", "c supersedes a"],
        ["a supersedes b", "a superseded_by b"],
    ],
)
def test_a_cycle_hides_nothing(links):
    assert inactive(*links) == {}


def test_links_into_and_out_of_a_cycle_still_count():
    cycle = ["a supersedes b", "b supersedes a"]
    assert sorted(inactive(*cycle, "a supersedes old", "new supersedes b")) == ["b", "old"]


def test_only_the_members_of_a_cycle_are_warned_about():
    links = [("a", "supersedes", "b"), ("b", "supersedes", "a"), ("a", "supersedes", "c")]
    verdicts = judge(dict.fromkeys("abc", PLAIN), links, NOW)
    assert [verdicts[name].in_cycle for name in "abc"] == [True, True, False]
