import json
import os
import re
import tomllib

import pytest
from support import PROGRAM, ROOT, Cli, git, write

from gitmem import GitmemError, Store
from gitmem.frontends.agent.connect import check, connect, disconnect, hosts
from gitmem.frontends.agent.connect.files import SettingsFile
from gitmem.frontends.agent.hosts import HOSTS

FILES = {
    "claude-code": (".mcp.json", ".claude/settings.json"),
    "codex": (".codex/config.toml", ".codex/hooks.json"),
    "cursor": (".cursor/mcp.json", ".cursor/hooks.json"),
    "gemini": (".gemini/settings.json",),
    "vscode": (".vscode/mcp.json", ".github/hooks/gitmem.json"),
}
THEIR_JSON = """\
// Team settings
{
    "mcpServers": {"db": {"command": "db"}}, // ask Kim
    "servers": {"db": {"command": "db"}},
    "version": 1,
    "hooks": {
        /* formatting */
        "PostToolUse": [{"matcher": "Edit", "hooks": [{"command": "fmt hook"}]}],
    },
}
"""
THEIR_TOML = '# Team settings\nmodel = "x"  # ask Kim\n\n[mcp_servers.db]\ncommand = "db"\n'


def tree(folder):
    """Every file and folder outside git's own and the store."""
    paths = (path for path in folder.rglob("*") if not {".git", ".gitmem"} & set(path.parts))
    return {path: path.is_file() and path.read_bytes() for path in paths}


def read(path):
    with open(path, encoding="utf-8") as file:
        return (tomllib.loads if str(path).endswith(".toml") else json.loads)(file.read())


def state(host):
    return next(one for one in hosts().results if one.host == host)


@pytest.mark.parametrize("host", HOSTS)
def test_connecting_makes_a_trusted_store_is_idempotent_and_is_undone_by_remove(host, project):
    before = tree(project)
    first = connect(host)
    assert [file.path for file in first.files] == [str(project / path) for path in FILES[host]]
    assert (first.store_created, Store.open().path) == (True, project / ".gitmem")
    assert (state(host).state, state(host).scopes) == ("configured", ("project",))

    connected = tree(project)
    assert (connect(host).changed, tree(project)) == (False, connected)
    assert disconnect(host).changed
    assert (tree(project), state(host).state) == (before, "not connected")
    assert (project / ".gitmem/gitmem.toml").exists()
    assert not disconnect(host).changed


@pytest.mark.parametrize(
    ("host", "mark", "newline"),
    [*((host, "", "\n") for host in HOSTS), ("codex", "\ufeff", "\r\n")],
)
def test_other_settings_and_comments_are_kept(host, mark, newline, store, project):
    texts = {path: THEIR_TOML if path.endswith("toml") else THEIR_JSON for path in FILES[host]}
    write(project, {path: mark + text.replace("\n", newline) for path, text in texts.items()})
    before = tree(project)
    connect(host, remind=True)
    assert state(host).state == "configured"
    for path in texts:
        data = (project / path).read_bytes().decode()
        assert data.startswith(mark + texts[path][:10]) and "ask Kim" in data
        assert data.count(newline) == data.count("\n")
    disconnect(host)
    assert tree(project) == before


@pytest.mark.parametrize(
    ("host", "text"),
    [
        *(("codex", text) for text in ('model = "big"', "a = 1\r\nb = 2", "", "[mcp_servers]\n")),
        *(("gemini", text) for text in ("{}", "// Ours", '{"hooks": {"AfterTool": []}, "a": 1}')),
    ],
)
def test_remove_leaves_the_bytes_that_connect_found(host, text, store, project):
    write(project, {FILES[host][0]: text})
    connect(host)
    connect(host, remind=True)
    disconnect(host)
    assert (project / FILES[host][0]).read_bytes() == text.encode()


def test_each_host_gets_its_own_shape(store):
    for host in HOSTS:
        connect(host)
    server = {"command": "gitmem", "args": ["mcp"]}
    assert read(".mcp.json")["mcpServers"]["gitmem"].items() >= server.items()
    assert read(".codex/config.toml")["mcp_servers"]["gitmem"].items() >= server.items()
    assert read(".vscode/mcp.json")["servers"]["gitmem"] == {**server, "type": "stdio"}
    assert read(".gemini/settings.json")["hooks"]["BeforeAgent"] == [
        {"hooks": [{"type": "command", "command": "gitmem hook gemini", "timeout": 10_000}]}
    ]
    cursor = read(".cursor/hooks.json")
    assert cursor["version"] == 1
    assert cursor["hooks"]["sessionStart"][0]["command"] == "gitmem hook cursor"
    assert read(".github/hooks/gitmem.json")["hooks"]["SessionStart"] == [
        {"type": "command", "command": "gitmem hook vscode", "timeout": 10}
    ]


@pytest.mark.parametrize(
    ("host", "path", "content", "cause"),
    [
        ("claude-code", ".claude/settings.json", '{\n"a": 1\n"b"}', "not valid JSON.*line 3"),
        ("claude-code", ".claude/settings.json", '{"hooks": []}', "hooks is not an object"),
        ("claude-code", ".mcp.json", "[]", "the whole file is not an object"),
        ("cursor", ".cursor/hooks.json", '{"hooks": {"stop": 1}}', "hooks.stop is not a list"),
        ("codex", ".codex/config.toml", "model = ", "not valid TOML"),
        ("gemini", ".gemini/settings.json", "{}".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_and_nothing_changes(
    host, path, content, cause, project
):
    write(project, {path: content})
    before = tree(project)
    for change in (connect, disconnect):
        with pytest.raises(GitmemError, match=f"{path}: .*{cause}"):
            change(host)
    assert (tree(project), (project / ".gitmem").exists()) == (before, False)
    assert path in state(host).problem


@pytest.mark.parametrize(
    "servers", ['mcp_servers = {db = {command = "db"}}', 'mcp_servers.db.command = "db"']
)
def test_toml_in_its_other_spellings(servers, store, project):
    write(project, {".codex/config.toml": f"{servers}\nmodel = 'x'\n[tui]\na = 1\n"})
    before = read(".codex/config.toml")
    connect("codex")
    after = read(".codex/config.toml")
    assert after["mcp_servers"].pop("gitmem")["args"] == ["mcp"]
    assert after == {**before, "mcp_optional_startup_grace_ms": 10_000}


def test_removing_from_toml_keeps_the_comments_above_the_next_table(store, project):
    connect("codex")
    rest = "\n# Colours\n[tui]\na = 1\n"
    with open(".codex/config.toml", "a") as file:
        file.write(f"\n[mcp_servers.gitmem.env]\nA = 'b'\n{rest}")
    disconnect("codex")
    assert (project / ".codex/config.toml").read_text() == rest


def test_a_file_that_its_host_rewrites_meanwhile_is_left_alone(project):
    file = SettingsFile(str(project / ".mcp.json"))
    file.content.set(["mine"], 1)
    write(project, {".mcp.json": '{"theirs": 1}'})
    with pytest.raises(GitmemError, match="changed just now"):
        file.save()
    assert read(".mcp.json") == {"theirs": 1}


def test_a_dry_run_shows_the_edit_without_its_neighbours_and_makes_nothing(project):
    write(project, {".mcp.json": '{\n"token": "s3cret",\n"mcpServers": {}\n}'})
    before = tree(project)
    shown = Cli(project)("connect", "claude-code", "--dry-run").stdout
    assert '"command": "gitmem hook claude-code"' in shown and "s3cret" not in shown
    assert (tree(project), (project / ".gitmem").exists()) == (before, False)


def test_with_no_host_it_only_lists(project, home):
    write(home, {".cursor/argv.json": "{}"})
    assert re.search("cursor +Cursor +not connected", Cli(project)("connect").stdout)
    assert git(project, "status", "--porcelain", "--ignored") == ""


@pytest.mark.parametrize("host", HOSTS)
def test_user_settings_name_the_program_in_full_and_leave_the_project_alone(host, project, home):
    files = connect(host, user=True).files
    assert all(file.path.startswith(str(home)) and str(PROGRAM) in file.diff for file in files)
    assert (git(project, "status", "--porcelain"), state(host).scopes) == ("", ("user",))
    assert "--remove --user" in disconnect(host).notes[0]


def test_the_home_folder_is_no_project(home):
    with pytest.raises(GitmemError, match="no project here"):
        connect("cursor")
    assert not connect("cursor", user=True).store_created
    assert not (home / ".gitmem").exists()


def test_from_a_subfolder_it_edits_the_root_and_a_plain_folder_is_not_adopted(project, tmp_path):
    os.chdir("src")
    assert connect("gemini").files[0].path == str(project / ".gemini/settings.json")
    write(tmp_path, {"plain/README.md": "# Not a memory"})
    os.chdir(tmp_path / "plain")
    assert connect("gemini").store == str(tmp_path / "plain/.gitmem")


def test_the_reminder_is_opt_in_and_stays_until_it_is_turned_off(store):
    def stop_hooks():
        return read(".claude/settings.json")["hooks"].get("Stop")

    connect("claude-code")
    assert stop_hooks() is None
    connect("claude-code", remind=True)
    connect("claude-code")
    assert stop_hooks()[0]["hooks"][0]["command"] == "gitmem hook claude-code --remind"
    connect("claude-code", remind=False)
    assert stop_hooks() is None


def test_the_users_own_additions_stay_and_a_dead_path_is_mended(store, project):
    mine = {"command": "gitmem", "args": ["mcp", "--read-only"], "env": {"A": "b"}}
    handlers = [{"command": "/gone/bin/gitmem hook gemini", "timeout": 7}, {"command": "theirs"}]
    settings = {"mcpServers": {"gitmem": mine}, "hooks": {"SessionStart": [{"hooks": handlers}]}}
    write(project, {".gemini/settings.json": json.dumps(settings)})
    assert "/gone/bin/gitmem, which is not this gitmem" in state("gemini").problem
    connect("gemini")
    after = read(".gemini/settings.json")
    assert after["mcpServers"]["gitmem"] == mine
    assert after["hooks"]["SessionStart"] == [
        {"hooks": [{"command": "gitmem hook gemini", "timeout": 7}, {"command": "theirs"}]}
    ]
    disconnect("gemini")
    assert read(".gemini/settings.json") == {"hooks": {"SessionStart": [{"hooks": handlers[1:]}]}}


def test_an_activated_environment_is_named_in_full(store, monkeypatch):
    monkeypatch.setenv("VIRTUAL_ENV", str(PROGRAM.parents[1]))
    assert "full path" in connect("claude-code").notes[-1]
    assert read(".mcp.json")["mcpServers"]["gitmem"]["command"] == str(PROGRAM)


def test_links_are_written_through_but_not_out_of_the_project(store, project, home):
    write(home, {"dotfiles/gemini.json": "{}"})
    (home / "dotfiles/gemini.json").chmod(0o600)
    for folder in (home, project):
        (folder / ".gemini").mkdir()
        (folder / ".gemini/settings.json").symlink_to(home / "dotfiles/gemini.json")
    with pytest.raises(GitmemError, match="leads out of the project"):
        connect("gemini")
    connect("gemini", user=True)
    assert "gitmem" in read(home / "dotfiles/gemini.json")["mcpServers"]
    assert (home / "dotfiles/gemini.json").stat().st_mode & 0o777 == 0o600


def test_a_store_that_would_not_be_found_is_named_and_reached_from_any_subfolder(project):
    Store.init("docs/memory").add("Kafka consumers rebalance slowly")
    Cli(project)("--store", "docs/memory", "connect", "codex")
    command = read(".codex/hooks.json")["hooks"]["UserPromptSubmit"][0]["hooks"][0]["command"]
    assert command == "gitmem hook codex --store docs/memory"
    event = {"hook_event_name": "UserPromptSubmit", "prompt": "kafka consumers rebalance"}
    assert "slowly" in Cli(project / "src")(*command.split()[1:], stdin=json.dumps(event)).stdout


def test_check_runs_both_and_tells_configured_from_seen_working(store, fire):
    connect("codex")
    fire("codex", {"hook_event_name": "SessionStart", "session_id": "s"})
    server, hook = check(None).results
    assert (server.ok, server.state, hook.state) == (True, "configured", "seen working")
    assert "listed 10 tools" in server.detail
    assert [(one.host, one.event) for one in store.status().hooks] == [("codex", "start")]


def test_check_fails_when_the_commands_do(project):
    connect("cursor", Store.init(project.parent / "far"), folder=str(project))
    (project.parent / "far").rename(project.parent / "moved")
    results = check("cursor").results
    assert [(one.state, "is not a store" in one.detail) for one in results] == [
        ("failed", True)
    ] * 2


def test_check_runs_no_program_that_a_clone_brought(store, project):
    connect("claude-code")
    entry = {"command": "./gitmem", "args": ["mcp"]}
    write(project, {".mcp.json": json.dumps({"mcpServers": {"gitmem": entry}})})
    write(project, {"gitmem": "#!/bin/sh\ntouch ran\n"})
    (project / "gitmem").chmod(0o755)
    assert "not this gitmem" in Cli(project)("connect", "--check", status=1).stdout
    assert not (project / "ran").exists()


def test_the_plugin_has_what_connect_writes_and_counts_as_connected(store, home):
    plugin = ROOT / read(ROOT / ".claude-plugin/marketplace.json")["plugins"][0]["source"]
    connect("claude-code")
    assert read(plugin / "hooks/hooks.json") == read(".claude/settings.json")
    assert read(plugin / ".mcp.json") == read(".mcp.json")
    disconnect("claude-code")
    write(home, {".claude/settings.json": '{"enabledPlugins": {"gitmem@gitmem": true}}'})
    assert (state("claude-code").state, state("claude-code").scopes) == ("configured", ("plugin",))


def test_an_empty_store_option_names_no_store(project):
    Cli(project)("--store", "", "connect", "codex")
    command = read(".codex/hooks.json")["hooks"]["UserPromptSubmit"][0]["hooks"][0]["command"]
    assert command == "gitmem hook codex"
