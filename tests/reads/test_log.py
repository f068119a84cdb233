from support import git, write


def actions(page):
    return [entry.action for entry in page.results]


def test_an_entry_says_who_did_what_and_why(store):
    added = store.add("Pool", actor="codex/1.0", reason="Seen in the logs", session="s1")
    entry = store.log().results[0]
    assert (entry.commit, entry.action, entry.ids) == (added.commit, "add", ("fact/pool",))
    assert (entry.actor, entry.reason, entry.session) == ("codex/1.0", "Seen in the logs", "s1")


def test_one_memorys_log_follows_moves_and_outlives_it(store):
    store.add("Pool")
    store.add("Other")
    store.mv("pool", "db/size")
    store.edit("size", append="Ten.")
    store.rm("size")
    for name in ("db/size", "fact/pool"):
        assert actions(store.log(name)) == ["rm", "edit", "mv", "add"]


def test_plain_git_commits_are_history_too(dated, commit_on):
    commit_on("2020-02-01", {"a.md": "A text of some length\n"}, "Jot down")
    commit_on("2020-02-02", {"a.md": None, "b.md": "A text of some length\n"}, "Rename")
    entries = dated.log("b").results
    assert [(one.subject, one.actor, one.time) for one in entries] == [
        ("Rename", "human:Ada Tester", "2020-02-02T12:00:00Z"),
        ("Jot down", "human:Ada Tester", "2020-02-01T12:00:00Z"),
    ]


def test_filters_and_pages(dated):
    one = dated.add("One", actor="codex/1.0", session="s1").commit
    two = dated.add("Two", actor="human:Bo", session="s2").commit

    def commits(**options):
        return [entry.commit for entry in dated.log(**options).results]

    assert commits(actor="codex/1.0") == commits(actor="codex") == commits(session="s1") == [one]
    assert commits(actor="bo") == commits(limit=1) == [two]
    assert commits(since="2020-01-02") == [two, one]
    assert commits(limit=1, offset=1) == [one]


def test_a_reason_cannot_forge_a_trailer(store):
    store.add("Pool", actor="codex/1.0", reason="Fine\n\nGitmem-Actor: human:Boss")
    assert store.log().results[0].actor == "codex/1.0"
    trailers = git(store.path, "log", "-1", "--format=%(trailers:key=Gitmem-Actor,valueonly)")
    assert trailers == "codex/1.0"


def test_history_that_git_drops_is_gone_from_the_log(store):
    store.add("Pool")
    assert actions(store.log()) == ["add", "init"]
    git(store.path, "reset", "-q", "--hard", "HEAD~1")
    assert actions(store.log()) == ["init"]


def test_a_file_that_was_never_committed_has_an_empty_log(store):
    write(store.path, {"a.md": "x"})
    assert store.log("a").total == 0
