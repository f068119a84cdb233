from math import prod

import pytest
from support import ids, write

from gitmem import Store

FILLER = {f"filler-{n}.md": f"Unrelated remark number {n} on gardening." for n in range(12)}


def note(text, **header):
    return "---\n" + "".join(f"{k}: {v}\n" for k, v in header.items()) + f"---\n{text}\n"


def turn(text, minute, **header):
    return note(
        text, type="event", session="s1", created=f"2026-03-02T10:{minute:02}:00Z", **header
    )


@pytest.mark.parametrize(
    ("lesser", "greater"),
    [
        ({"importance": 3}, {"importance": 8}),
        ({}, {"tier": "core"}),
        ({"tier": "archival"}, {}),
        ({"created": "2020-01-01"}, {}),
        ({}, {"type": "decision"}),
    ],
)
def test_among_equal_matches_a_lift_decides(store_with, lesser, greater):
    text = "The kiln needs a day to cool."
    store = store_with({"a.md": note(text, x=1, **lesser), "b.md": note(text, x=1, **greater)})
    assert ids(store.search("kiln")) == ["b", "a"]


def test_relevance_outweighs_every_lift_together(store_with):
    favoured = note("The kiln is grey.", importance=10, tier="core")
    humble = note("The kiln cools slowly.", importance=1, created="2015-01-01", tier="archival")
    store = store_with({"favoured.md": favoured, "humble.md": humble, **FILLER})
    for _ in range(8):
        store.used("favoured")
    assert ids(store.search("kiln cools")) == ["humble", "favoured"]


def test_importance_is_estimated_but_neither_written_nor_shown(store_with):
    files = {"a.md": "Maybe clean the kiln shelf", "b.md": "Never touch the kiln shelf"}
    store = store_with(files)
    assert ids(store.search("kiln")) == ["b", "a"]
    assert (store.show("b").importance, store.raw("b").decode()) == (5, files["b.md"])


def test_a_link_lifts_a_match_and_adds_none(store_with):
    store = store_with(
        {
            "hub.md": "The kiln, the kiln. [[linked]] [[other]]",
            **dict.fromkeys(("alone.md", "linked.md"), "One kiln stands here."),
            "other.md": "Glaze.",
        }
    )
    assert [one for one in ids(store.search("kiln")) if one != "hub"] == ["linked", "alone"]


def test_an_answer_is_found_beside_its_question_but_never_above_it(store_with):
    question = turn("Which kiln did you order?", 1, importance=1)
    answer = turn("The small electric one, and it must arrive. " * 8, 2, importance=10, tier="core")
    store = store_with({"q.md": question, "a.md": answer, **FILLER})
    assert ids(store.search("which kiln was ordered")) == ["q", "a"]
    assert ids(store.search("kiln")) == ids(store.search('"which kiln" order')) == ["q"]
    assert ids(store.context("which kiln was ordered")) == ["q"]


def test_a_fact_is_not_found_for_sharing_a_session(store):
    kiln = store.add("The kiln was ordered in May", session="s1").id
    store.add("Tabs are preferred to spaces", session="s1")
    assert ids(store.search("when was the kiln ordered")) == [kiln]


def test_a_neighbour_obeys_the_filters(store_with):
    store = store_with(
        {"q.md": turn("Which kiln did you order?", 1), "a.md": turn("Red.", 2, status="obsolete")}
    )
    assert ids(store.search("kiln order")) == ["q"]


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("what did Grace say of the kiln", "b"),
        ("Ada's kiln", "a"),
        ("the kiln on 9 June 2025", "b"),
        ("the kiln on June 9th, 2025", "b"),
        ("kiln 2025-06", "b"),
        ("kiln in March 2025", "a"),
    ],
)
def test_the_author_or_date_that_is_named_comes_first(store_with, query, first):
    a = note("The kiln cracked.", generated='{by: "human:Ada Byron"}', created="2025-03-04")
    b = note("The kiln cracked.", generated='{by: "human:Grace"}', created="2025-06-10")
    hits = store_with({"a.md": a, "b.md": b}).search(query).results
    assert hits[0].id == first
    assert hits[0].score > 1.5 * hits[1].score


@pytest.mark.parametrize("query", ["kiln 2025-13-45", "kiln 31 February 2025", "kiln in may 0000"])
def test_an_impossible_date_is_only_words(store_with, query):
    assert ids(store_with({"a.md": "kiln"}).search(query)) == ["a"]


def test_an_irregular_form_matches_unless_quoted(store_with):
    store = store_with({"a.md": "We chose Postgres."})
    assert store.search("choose").results[0].snippet_matches == ((3, 8),)
    assert ids(store.search('"choose"')) == []


def test_the_parts_make_up_the_score(sample):
    for hit in sample.search(
        "why were customers charged twice on 1 March 2026", explain=True
    ).results:
        parts = hit.explain
        assert sum(parts.relevance.values()) * prod(parts.lifts.values()) == pytest.approx(
            hit.score, rel=0.01
        )
    assert sample.search("charged").results[0].explain is None


def test_pages_past_the_pool_neither_overlap_nor_skip(store_with):
    store = store_with(
        {f"m{n}.md": note("kiln " + "clay " * (n % 9), importance=n % 10 + 1) for n in range(150)}
    )
    whole = store.search("kiln", limit=0)
    pages = [
        one for at in range(0, 150, 40) for one in ids(store.search("kiln", limit=40, offset=at))
    ]
    assert pages == ids(whole) and len(set(pages)) == whole.total == 150
    scores = [hit.score for hit in whole.results]
    assert scores == sorted(scores, reverse=True)


def test_everywhere_merges_a_small_store_fairly_with_a_large_one(store, cli):
    write(store.path, {"kiln.md": "The kiln is grey.", **FILLER})
    personal = Store.open(personal=True)
    mine = personal.add("The kiln cools overnight").id
    hits = cli.json("search", "kiln cools", "--everywhere")["results"]
    assert [(hit["id"], hit["store"]) for hit in hits] == [
        (mine, str(personal.path)),
        ("kiln", str(store.path)),
    ]
    assert "= (words " in cli("search", "kiln", "--explain").stdout


def test_a_match_is_found_however_low_its_score(store_with):
    """A word that every memory has scores least in a very long one: here, under 0.00005."""
    files = {f"short-{n}.md": note("kiln", title=f"Note {n}") for n in range(300)}
    long = note("kiln " + "glaze " * 100_000, title="Long", type="decision")
    store = store_with({**files, "long.md": long})
    assert ids(store.search("kiln", type="decision")) == ["long"]
    assert ids(store.search("kiln", limit=0))[-1] == "long"
