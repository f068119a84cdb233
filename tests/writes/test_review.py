import pytest
from support import ids, write

from gitmem import InvalidInput


@pytest.fixture(autouse=True)
def pool(store):
    store.add("Ten", title="Pool")


def test_trust_depends_on_who_accepts(store):
    store.review("pool", "accept", actor="codex/1.0")
    assert store.show("pool").trust == "machine-confirmed"
    store.review("pool", "accept", actor="human:Bo")
    store.review("pool", "accept", actor="process:ci")
    assert store.show("pool").trust == "human-reviewed"
    assert not store.review("pool", "accept", actor="human:Bo").changed


@pytest.mark.parametrize(
    ("change", "trust"),
    [
        ({"append": "More"}, "unverified"),
        ({"set": {"title": "Other"}}, "unverified"),
        ({"tag": "db", "set": {"importance": 9}}, "human-reviewed"),
    ],
)
def test_a_review_holds_until_title_or_body_changes(store, change, trust):
    store.review("pool", "accept", actor="human:Bo")
    store.edit("pool", **change)
    assert store.show("pool").trust == trust


def test_a_hand_edit_ends_a_review_but_new_line_ends_do_not(store):
    store.edit("pool", append="More")
    store.review("pool", "accept", actor="human:Bo")
    text = store.raw("pool")
    write(store.path, {"fact/pool.md": text.replace(b"\n", b"\r\n")})
    assert store.show("pool").trust == "human-reviewed"
    write(store.path, {"fact/pool.md": text.replace(b"More", b"Less")})
    assert store.show("pool").trust == "unverified"


def test_a_dispute_needs_a_reason_and_hides_until_accepted(store):
    with pytest.raises(InvalidInput):
        store.review("pool", "dispute")
    store.review("pool", "dispute", reason="It is twenty")
    assert (ids(store.list()), store.show("pool").inactive) == ([], ("disputed",))
    store.review("pool", "accept")
    assert ids(store.list()) == ["fact/pool"]


def test_the_queue_holds_the_unreviewed_and_the_disputed(store):
    for text in ("Accepted", "Disputed", "Retired"):
        store.add(text)
    store.review("accepted", "accept", actor="human:Bo")
    store.review("disputed", "accept", actor="human:Bo")
    store.review("disputed", "dispute", reason="No")
    store.retire("retired", reason="Past")
    assert sorted(ids(store.list(to_review=True))) == ["fact/disputed", "fact/pool"]
