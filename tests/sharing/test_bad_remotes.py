"""Whatever the remote does, the store stays clean and working, and the error says what to do."""

import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from sharing.team import commit_all, meet, script, tree
from support import Cli, code_repository, git, ids, write

from gitmem import GitmemError, Store
from gitmem.vcs import transport


def refusal(store, code, **request):
    with pytest.raises(GitmemError) as raised:
        store.sync(**request)
    assert raised.value.code == code, raised.value.message
    assert raised.value.hint
    assert store.edit(store.add("It works").id, append="Still.").commit
    return raised.value


def test_nothing_is_published_without_a_remote(store):
    assert "--to" in refusal(store, "no-remote").hint


@pytest.mark.parametrize("address", ["", "--upload-pack=touch x", "a\nb"])
def test_what_is_no_address(store, address):
    refusal(store, "invalid-input", to=address)


def test_a_mistyped_remote_is_not_remembered(store, tmp_path):
    refusal(store, "unreachable", to=tmp_path / "nowhere")
    assert git(store.path, "remote") == ""


def test_a_remote_that_is_gone_and_then_replaced(team, pair):
    a, _ = pair
    moved = shutil.move(team.remote, team.folder / "moved.git")
    write(a.path, {"typed.md": "Offline"})
    refusal(a, "unreachable")
    assert git(a.path, "status", "--porcelain") == ""
    assert a.sync(to=moved).pushed == 3
    assert a.sync().remote == str(moved)


def test_a_rejected_push_quotes_the_remote_and_keeps_what_came_in(team, pair):
    a, b = pair
    a.add("From a")
    a.sync()
    b.add("From b")
    hook = script(team.remote / "hooks/pre-receive", "echo Frozen until Monday; exit 1")
    assert "Frozen until Monday" in refusal(b, "push-rejected").message
    assert "fact/from-a" in ids(b.list())
    hook.unlink()
    meet(b, a)


def test_a_push_that_lost_a_race_is_made_again(pair):
    a, b = pair
    a.edit("pool", tag="y")
    b.edit("pool", tag="z")
    script(b.path / ".git/hooks/pre-push", f"rm $0; unset GIT_DIR; git -C '{a.path}' push -q")
    assert b.sync().pulled == 1
    a.sync()
    assert a.show("pool").tags == ("x", "y", "z")


def test_clones_that_sync_at_once_all_get_through(team):
    clones = team.start({"log.md": "Log\n"}, 3)
    for number, store in enumerate(clones):
        store.edit("log", append=f"Entry {number}")
    threads = [threading.Thread(target=store.sync) for store in clones]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert git(team.remote, "show", "main:log.md").count("Entry") == 3


def test_a_hook_that_came_with_the_store_is_not_run(pair, home):
    a, _ = pair
    git(a.path, "config", "core.hooksPath", "hooks")
    script(a.path / "hooks/pre-push", f"touch '{home}/ran'")
    commit_all(a)
    assert a.sync().pushed
    assert not (home / "ran").exists()


@pytest.fixture
def wants_password(monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            heard.append(self.headers["Authorization"])
            self.send_response(401)
            self.send_header("WWW-Authenticate", "Basic")
            self.end_headers()

    heard = []
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"127.0.0.1:{server.server_port}/x.git", heard
        server.shutdown()


def test_no_prompt_waits_and_no_password_is_shown(cli, home, wants_password):
    place, heard = wants_password
    dialog = {"SSH_ASKPASS": str(script(home / "dialog", "sleep 100"))}
    error = cli.error("sync", "--to", f"http://{place}", status=1, env=dialog)
    assert "prompts disabled" in error["message"]
    assert "hunter2" not in str(cli.error("sync", "--to", f"http://me:hunter2@{place}", status=1))
    heard.clear()
    git(cli.folder, "config", "credential.helper", "!echo username=u; echo password=p; :")
    cli("sync", "--to", f"http://{place}", status=1)
    assert "Basic dTpw" in heard


def test_the_users_ssh_command_is_used_and_given_up_on_if_silent(store, team, home, monkeypatch):
    ssh = script(home / "ssh", 'for last; do :; done; exec sh -c "$last"')
    git(store.path, "config", "core.sshCommand", ssh)
    assert store.sync(to=f"host.invalid:{team.remote}").pushed == 1
    script(ssh, "sleep 100")
    monkeypatch.setattr(transport, "SILENCE_SECONDS", 0.2)
    assert "said nothing" in refusal(store, "unreachable").message


def test_a_projects_code_is_never_merged_but_a_starter_readme_is(store, team, tmp_path):
    project = code_repository(tmp_path / "app")
    assert "--with-code" in refusal(store, "not-a-store", to=project).hint
    assert git(store.path, "remote") == ""
    git(project, "checkout", "-q", "--orphan", "new")
    git(project, "mv", "src/app.py", "README.md")
    git(project, "commit", "-qm", "Initial commit")
    git(project, "push", "-q", team.remote, "new:main")
    assert store.sync(to=team.remote).ids == ("README",)


@pytest.mark.parametrize(
    ("settings", "code"),
    [("format = 2\n", "newer-format"), ("format = \n", "bad-settings"), (None, "not-a-store")],
)
def test_settings_that_would_break_the_store_do_not_come_in(pair, settings, code):
    a, b = pair
    write(a.path, {"new.md": "New", "gitmem.toml": settings or ""})
    if settings is None:
        (a.path / "gitmem.toml").unlink()
    commit_all(a)
    git(a.path, "push", "-q")
    refusal(b, code)
    assert (git(b.path, "status", "--porcelain"), (b.path / "new.md").exists()) == ("", False)


def test_erased_history_is_not_pushed_back_unasked(team, pair):
    a, b = pair
    a.add("To be erased")
    meet(a, b)
    git(a.path, "commit", "-q", "--amend", "-m", "Rewritten")
    git(a.path, "push", "-qf")
    assert a.sync().changed is False
    for _ in range(2):
        refusal(b, "rewritten")
    assert tree(a) == git(team.remote, "rev-parse", "main^{tree}")
    assert b.sync(rejoin=True).pushed


@pytest.mark.parametrize("name", ["pool.md", "notes.txt"])
def test_text_that_cannot_be_committed_is_never_overwritten(pair, name):
    a, b = pair
    write(a.path, {name: "From a"})
    commit_all(a)
    a.sync()
    write(b.path, {name: (typed := "ghp_" + "a1" * 18)})
    assert name in refusal(b, "uncommitted").message
    assert (b.path / name).read_text() == typed


def test_nothing_is_written_through_a_link(pair, tmp_path):
    a, b = pair
    write(a.path, {"db/x.md": "X"})
    a.sync()
    (tmp_path / "outside").mkdir()
    (b.path / "db").symlink_to(tmp_path / "outside")
    refusal(b, "uncommitted")
    assert list((tmp_path / "outside").iterdir()) == []


def test_a_detached_head_is_refused_by_name(pair):
    git(pair[0].path, "switch", "-q", "--detach")
    assert "detached" in Cli(pair[0].path).error("sync", status=4)["message"]


@pytest.mark.parametrize("folder", [".git", ".."])
def test_a_path_that_leaves_the_work_tree_does_not_come_in(team, pair, folder):
    def made(*arguments, text=""):
        command = ["git", "-C", team.remote, *arguments]
        return subprocess.check_output(command, input=text, text=True).strip()

    blob = made("hash-object", "-w", "--stdin", text="Planted")
    inner = made("mktree", text=f"100644 blob {blob}\tplanted\n")
    top = made("mktree", text=f"{made('ls-tree', 'main')}\n040000 tree {inner}\t{folder}\n")
    made("update-ref", "refs/heads/main", made("commit-tree", "-pmain", "-mPlant", top))
    refusal(pair[1], "git")
    assert not (pair[1].path / folder / "planted").exists()


@pytest.mark.parametrize("branch", ["master", "trunk"])
def test_an_empty_remote_gets_the_branch_that_its_clones_check_out(store, team, branch):
    git(team.remote, "symbolic-ref", "HEAD", f"refs/heads/{branch}")
    result = store.sync(to=team.remote)
    (only_note,) = result.notes
    assert result.branch == branch and "auto_sync" in only_note
    team.clone("other").add("From the clone")
    meet(store, Store.open(team.folder / "other"))


def test_a_remote_that_expects_another_branch_says_how_to_clone_it(store, team):
    git(store.path, "switch", "-qc", "notes")
    assert "git clone -b notes" in store.sync(to=team.remote).notes[0]


def test_a_branch_that_git_switches_to_meanwhile_is_not_published(team, pair, home):
    a, _ = pair
    git(a.path, "switch", "-qc", "private")
    a.add("Not for the team")
    git(a.path, "switch", "-q", "main")
    switch = f"(unset GIT_DIR; git -C '{a.path}' switch -q private); exec git upload-pack $1"
    git(a.path, "config", "remote.origin.uploadPack", script(home / "serve", switch))
    refusal(a, "git-state")
    assert git(team.remote, "rev-list", "--count", "--all") == "1"


def test_code_is_refused_also_when_git_has_fetched_it_as_the_upstream(store, tmp_path):
    git(store.path, "remote", "add", "-f", "origin", code_repository(tmp_path / "app"))
    git(store.path, "branch", "-u", "origin/main")
    refusal(store, "not-a-store")
