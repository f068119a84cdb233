import pytest
from support import code_repository, git, ids, write

from gitmem import NotFound, Store


def kinds(store):
    return [proposal.kind for proposal in store.tidy().results]


@pytest.mark.parametrize(
    ("one", "other", "kind"),
    [
        ("CI runs Python 3.11", "CI runs Python 3.13", "conflict"),
        (
            "The cache is safe to share between threads",
            "The cache is not safe to share between threads",
            "conflict",
        ),
        ("Deploy on Fridays after review", "Don't deploy on Fridays after review", "conflict"),
        (
            "The API listens on port 8080 in staging",
            "The API listens on port 9090 in staging",
            "conflict",
        ),
        ("We indent with tabs in every file", "We indent with spaces in every file", "conflict"),
        (
            "Uploads are stored in the S3 bucket",
            "The uploads are stored in an S3 bucket.",
            "duplicate",
        ),
        (
            "Run migrations before deploying the API",
            "Always run the migrations before you deploy the API",
            "duplicate",
        ),
        (
            "Staging runs Postgres 15 with replicas",
            "Production runs Postgres 15 with replicas",
            None,
        ),
        ("Service alpha listens on port 81", "Service beta listens on port 82", None),
        ("Use pnpm, not npm", "Use npm, not pnpm", "conflict"),
        ("Deploy the API before the worker", "Deploy the worker before the API", "conflict"),
        ("Back up uploads and invoices", "Back up invoices and uploads", "duplicate"),
        ("The parser is written in C", "The parser is written in C++", "conflict"),
        ("The offset is 5 degrees", "The offset is -5 degrees", "conflict"),
        ("Require numpy >= 2.0", "Require numpy < 2.0", "conflict"),
        ("Billing service is written in Go", "Billing service is owned by Priya", None),
        ("2026-01-01: review the inbox", "2026-01-02: review the inbox", None),
        ("The kiln cools overnight", "Glaze is mixed on Mondays", None),
    ],
)
def test_what_two_statements_are_to_each_other(store, one, other, kind):
    older, newer = store.add(one).id, store.add(other).id
    expected = {"conflict": [(newer, older)], "duplicate": [(older, newer)], None: []}[kind]
    assert [(found.kind, found.ids) for found in store.tidy().results] == [
        (kind, pair) for pair in expected
    ]


def test_stubs_tasks_and_texts_that_only_start_alike_are_no_duplicates(store_with):
    start = " ".join(f"{a}{b}{c}ware" for a in "bcdfghj" for b in "aeiou" for c in "klmnpqrstv")
    files = {f"{language}/search.md": "---\ntitle: Search results\n---\n" for language in "ab"}
    for name in ("kiln", "glaze"):
        files[f"{name}-stub.md"] = f"# The {name}\n\n## Notes\n\nTODO"
        files[f"{name}-task.md"] = f"---\ntype: task\ntitle: {name}s\n---\nWaits for the vendor."
        files[f"{name}-long.md"] = f"{start} {start} {start.replace('ware', name)}"
    assert kinds(store_with(files)) == []


def test_other_scopes_and_events_do_not_conflict(store):
    store.add("CI runs Python 3.11", scope="shop")
    store.add("CI runs Python 3.13", scope="blog")
    store.add("Released version 1.2 to production", type="event")
    store.add("Released version 1.3 to production", type="event")
    assert kinds(store) == []


def test_accepting_a_conflict_lets_the_newer_supersede(store, cli):
    store.add("CI runs Python 3.11")
    newer = store.add("CI runs Python 3.13").id
    (proposal,) = cli.json("tidy")["results"]
    assert "'3.13'" in proposal["reason"] and proposal["key"] in cli("tidy").stdout
    assert cli.json("tidy", "--accept", proposal["key"])["commit"]
    assert (ids(store.list()), kinds(store)) == ([newer], [])


def test_a_merge_keeps_everything_in_one_commit_that_can_be_undone(store_with):
    store = store_with(
        """
        === a/kept.md
        ---
        tags: [one]
        created: 2026-01-01
        sources: [https://example.com/a]
        ---
        Uploads are stored in the regional bucket behind signed links, see [the plan](plan.md).
        === b/twin.md
        ---
        title: Where uploads go
        tags: [two]
        ticket: OPS-42
        importance: 9
        depends_on: ["[[b/plan]]"]
        sources: [{resource: "https://example.com/b", note: hers}]
        ---
        The uploads are safely stored in a regional bucket behind signed links; see [plan](plan.md).
        === a/plan.md
        First.
        === b/plan.md
        Second.
        === user.md
        As [[b/twin|there]] says.
        """
    )
    before = git(store.path, "rev-parse", "HEAD")
    (proposal,) = store.tidy().results
    store.tidy(accept=proposal.key)
    kept = store.show("a/kept")
    assert "safely stored" in kept.body and kept.body.startswith("Uploads are stored")
    assert (kept.tags, kept.fields["ticket"], kept.importance) == (("one", "two"), "OPS-42", 9)
    assert {(link.rel, link.target) for link in kept.links} == {
        ("links_to", "a/plan"),
        ("links_to", "b/plan"),
        ("depends_on", "b/plan"),
    }
    assert kept.fields["sources"][1] == {"resource": "https://example.com/b", "note": "hers"}
    assert [link.target for link in store.show("user").links] == ["a/kept"]
    assert store.show("b/twin").successors == ("a/kept",)
    assert (kinds(store), store.check().problems) == ([], ())
    assert git(store.path, "rev-parse", "HEAD~") == before
    store.undo()
    assert git(store.path, "diff", before) == ""


def test_a_rejection_lasts_until_a_memory_changes(store):
    store.add("CI runs Python 3.11")
    newer = store.add("CI runs Python 3.13").id
    (proposal,) = store.tidy().results
    assert store.tidy(reject=proposal.key).commit is None
    store.reindex()
    assert kinds(store) == []
    store.edit(newer, replace=("3.13", "3.14"))
    assert kinds(store) == ["conflict"]
    with pytest.raises(NotFound):
        store.tidy(accept=proposal.key)


def test_faded_ones_are_archived_only_where_the_store_is_not_shared(store, days_pass):
    kiln = store.add("The kiln cools overnight").id
    days_pass(400)
    git(store.path, "remote", "add", "origin", "../elsewhere")
    assert kinds(store) == []
    git(store.path, "remote", "remove", "origin")
    store.tidy(accept=store.tidy(kind="faded").results[0].key)
    assert (store.show(kiln).tier, kinds(store)) == ("archival", [])


def test_an_expired_one_is_retired(store):
    sale = store.add("The sale is on", expires="2020-01-01").id
    store.tidy(accept=store.tidy().results[0].key)
    assert "retired" in store.show(sale).inactive and kinds(store) == []


def test_a_stale_one_is_disputed_and_never_pinned_anew(tmp_path, monkeypatch):
    monkeypatch.chdir(shop := code_repository(tmp_path / "shop"))
    store = Store.init()
    memory = store.add("The app prints its folder", cite="src/app.py").id
    write(shop, {"src/app.py": "raise SystemExit\n"})
    store.tidy(accept=store.tidy(kind="stale").results[0].key)
    assert (store.show(memory).inactive, store.show(memory).stale) == (("disputed",), True)


def test_broken_links_are_pointed_at_what_they_meant_or_become_text(store_with):
    store = store_with(
        """
        === connection-pool.md
        Twenty.
        === a.md
        ---
        depends_on: ["[[nowhere]]", "[[conection-pool]]"]
        ---
        See [[conection-pool|it]], [[connection-pool#Lost]], [[gone|the plan]] and [this](gone.md).
        """
    )
    store.tidy(accept=store.tidy().results[0].key)
    memory = store.show("a")
    assert memory.body == "See [[connection-pool|it]], [[connection-pool]], the plan and this."
    assert memory.fields == {"depends_on": ["[[connection-pool]]"]}
    assert store.check().problems == ()


@pytest.mark.parametrize(("key", "status"), [("duplicate-00000000", 3), ("nonsense", 3), ("", 3)])
def test_an_unknown_key_changes_nothing(cli, key, status):
    assert cli.error("tidy", "--accept", key, status=status)["code"] == "no-such-proposal"
