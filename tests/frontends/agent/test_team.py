"""A team shares without remembering to: by the code's fetches, and by `auto_sync`."""

import shutil
import subprocess

import pytest
from click.testing import CliRunner
from support import git, ids, until, write

from gitmem import GitmemError, Store
from gitmem.frontends.agent.connect import check, connect, hosts
from gitmem.frontends.cli.app import App
from gitmem.frontends.cli.citations import verify
from gitmem.frontends.cli.learn import learn
from gitmem.frontends.cli.show_and_list import list_memories
from gitmem.vcs.locks import exclusive, is_held

KILN = "The glaze kiln cools for eleven hours"


@pytest.fixture
def remote(project, store, tmp_path):
    """The code's remote, on which `store` has shared one memory."""
    git(tmp_path, "clone", "-q", "--bare", project, remote := tmp_path / "remote.git")
    git(project, "remote", "add", "origin", remote)
    store.add(KILN, title="Kiln")
    assert "auto_sync" in store.sync(with_code=True).notes[-1]
    return remote


@pytest.fixture
def theirs(remote, tmp_path, monkeypatch):
    """A teammate's clone of the code, as the current folder."""
    git(tmp_path, "clone", "-q", remote, "theirs")
    monkeypatch.chdir(tmp_path / "theirs")
    return tmp_path / "theirs"


@pytest.fixture
def session(fire):
    """Starts a session and asks about the kiln. Gives all that the hooks printed."""

    def run(name, host="claude-code"):
        ask = {"hook_event_name": "UserPromptSubmit", "prompt": "how long does the glaze kiln cool"}
        events = ({"hook_event_name": "SessionStart"}, ask)
        return str([fire(host, {**event, "session_id": name}) for event in events])

    return run


def faults():
    return {fault.code: fault.fix for fault in Store.open().status().faults}


def subjects(remote):
    return git(remote, "log", "--format=%s", "gitmem")


@pytest.mark.anyio
async def test_a_teammate_is_told_to_run_init_and_nothing_of_the_branch(theirs, session, connected):
    for host in ("claude-code", "cursor"):
        assert "`gitmem init`" in (told := session(host, host)) and "eleven" not in told
    assert faults() == {"not-joined": "gitmem init"}
    async with connected() as agent:
        reply = await agent("remember", text="Glaze is mixed on Mondays")
        assert "personal store" in reply and "`gitmem init`" in reply
        assert "init" not in await agent("remember", text="I like tabs", personal=True)
    Store.init()
    assert "eleven" in session("joined") and not faults()


def test_a_teams_settings_are_incomplete_until_its_store_is_joined(theirs, project):
    connect("cursor", Store.open(project / ".gitmem"))
    shutil.copytree(project / ".cursor", theirs / ".cursor")
    (probe,) = check("cursor").results
    assert (probe.ok, probe.state) == (False, "incomplete") and "branch gitmem" in probe.detail
    notes = " ".join(connect("cursor").notes)
    assert "shared at" in notes and "lives only" not in notes
    assert hosts().results[2].state == "configured" and ids(Store.open().list()) == ["fact/kiln"]


def refusal(call, *arguments, **options):
    with pytest.raises(GitmemError) as raised:
        call(*arguments, **options)
    assert raised.value.code == "no-store"
    return raised.value.hint


def test_a_teammates_commands_ask_for_init(theirs, remote):
    write(theirs, {"CLAUDE.md": "Be brief.\n"})
    for dry_run in (True, False):
        assert "`gitmem init`" in refusal(Store.open().import_, "CLAUDE.md", dry_run=dry_run)
    for command in (learn, verify, list_memories):
        assert "`gitmem init`" in CliRunner().invoke(command, obj=App()).output
    assert Store.open(personal=True).import_("CLAUDE.md").changed
    assert "`gitmem init`" in refusal(Store.open().sync, to=remote)


def test_a_clone_of_one_branch_is_told_if_the_project_is_connected(
    project, remote, tmp_path, monkeypatch, session
):
    git(tmp_path, "clone", "-q", "--depth=1", remote.as_uri(), "theirs")
    monkeypatch.chdir(theirs := tmp_path / "theirs")
    assert not faults()
    Store.open().add("My own salary")
    for where in ({"to": remote}, {"with_code": True}):
        assert "`gitmem init`" in refusal(Store.open().sync, **where)
    write(theirs, {".codex/config.toml": "[mcp_servers.gitmem]\n"})
    git(theirs, "add", "-A")
    fix = faults()["not-joined"]
    assert fix in session("s")
    subprocess.run(fix, shell=True, check=True, capture_output=True)
    assert ids(Store.open().list()) == ["fact/kiln"]


def test_connecting_a_clone_of_one_branch_says_how_to_join(remote, tmp_path, monkeypatch):
    git(tmp_path, "clone", "-q", "--depth=1", remote.as_uri(), "theirs")
    monkeypatch.chdir(theirs := tmp_path / "theirs")
    write(theirs, {".codex/config.toml": "[mcp_servers.gitmem]\n"})
    git(theirs, "add", "-A")
    notes = " ".join(connect("cursor").notes)
    assert "lives only" in notes and "`gitmem sync --with-code`" in notes
    Store.open().sync(with_code=True)
    assert ids(Store.open().list()) == ["fact/kiln"]


def test_a_clone_without_trees_is_told_and_fetches_nothing(remote, tmp_path, monkeypatch):
    git(remote, "config", "uploadpack.allowFilter", "true")
    options = ("--filter=tree:0", "-c", "protocol.file.allow=always")
    git(tmp_path, "clone", "-q", *options, remote.as_uri(), "theirs")
    monkeypatch.chdir(theirs := tmp_path / "theirs")
    before = git(theirs, "count-objects", "-v")
    assert faults() == {"not-joined": "gitmem init"}
    assert git(theirs, "count-objects", "-v") == before


def test_a_bare_clone_joins_the_branch_too(remote, tmp_path, monkeypatch):
    git(tmp_path, "clone", "-q", "--bare", remote, "theirs.git")
    git(tmp_path / "theirs.git", "worktree", "add", "-q", "../work")
    monkeypatch.chdir(tmp_path / "work")
    assert faults() == {"not-joined": "gitmem init"}
    assert ids(Store.init().list()) == ["fact/kiln"]
    assert Store.open().sync(with_code=True).pushed == 0


def test_what_a_fetch_brought_is_merged_at_the_next_start(store, remote, theirs, session):
    mine = Store.init()
    mine.add("Not pushed yet")
    write(mine.path, {"typed.md": "Half a thou"})
    store.retire("kiln", reason="The kiln was sold")
    assert store.sync().notes == ()
    assert "eleven" in session("before the fetch")
    git(theirs, "fetch", "-q")
    away = remote.rename(remote.with_name("away"))
    assert mine.status().sharing.behind == 1 and faults()["behind"] == "gitmem sync"

    mine.trust(revoke=True)
    assert "eleven" not in session("untrusted") and mine.status().sharing.behind == 1
    mine.trust()
    told = session("after the fetch")
    assert "merged 1 commit" in told and "eleven" not in told
    sharing = mine.status().sharing
    assert (sharing.behind, sharing.unpushed, sharing.last_sync) == (0, 2, None)
    assert git(mine.path, "status", "--porcelain") == "?? typed.md"
    away.rename(remote)
    assert mine.sync().pushed == 3


def test_a_store_that_has_not_joined_merges_nothing(theirs, session):
    git(theirs, "init", "-q", ".gitmem")
    write(theirs, {".gitmem/mine.md": "Begun apart"})
    Store.init()
    assert "eleven" not in session("s") and faults()["not-joined"] == "gitmem sync --with-code"


def test_an_erased_commit_in_the_codes_clone_is_not_brought_back(store, remote, theirs, session):
    mine = Store.init()
    store.add("To be erased")
    store.sync()
    git(theirs, "fetch", "-q")
    git(remote, "update-ref", "refs/heads/gitmem", "gitmem~")
    mine.sync()
    session("s")
    assert ids(mine.list()) == ["fact/kiln"] and not faults()


def test_a_fetched_rewrite_is_refused_and_the_person_is_told(store, remote, theirs, session):
    mine = Store.init()
    git(store.path, "reset", "-q", "--hard", "HEAD~")
    store.add("After the erasure")
    git(store.path, "push", "-qf")
    git(theirs, "fetch", "-q")
    assert "rewritten" in session("first") and "rewritten" not in session("second")
    with pytest.raises(GitmemError, match="rewritten"):
        mine.sync()
    assert "kiln" not in subjects(remote)


@pytest.mark.anyio
async def test_auto_sync_pushes_an_agents_write_and_no_one_waits(store, remote, connected):
    local = store._gateway.layout.local
    assert connect("claude-code", sync=True).changed and store.status().sharing.auto_sync
    store.add("By a person")
    with exclusive(f"{local}/sync.lock"):  # As if the network hung.
        async with connected() as agent:
            await agent("remember", text="By an agent")
        until(lambda: is_held(f"{local}/auto-sync.lock"))
    until(lambda: not is_held(f"{local}/auto-sync.lock"))
    assert "by-an-agent" in subjects(remote)


def test_a_failure_is_in_status_and_is_told_once(store, remote, session, fire):
    store.config("auto_sync", True)
    away = remote.rename(remote.with_name("away"))
    fire("codex", {"hook_event_name": "SessionStart", "session_id": "s"})
    until(lambda: "auto-sync-failed" in faults())
    until(lambda: not is_held(f"{store._gateway.layout.local}/auto-sync.lock"))
    prompt = {"hook_event_name": "UserPromptSubmit", "session_id": "s", "prompt": "go on"}
    assert "cannot be reached" in fire("codex", prompt)["systemMessage"]
    assert fire("codex", prompt) is None and "auto-sync-failed" in faults()
    away.rename(remote)
    store.sync()
    assert not faults()


def test_in_cursor_the_agent_passes_on_that_a_store_is_not_trusted(store, clone, session):
    store.add(KILN)
    clone()
    told = session("s", "cursor")
    assert "`gitmem trust`" in told and "eleven" not in told and "systemMessage" not in told
