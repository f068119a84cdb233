"""The keys that scripts rely on. More may be added."""

from support import ids, write

PAGE = {"results", "total", "truncated"}
MEMORY = """id path revision title type tags scope tier class importance confidence status created
    updated inactive faded trust references fields body links backlinks sources problems"""


def test_every_write_prints_id_revision_commit_and_changed(cli, store):
    write(store.path, {"a.md": "A", "b.md": "B"})
    for command in [
        "commit",
        "edit a --append More",
        "link a supports b",
        "unlink a supports b",
        "review a accept",
        "retire a -m Past --superseded-by b",
        "restore a",
        "mv a c",
        "rm c",
        "undo",
    ]:
        result = cli.json(*command.split())
        assert result.keys() >= {"id", "revision", "commit", "changed"}
        assert (result["changed"], result["commit"]) == (True, store.log().results[0].commit)


def test_every_flag_of_add_reaches_the_memory(cli, store):
    write(store.path, {"db.md": "", "old.md": "---\nscope: shop\n---\n", "user.md": "[[pool]]"})
    flags = """--title Pool --type decision --tag a --tag b --scope shop --tier core --importance 8
        --confidence 0.5 --expires 2999-01-01 --set url=x?a=b --link part_of:db --supersedes old
        --cite src/db.py"""
    assert cli.json("add", "Ten", *flags.split())["similar"] == []
    memory = cli.json("show", "pool")
    assert memory.keys() >= set(MEMORY.split())
    keys = ("id", "tags", "scope", "tier", "importance", "confidence", "body")
    assert [memory[key] for key in keys] == [
        "decision/pool",
        ["a", "b"],
        "shop",
        "core",
        8,
        0.5,
        "Ten",
    ]
    assert (memory["fields"]["url"], memory["fields"]["stale_after"]) == ("x?a=b", "2999-01-01")
    assert memory["links"] == [
        {"rel": "part_of", "text": "db", "target": "db"},
        {"rel": "supersedes", "text": "old", "target": "old"},
    ]
    assert memory["backlinks"] == [{"rel": "links_to", "source": "user"}]
    assert memory["sources"] == [
        {"resource": "src/db.py", "state": "unpinned", "now": None, "minor": False}
    ]


def test_pages(cli, store):
    store.add("Pool one")
    store.add("Pool two")
    for command, keys in [
        ("search pool", "id title type score snippet updated trust"),
        ("list", "id title type updated"),
        ("review", "id title type updated"),
        ("log --since 1d --actor process:python", "commit time actor action ids reason"),
    ]:
        page = cli.json(*command.split(), "--limit", "1")
        assert page.keys() >= PAGE
        assert (len(page["results"]), page["truncated"]) == (1, True)
        assert page["results"][0].keys() >= set(keys.split())


def test_every_filter_flag_is_understood(cli, store):
    store.add("Pool", tag="db", set={"team": "ops"})
    flags = """--type task --type fact --tag db --tier working --trust unverified --scope shop
        --where team=ops --since 1d --until 2999-01-01 --inactive --as-of HEAD --offset 0"""
    assert ids(cli.json("search", "pool", *flags.split())) == ["fact/pool"]
    assert ids(cli.json("list", *flags.split())) == ["fact/pool"]


def test_no_hits_is_success(cli):
    page = cli.json("search", "walrus")
    assert [page[key] for key in ("results", "total", "truncated", "hidden")] == [[], 0, False, 0]


def test_check_prints_its_results_even_when_it_fails(cli, store):
    write(store.path, {"a.md": "[[nowhere]]"})
    assert cli.json("check")["problems"] == cli.json("check", "--strict", status=1)["problems"]
    write(store.path, {"a.md": b"\xe9"})
    [problem] = cli.json("check", status=1)["problems"]
    assert problem.keys() == {"path", "line", "code", "severity", "message"}


def test_the_other_commands_print_one_object(cli, store):
    store.add("Pool")
    assert cli.json("init")["repository"] == cli.json("status")["store"] == str(store.path)
    assert cli.json("diff", "pool").keys() == {"id", "from", "to", "diff"}
    assert cli.json("config", "commit")["value"] == "auto"
    assert cli.json("reindex")["indexed"] == 1


def test_the_flag_also_works_after_the_command(cli):
    assert cli("list", "--json").stdout == '{"results": [], "total": 0, "truncated": false}\n'
