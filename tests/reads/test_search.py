import pytest
from support import ids, write


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("We retried the payments", "retry payment"),
        ("Call parseHttpHeader first", "header"),
        ("Call parseHttpHeader first", "parsehttpheader"),
        ("Raise max_pool_size", "pool"),
        ("Raise max_pool_size", "maxPoolSize"),
        ("See src/pay/retry.py", "retry.py"),
        ("Le café est prêt", "CAFE"),
        ("A naive resume", "résumé"),
        ("Соединение закрыто", "соединение"),
        ("---\ntitle: Walrus\n---\nx", "walrus"),
        ("---\naliases: [Walrus]\n---\nx", "walrus"),
        ("---\ntags: [walrus]\n---\nx", "walrus"),
        ("---\ndescription: A walrus\n---\nx", "walrus"),
        ("---\nticket: OPS-42\n---\nx", "ops-42"),
        ("---\nseen_by: [Ada, Walrus]\n---\nx", "walrus"),
        ("Only one word fits", "fits nowhere else"),
        ("To be or not to be", "to be"),
    ],
)
def test_a_word_is_found_in_its_other_forms_and_places(store, text, query):
    write(store.path, {"one.md": text, "two.md": "Something different"})
    hits = store.search(query)
    assert (ids(hits), hits.corrected) == (["one"], {})


def test_a_users_own_key_is_shown_where_it_matched_and_ours_are_not_searched(store):
    header = "ticket: OPS-42\ndraft: false\nseen: 2031-04-05\ntier: core"
    write(store.path, {"one.md": f"---\n{header}\n---\nSend offsets"})
    assert store.search("OPS-42").results[0].snippet == "ticket: OPS-42"
    assert store.search("offsets").results[0].snippet == "Send offsets"
    assert "> Send offsets\n> ticket: OPS-42" in store.context("what about OPS-42?").text
    assert ids(store.search('"false" "2031" "core" "ticket"')) == []


def test_a_title_outranks_a_mention(store):
    write(store.path, {"a.md": "# Lunch\nThe pool is near.", "b.md": "# Pool\nIt is near."})
    assert ids(store.search("pool")) == ["b", "a"]


def test_more_of_the_words_rank_higher(store):
    write(store.path, {"x.md": "red cart", "y.md": "red fox", "z.md": "blue cart"})
    assert ids(store.search("red fox")) == ["y", "x"]


def test_common_words_do_not_match_beside_others(store):
    write(store.path, {"x.md": "the walrus", "y.md": "what is the time"})
    assert ids(store.search("what is the walrus")) == ["x"]


def test_a_phrase_matches_only_in_order(store):
    write(store.path, {"x.md": "the connection pool", "y.md": "pool the connection"})
    assert ids(store.search('"connection pool"')) == ["x"]
    assert ids(store.search('"pool connection"')) == []


def test_a_typo_is_corrected_and_said_to_be(store):
    write(store.path, {"x.md": "Use the idempotency key"})
    hits = store.search("idempotnecy")
    assert (ids(hits), hits.corrected) == (["x"], {"idempotnecy": "idempotency"})


def test_a_word_that_exists_is_not_taken_for_a_typo(store):
    write(store.path, {"x.md": "walrus", "y.md": "walrut"})
    assert ids(store.search("walrut")) == ["y"]


def test_the_snippet_is_short_and_marks_the_match(store):
    write(store.path, {"x.md": "🐛 filler " * 300 + "two Walruses swim " + "filler " * 300})
    [hit] = store.search("walrus").results
    assert len(hit.snippet) < 400
    assert [hit.snippet[start:end] for start, end in hit.snippet_matches] == ["Walruses"]


def test_inactive_matches_are_counted_and_shown_on_request(store):
    write(store.path, {"x.md": "walrus", "y.md": "---\nstatus: deprecated\n---\nwalrus"})
    hits = store.search("walrus")
    assert (ids(hits), hits.total, hits.hidden) == (["x"], 1, 1)
    hits = store.search("walrus", inactive=True)
    assert (sorted(ids(hits)), hits.hidden) == (["x", "y"], 0)


def test_pages_of_equal_hits_neither_overlap_nor_skip(store):
    write(store.path, {f"n{number}.md": "walrus" for number in range(25)})
    pages = [store.search("walrus", offset=offset) for offset in (0, 10, 20, 30)]
    assert [len(page.results) for page in pages] == [10, 10, 5, 0]
    assert [page.truncated for page in pages] == [True, True, False, False]
    assert {page.total for page in pages} == {25}
    assert [name for page in pages for name in ids(page)] == ids(store.search("walrus", limit=0))


def test_a_huge_limit_or_offset_is_harmless(store):
    write(store.path, {"x.md": "walrus"})
    assert ids(store.search("walrus", limit=2_000_000_000)) == ["x"]
    assert ids(store.search("walrus", offset=2_000_000_000)) == []


def test_equal_scores_page_in_the_order_of_their_ids(store):
    names = [f"n{number:02}" for number in range(30)]
    for name in reversed(names):
        write(store.path, {f"{name}.md": "Amber"})
        store.list()
    pages = [store.search("amber", limit=3, offset=offset) for offset in range(0, 30, 3)]
    assert [name for page in pages for name in ids(page)] == names
