import time

import pytest
from support import code_repository, git, write

from gitmem import AmbiguousName, NotFound, Store
from gitmem.local_state import journal
from gitmem.sessions import lineage, proving, traces
from gitmem.sessions.results import Metrics

UUID = "7c1e52ab-0000-4000-8000-00000000000"


@pytest.fixture
def record(store):
    return lambda *entry, **more: journal.record(store._gateway.layout, *entry, **more)


def arrows(lineage):
    """Its edges, with nodes named by label where their ids are numbered."""
    numbered = ("tool_call", "evidence", "execution")
    names = {n.id: f"{n.type} {n.label}" if n.type in numbered else n.id for n in lineage.nodes}
    return {(names[edge.source], edge.rel, names[edge.target]) for edge in lineage.edges}


def test_operations_with_no_session_form_none(store):
    store.add("Kiln")
    store.search("kiln")
    lineage = store.sessions()
    assert (lineage.nodes, lineage.edges, lineage.summary.truncated) == ((), (), False)
    assert lineage.summary.metrics == Metrics(None, 0, None, None, None)


def test_reads_writes_and_runs_make_the_graph(store, monkeypatch):
    store.add("Glaze")
    monkeypatch.setenv("GITMEM_SESSION", "s")
    store.search("glaze")
    store.add("Kiln")
    store.prove("kiln", ["true"])
    store.prove("kiln", ["false"])
    lineage = store.sessions()
    assert arrows(lineage) == {
        ("session:s", "negotiated", "tool_call search"),
        ("tool_call search", "negotiated", "fact/glaze"),
        ("session:s", "edited", "tool_call add"),
        ("tool_call add", "edited", "case:fact/kiln"),
        ("session:s", "edited", "tool_call prove"),
        ("tool_call prove", "edited", "case:fact/kiln"),
        ("tool_call prove", "observed", "evidence true"),
        ("tool_call prove", "observed", "evidence false"),
        ("evidence true", "grounds", "case:fact/kiln"),
        ("evidence false", "grounds", "case:fact/kiln"),
        ("script:fact/kiln", "verified", "execution passed"),
        ("script:fact/kiln", "produces", "execution failed, exit 1"),
        ("execution passed", "observed", "evidence true"),
        ("execution failed, exit 1", "observed", "evidence false"),
    }
    proven = [node.type for node in lineage.nodes if node.proven]
    assert proven == ["session", "tool_call", "evidence", "test_case", "script", "execution"]
    assert store.sessions("s").session.summary == (
        "Read 1 memory: fact/glaze. Added 1 memory: fact/kiln. Made 2 runs: 1 passed, 1 failed."
    )


def test_reuse_counts_writers_that_read_first(store, record):
    record("asked", "mcp-stdio", "recall", read=[])
    record("was told", "hook", journal.PROMPT, read=["fact/x"])
    record("heard nothing", "hook", journal.PROMPT, read=[])
    record("only read", "cli", "search", read=["fact/x"])
    for session in ("asked", "was told", "heard nothing", "too late"):
        store.add(session, session=session)
    record("too late", "cli", "search", read=["fact/x"])
    assert store.sessions().summary.metrics.memory_reuse_rate == 2 / 4


def test_runs_and_reviews_that_reject(store):
    store.config("commit_prefix", "docs: ")
    store.add("Kiln")
    store.add("Dispute")
    store.prove("kiln", ["true"])
    store.prove("dispute", ["false"])
    store.review("kiln", "dispute", reason="Too hot")
    store.review("kiln", "accept")
    store.review("dispute", "accept")
    metrics = store.sessions().summary.metrics
    assert (metrics.critic_rejection_rate, metrics.grounded_case_count) == (2 / 5, 1)


def test_citations_that_led_nowhere(tmp_path, monkeypatch):
    monkeypatch.chdir(project := code_repository(tmp_path / "shop"))
    write(project, {"src/gone.py": "def gone():\n    return 'for good'\n"})
    store = Store.init()
    store.add("Kiln", cite=["src/app.py", "src/gone.py", "https://example.com"])
    (project / "src/gone.py").unlink()
    store.verify()
    lineage = store.sessions()
    assert (lineage.summary.metrics.dead_click_catch_rate, lineage.nodes) == (1 / 2, ())


def test_hooks_and_mcp_join_into_turns(store, record):
    store.config("journal_prompts", "true")
    record("s", "hook", journal.START, actor="claude-code")
    record("s", "hook", "tell", read=["fact/a"])
    record("s", "hook", journal.PROMPT, read=[], prompt="Mend the kiln")
    record("s", "mcp-stdio", "recall", read=["fact/a"], prompt="kiln")
    record("s", "hook", journal.CODE_EDIT)
    Store.open(store.path, origin="mcp-stdio").add("Kiln", session="s", actor="claude-code/2.1")
    record("s", "hook", journal.PROMPT, read=[], prompt="Thanks")
    store.mv("kiln", "oven")
    session = store.sessions("s").session
    assert [(t.number, t.prompt, [(c.tool, c.query) for c in t.calls]) for t in session.turns] == [
        (0, None, [("tell", None)]),
        (1, "Mend the kiln", [("recall", "kiln"), ("add", None)]),
        (2, "Thanks", []),
    ]
    assert (session.origins, session.actor) == (("mcp-stdio", "hook"), "claude-code/2.1")
    assert (session.read, session.wrote) == (("fact/a",), (store.show("oven").id,))
    assert "Edited code 1 time." in session.summary


def test_the_personal_stores_part_joins_the_same_turns(store, record):
    personal = Store.init(personal=True)
    personal.add("Kiln", title="Mine", session="elsewhere")
    record("s", "hook", journal.PROMPT, read=[])
    told = {"read": ["fact/mine"], "told": [("fact/mine", "full", "shares words")]}
    journal.record(personal._gateway.layout, "s", "hook", journal.PROMPT, **told)
    personal.add("Tea", session="s")
    personal.mv("mine", "fact/moved")
    session = store.sessions("s").session
    ((heard, added),) = (turn.calls for turn in session.turns)
    assert [(one.id, one.title) for one in heard.told] == [("fact/moved", "Mine")]
    assert added.store == str(personal.path) and session.undoable
    assert session.summary.endswith("Added 1 memory in the personal store: fact/tea.")
    assert [node.label for node in store.sessions().nodes if node.type == "session"] == ["s"]
    assert store.sessions("elsewhere").session.wrote == ("fact/moved",)


def test_runs_outlast_the_header_a_delete_and_an_undo(store, monkeypatch, cli):
    monkeypatch.setattr(proving, "MOST_RUNS", 2)
    store.add("Kiln")
    failed = store.prove("kiln", ["sh", "-c", r"printf '1%%\r\033[1mcrack'ed; false"], session="s")
    for _ in range(4):
        store.prove("kiln", ["true"], session="s")
    store.mv("kiln", "fact/oven")
    for change in (store.commit, lambda: store.undo(of_session="s"), lambda: store.rm("oven")):
        change()
        lineage = store.sessions("s")
        assert "Made 5 runs: 1 failed, 4 passed." in lineage.session.summary
        assert {run.memory for run in lineage.session.runs} == {"fact/oven"}
    assert lineage.summary.metrics.grounded_case_count == 0
    assert store.run_output(failed.run.id) == "cracked"
    assert "  cracked" in cli("sessions", "s").stdout
    with pytest.raises(NotFound):
        store.run_output(f"../runs/{failed.run.id}")


def test_a_session_is_live_until_it_ends_or_falls_silent(store, record, monkeypatch):
    def live():
        return [node.label for node in store.sessions().nodes if node.live]

    for session in ("ended", "resumed", "open"):
        record(session, "hook", journal.START)
    record("ended", "hook", journal.END)
    record("resumed", "hook", journal.END)
    record("resumed", "hook", journal.PROMPT)
    assert live() == ["resumed", "open"]
    later = time.time() + traces.LIVE_SECONDS
    monkeypatch.setattr(time, "time", lambda: later)
    assert live() == []


def test_a_clone_shows_what_was_pushed_and_no_reads(store, record, tmp_path):
    record("reader", "hook", "tell", read=["fact/x"])
    record("s", "cli", "search", read=["fact/x"])
    store.add("Kiln", session="s")
    store.prove("kiln", ["true"], session="s")
    git(tmp_path, "clone", "-q", store.path, "clone")
    lineage = Store.open(tmp_path / "clone").sessions()
    assert [(n.label, n.live) for n in lineage.nodes if n.type == "session"] == [("s", False)]
    assert {edge.rel for edge in lineage.edges} == {"edited", "observed", "grounds", "verified"}
    assert {node.run.output for node in lineage.nodes if node.run} == {None}
    assert lineage.summary.metrics.memory_reuse_rate is None


def test_a_write_shows_once_while_it_waits_and_after_plain_git_commits_it(store):
    store.config("commit", "manual")
    store.add("Kiln", session="s")
    waiting = arrows(store.sessions())
    git(store.path, "add", ".")
    git(store.path, "commit", "-qm", "By hand")
    assert waiting == arrows(store.sessions())
    assert store.sessions().summary.events == 1


def test_each_cap_keeps_the_latest_and_is_reported(store, record):
    for session in range(33):
        for call in range(17):
            record(f"s{session}", "cli", "show", read=[f"m{call}"])
    lineage = store.sessions()
    summary, ids = lineage.summary, {node.id for node in lineage.nodes}
    assert (summary.sessions, summary.events, summary.truncated) == (30, 400, True)
    assert (summary.dropped_sessions, summary.dropped_tool_nodes) == (3, 30 * 17 - 400)
    assert summary.dropped_events == 33 * 17 - 400
    assert {"session:s3", "call:s32:3", "call:s32:17"} <= ids
    assert not {"session:s2", "call:s32:2"} & ids
    assert {end for edge in lineage.edges for end in (edge.source, edge.target)} <= ids
    assert len(store.sessions("s0").session.turns[0].calls) == 17


def test_a_call_that_touched_many_memories_shows_some(store, record):
    record("s", "cli", "search", read=map(str, range(lineage.MOST_MEMORIES_A_CALL + 4)))
    summary = store.sessions().summary
    assert (summary.dropped_memories, summary.truncated) == (4, True)


def test_only_a_long_id_goes_by_its_start(store):
    store.add("Kiln", session=UUID + "1")
    store.add("Oven", session="session-12")
    assert store.sessions("7c1e52ab").session.id == UUID + "1"
    assert store.log(session="7c1e52ab").total == 1
    with pytest.raises(NotFound):
        store.sessions("session-1")
    store.add("Glaze", session=UUID + "2")
    with pytest.raises(AmbiguousName):
        store.undo(of_session="7c1e52ab")


def test_the_command_line(store, cli, record):
    cli("add", "Kiln", "-m", "Because", env={"GITMEM_SESSION": "s", "CI": "true"})
    record("odd\x1b[2J", "hook", "tell", read=["\x1b]0;x\x07"])
    graph = cli.json("sessions")
    assert [node["origin"] for node in graph["nodes"][:2]] == ["hook", "ci"]
    assert graph["summary"]["metrics"]["memory_reuse_rate"] == 0
    assert "odd\\x1b[2J  live" in cli("sessions").stdout
    assert "Because" in cli("sessions", "s").stdout
    assert "\x1b" not in cli("sessions", "odd\x1b[2J").stdout
    assert cli.error("sessions", "nope", status=3)["code"] == "no-such-session"


def test_the_samples_sessions_are_as_old_as_their_commits(tmp_path):
    store = Store.init(tmp_path / "demo", sample=True)
    found = [node for node in store.sessions().nodes if node.type == "session"]
    assert found and not any(node.live for node in found)
    assert [node.time for node in found] == [
        store.log(session=node.session).results[0].time for node in found
    ]
