"""`learn` with no model: what it finds, keeps and leaves out."""

import gzip
import json
import os
import shutil

import pytest
from click.testing import CliRunner
from support import code_repository, git, shared, write
from transcripts import LONG_AGO, agent, claude_session, person, save, tool

from gitmem import CommandFailure, GitmemError, NotFound, Store
from gitmem.frontends.agent.hooks.answers import REMINDER
from gitmem.frontends.agent.hooks.reviewing import CHOICES
from gitmem.frontends.cli.app import App
from gitmem.frontends.cli.root import gitmem
from gitmem.learning.transcripts import rows
from gitmem.learning.transcripts.boilerplate import OWN_RUN

TOKEN = "ghp_" + "a1B2" * 9


def talk(store, session):
    return [(turn.prompt, turn.answer) for turn in store.sessions(session).session.turns]


def found(store, query=""):
    return [one.session for one in store.past_sessions(query).results]


def skipped(learned):
    return {one.reason: one.count for one in learned.reasons}


def is_on_disk(store, text):
    files = (path for path in (store.path / ".git").rglob("*") if path.is_file())
    return any(text.encode() in path.read_bytes() for path in files)


def test_a_turn_has_the_prompt_the_closing_answer_the_edits_and_the_mended_failure(store, project):
    claude_session(
        "one",
        person("<system-reminder>Be brief</system-reminder>Fix the build"),
        agent("Let me look."),
        *tool("Bash", {"command": "npm test"}, "Exit code 1\nERR_PNPM_ONLY", failed=True),
        *tool("Bash", {"command": "ls"}),
        *tool("Edit", {"file_path": f"{project}/src/app.py"}),
        *tool("Edit", {"file_path": f"{project}/refused.py"}, "No match", failed=True),
        *tool("Write", {"file_path": "/elsewhere/plan.md"}),
        *tool("Agent", {}, toolUseResult={"agentId": "a1"}),
        *tool("Bash", {"command": "pnpm test"}),
        agent("It needs pnpm."),
    )
    subagents = next(project.parent.glob("home/.claude/projects/*")) / "one/subagents"
    save(subagents / "agent-a1.jsonl", tool("Write", {"file_path": f"{project}/src/new.py"}))
    store.learn()
    (turn,) = store.sessions("one").session.turns
    assert (turn.prompt, turn.answer, turn.time) == ("Fix the build", "It needs pnpm.", LONG_AGO)
    assert turn.files == ("src/app.py", "src/new.py")
    assert turn.failures == (CommandFailure("npm test", "Exit code 1\nERR_PNPM_ONLY", "pnpm test"),)
    assert [one.session for one in store.why("src/app.py:1").sessions] == ["one"]
    assert store.why("src/ap").sessions == ()


def test_only_the_person_and_the_agent_are_kept(store):
    declined = "The user doesn't want to proceed with this tool use. To tell you how to proceed, "
    claude_session(
        "one",
        person("<command-name>/exit</command-name><command-args></command-args>"),
        person("Ship it <gitmem-notes>\nA note\n</gitmem-notes>"),
        {"type": "attachment", "attachment": {"type": "hook_success", "content": "A note"}},
        {"type": "attachment", "attachment": {"type": "queued_command", "prompt": "To staging"}},
        *tool("Bash", {"command": "git push"}, declined + "the user said:\nNo push", failed=True),
        person("A summary", isCompactSummary=True),
        agent("Started."),
        person("<task-notification>Finished</task-notification>"),
        person("<task-notification>Built</task-notification>\nFull transcript available at: a"),
        person("<task-notification>Ran</task-notification>\nRead the output file to retrieve it"),
        agent("Shipped."),
        person(f"Stop hook feedback:\n{REMINDER}", isMeta=True),
        agent("Nothing to save."),
        ("<command-name>/plan</command-name>\n<command-args>a cache</command-args>", "Planned."),
        (f"{OWN_RUN}\nA digest", '{"memories": []}'),
    )
    store.learn()
    assert talk(store, "one") == [
        ("Ship it\n\nTo staging\n\nNo push", "Started.\n\nShipped."),
        ("/plan a cache", "Planned."),
    ]


def test_secrets_reach_no_file_and_digests_no_commit(store):
    head = git(store.path, "rev-parse", "HEAD")
    claude_session(
        "one",
        person(f"Use postgres://app:hunter2pw@db/shop and {TOKEN} for the zebra"),
        *tool("Bash", {"command": "API_KEY=swordfish9 make"}, "DB_PASSWORD=tiger77x", failed=True),
        agent("x" * 5320 + f" {TOKEN} " + "y " * 90_000),
    )
    store.learn()
    assert is_on_disk(store, "zebra")
    secrets = ("hunter2pw", TOKEN[:10], "swordfish9", "tiger77x")
    assert [one for one in secrets if is_on_disk(store, one)] == []
    assert (git(store.path, "rev-parse", "HEAD"), git(store.path, "status", "-s")) == (head, "")


def test_worktrees_and_subfolders_count_and_neighbours_do_not(store, project, tmp_path):
    git(project, "worktree", "add", "-q", tree := str(tmp_path / "feature"))
    places = {
        "top": project,
        "below": project / "src",
        "tree": tree,
        "removed": project / ".worktrees/old",
        "neighbour": code_repository(tmp_path / "shop-admin"),
        "nested": code_repository(project / "other"),
    }
    for name, folder in places.items():
        edit = tool("Edit", {"file_path": f"{folder}/{'' if name == 'below' else 'src/'}app.py"})
        claude_session(name, person(name), *edit, folder=folder)
    assert store.learn().hosts == {"claude-code": 4}
    editors = {one.session for one in store.why("src/app.py").sessions}
    assert editors == {"top", "below", "tree", "removed"}


def test_a_removed_worktree_counts_only_on_evidence(store, project, home, tmp_path):
    write(project, {"src/pay.py": ""})
    git(
        project, "update-ref", "refs/remotes/origin/fix/pay", head := git(project, "rev-parse", "@")
    )
    ours, others = ("src/app.py", "src/pay.py"), ("src/app.py", "src/a.py", "src/b.py")
    for name, folder, branch, files in [
        ("by-branch", tmp_path / "trees/one", "fix/pay", ours),
        ("by-name", tmp_path / "shop-tax", "deleted", ours),
        ("other-files", tmp_path / "shop-admin", "fix/pay", others),
        ("no-sign", tmp_path / "shopping", "deleted", ours),
        ("own-clone", tmp_path / "shop-v2", "main", ours),
        ("in-another", code_repository(tmp_path / "blog") / "shop", "fix/pay", ours),
    ]:
        edits = (row for one in files for row in tool("Edit", {"file_path": f"{folder}/{one}"}))
        claude_session(name, person(name, gitBranch=branch), *edits, folder=folder)
    for name, commit in (("by-commit", head.strip()), ("other-commit", "f" * 40)):
        about = {"id": name, "cwd": str(tmp_path / "gone"), "git": {"commit_hash": commit}}
        said = {"type": "event_msg", "payload": {"type": "user_message", "message": name}}
        save(
            home / f".codex/sessions/{name}.jsonl",
            [{"type": "session_meta", "payload": about}, said],
        )
    store.learn()
    assert {one.session for one in store.past_sessions().results} == {
        "by-branch",
        "by-name",
        "by-commit",
    }
    assert {one.session for one in store.why("src/pay.py").sessions} == {"by-branch", "by-name"}


def test_cursor_has_times_in_words_and_prompts_of_its_own(store, project, home):
    def row(role, text, *calls):
        return {"role": role, "message": {"content": [{"type": "text", "text": text}, *calls]}}

    def typed(text, time="Monday, Aug 24, 2026, 12:01 AM (UTC+5:30)"):
        return row("user", f"<timestamp>{time}</timestamp>\n<user_query>\n{text}\n</user_query>")

    patch = {"patch": f"*** Begin Patch\n*** Update File: {project}/src/app.py\n"}
    plan = "Implement the plan as specified"
    rows = [
        row("user", "<available_subagent_types>\nexplore\n</available_subagent_types>"),
        typed(f"{plan}, it is attached for your reference. Do NOT edit the plan file itself. Go."),
        row("assistant", "[REDACTED]", {"type": "tool_use", "name": "ApplyPatch", "input": patch}),
        row("assistant", "Started.\n\n[REDACTED]"),
        typed("Briefly inform the user about the task result and perform any follow-up actions."),
        row("assistant", "Built."),
        typed(f"<gitmem-notes>\nA stale note\n</gitmem-notes>\n{CHOICES}"),
        row("assistant", "It still holds."),
    ]
    folder = home / ".cursor/projects/a-slug"
    write(folder, {".workspace-trusted": json.dumps({"workspacePath": str(project / "src")})})
    save(folder / "agent-transcripts/cur/cur.jsonl", rows)
    assert store.learn().skipped == 0
    assert talk(store, "cur") == [(plan, "Started.\n\nBuilt.")]
    assert [one.time for one in store.why("src/app.py").sessions] == ["2026-08-23T18:31:00Z"]


def test_cursor_older_codex_and_a_rewound_gemini_session(store, project, home):
    slug = str(project).strip("/").replace("/", "-").replace("_", "-")
    edit = {"type": "tool_use", "name": "StrReplace", "input": {"path": f"{project}/src/app.py"}}
    said = {"type": "text", "text": "<user_info>x</user_info><user_query>\nWhy?\n</user_query>"}
    cursor = [
        {"role": "user", "message": {"content": [said]}},
        {"role": "assistant", "message": {"content": [edit]}},
        {"role": "assistant", "message": {"content": "Because."}},
        {"type": "turn_ended", "status": "success"},
    ]
    save(home / f".cursor/projects/{slug}/agent-transcripts/cur/cur.jsonl", cursor)
    for name, folder in (("cod", project), ("foreign", home)):
        events = [("user_message", name), ("agent_message", "So.")]
        meta = {"type": "session_meta", "payload": {"id": name, "cwd": str(folder)}}
        rest = [{"type": "event_msg", "payload": {"type": a, "message": b}} for a, b in events]
        save(home / f".codex/sessions/2026/01/05/rollout-{name}.jsonl", [meta, *rest])
    write(home, {".gemini/projects.json": json.dumps({"projects": {str(project): "shop"}})})
    gemini = [
        {"sessionId": "gem", "projectHash": "0"},
        {"id": "1", "type": "user", "content": [{"text": "<hook_context>x</hook_context>First"}]},
        {"id": "2", "type": "gemini", "content": "Half"},
        {"id": "2", "type": "gemini", "content": "Whole"},
        {"id": "3", "type": "user", "content": [{"text": "A slip"}]},
    ]
    chat = save(home / ".gemini/tmp/shop/chats/session-1.jsonl", gemini)
    assert store.learn().hosts == {"cursor": 1, "codex": 1, "gemini": 1}
    save(chat, [{"$rewindTo": "3"}], "a")
    assert store.learn().skipped == 0
    assert [talk(store, name) for name in ("cur", "cod", "gem")] == [
        [("Why?", "Because.")],
        [("cod", "So.")],
        [("First", "Whole")],
    ]
    assert [one.host for one in store.why("src").sessions] == ["cursor"]


def test_a_session_grows_is_forked_and_outlives_its_transcript(store):
    first = ("Which queue?", "Postgres.")
    path = claude_session("one", first, person("And the cache?"), agent("Let me look."))
    assert store.learn().turns == 2
    claude_session("one", agent("Redis."), ("Thanks", "Welcome."), mode="a")
    assert store.learn().turns == 1
    claude_session("fork", first, ("Or Kafka?", "No."))
    assert skipped(store.learn()) == {"a turn that repeats an earlier one": 1}
    path.unlink()
    assert store.learn().turns == 0
    assert talk(store, "one") == [first, ("And the cache?", "Redis."), ("Thanks", "Welcome.")]
    assert talk(store, "fork") == [("Or Kafka?", "No.")]
    assert found(store, "look") == []


def test_bad_rows_and_files_are_counted_and_the_rest_is_read(store, tmp_path, monkeypatch):
    monkeypatch.setattr(rows, "LONGEST_ROW", 1 << 20)
    odd = [{"type": "hologram"}, {"type": "user", "message": 7}, "{}{}", "[" * 100_000]
    path = claude_session("one", ("A \ud83d", "B"), *odd, person("x" * (2 << 20)), ("C", "D"))
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n") + b'{"type": "us')
    (path.parent / "notes.jsonl").write_text('{"a": 1}\n')
    (path.parent / "cut.jsonl.gz").write_bytes(gzip.compress(b"\n" * 99)[:-9])
    assert skipped(store.learn(from_=path.parent)) == {
        "a row of an unknown kind": 1,
        "a row of an unknown shape": 1,
        "a row that is not a JSON object": 2,
        "a row of over 24 MB": 1,
        "a last line that is cut": 1,
        "a file that is no known host's transcript in UTF-8": 1,
        "a file that cannot be read": 1,
    }
    assert talk(store, "one") == [("A ?", "B"), ("C", "D")]
    with pytest.raises(GitmemError, match="is no file or folder"):
        store.learn(from_=tmp_path / "nowhere")


def test_since_and_a_dry_run_keep_nothing_that_they_should_not(store):
    claude_session("old", ("Old", "Yes"))
    claude_session("new", ("New", "Yes"), time="2026-06-01T10:00:00Z")
    assert store.learn(dry_run=True).sessions == 2
    assert list(store.path.glob(".git/gitmem/local/*/learned")) == []
    store.learn(since="2026-03-01")
    assert (store.learn(dry_run=True).sessions, found(store)) == (1, ["new"])
    store.learn()
    assert found(store) == ["new", "old"]


def test_a_forgotten_session_leaves_no_byte_and_does_not_return_through_a_fork(store):
    turn = ("About the quokka", "Noted.")
    claude_session("one", turn)
    claude_session("two", ("About the wombat", "Noted."))
    store.learn()
    assert store.learn(forget="one").forgotten == ("one",)
    claude_session("one", ("More on the quokka", "Noted."), mode="a")
    claude_session("fork", turn)
    store.learn()
    assert found(store) == ["two"] and not is_on_disk(store, "quokka")
    with pytest.raises(NotFound):
        store.learn(forget="three")
    store.learn(forget="all")
    assert store.learn(catch_up=True).sessions == 0
    assert found(store) == [] and not is_on_disk(store, "wombat")


def test_damaged_digests_are_reported_and_cost_no_memory(store):
    claude_session("one", ("A", "B"))
    store.learn()
    next(store.path.glob(".git/gitmem/local/*/learned/digests.db")).write_bytes(b"junk" * 999)
    assert store.why("src/app.py").sessions == () and store.tidy().total == 0
    with pytest.raises(GitmemError, match="is damaged"):
        store.learn()
    store.learn(forget="all")
    assert store.learn().sessions == 1


def test_search_takes_any_text_and_gives_one_result_a_session(store):
    claude_session("one", ("Why retry?", "See retryPolicy."), ("More retries", "缓存失效了"))
    claude_session("two", ("Unrelated", "We don't retry in C++."))
    store.learn()
    assert found(store, "retries") == ["one", "two"]
    assert found(store, "policy") == found(store, "缓存") == ["one"]
    assert found(store, "don't \"NEAR( c++ * OR") == ["two"]
    assert found(store, "?!") == []
    (hit,) = store.past_sessions("policy").results
    assert (hit.time, hit.host, hit.title, hit.turn) == (LONG_AGO, "claude-code", "Why retry?", 1)
    assert "retryPolicy" in hit.snippet


def test_a_journalled_session_and_its_digest_are_one(store):
    store.context("Which queue?", session="one")
    store.add("The queue is in Postgres", session="one")
    store.add("Elsewhere", session="other")
    claude_session("one", ("Which queue?", "Postgres."))
    store.learn()
    listed = {one.session: one.learned for one in store.past_sessions().results}
    assert listed == {"one": True, "other": False}
    (turn,) = store.sessions("one").session.turns
    assert turn.answer == "Postgres." and turn.calls[-1].tool == "add"


def test_the_personal_store_keeps_projects_apart(project, tmp_path, monkeypatch):
    claude_session("one", ("A zebra", "Yes"))
    assert Store.open().learn().sessions == 1
    monkeypatch.chdir(code_repository(tmp_path / "other"))
    assert found(Store.open(), "zebra") == []


def test_each_command_that_it_names_imports_those_notes(store, project):
    memory = claude_session("one", ("A", "B")).parent / "memory"
    write(memory, {"ports.md": "---\nname: Ports\n---\nThe API is on 8080\n"})
    names = ("AGENTS.md", "web/CLAUDE.md", ".cursor/rules/a.mdc", "docs/adr/0001-a.md")
    write(project, {name: f"# On {name}\n\n- A rule from {name}\n" for name in names})
    write(project, {"node_modules/x/AGENTS.md": "Theirs"})
    os.symlink("AGENTS.md", project / "CLAUDE.md")
    commands = [one.command.split()[1:] for one in store.learn().found]
    assert len(commands) == 5
    assert all(
        CliRunner().invoke(gitmem, command, obj=App()).exit_code == 0 for command in commands
    )
    assert store.list().total == 5
    assert store.learn().found == ()


def test_real_sessions(store, tmp_path):
    for path in sorted(shared("data/sessions/transcripts").iterdir())[:12]:
        shutil.copy(path, tmp_path)
    learned = store.learn(from_=list(tmp_path.glob("*.gz")))
    assert (learned.sessions, learned.skipped) == (12, 0)
    assert found(store, "humanModified self-modifications")[0].startswith("0276a600")
    assert store.why("cmd/entire/cli/strategy/manual_commit_attribution.go").sessions
