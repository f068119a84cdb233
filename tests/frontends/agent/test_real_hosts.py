"""Each host's own command line reads what `connect` wrote, with no account and no other traffic."""

import json
import os
import re
import subprocess

import pytest
from support import PROGRAM, ROOT, write

from gitmem.frontends.agent.connect import connect, hosts

TOOLS = os.environ.get("CI_TOOLS")
pytestmark = pytest.mark.skipif(not TOOLS, reason=".ci/steps/agents installs the hosts in CI_TOOLS")


def run(program, *arguments):
    env = {name: os.environ[name] for name in ("HOME", "PATH", "PYTHONPYCACHEPREFIX")}
    done = subprocess.run(
        [os.path.join(TOOLS, "bin", program), *arguments],
        env={**env, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture
def trusted_in_claude(project, home):
    answered = {"projects": {str(project): {"hasTrustDialogAccepted": True}}}
    write(home, {".claude.json": json.dumps(answered)})


def test_claude_code_starts_the_server(trusted_in_claude):
    connect("claude-code", user=True)
    assert re.search(f"gitmem: {PROGRAM} mcp - . Connected", run("claude", "mcp", "list"))
    assert hosts().results[0].state == "seen working"


def test_claude_code_installs_the_plugin(trusted_in_claude):
    run("claude", "plugin", "marketplace", "add", ROOT)
    run("claude", "plugin", "install", "gitmem@gitmem")
    assert hosts().results[0].scopes == ("plugin",)


def test_codex_lists_the_server(project, home):
    trusted = f'[analytics]\nenabled = false\n[projects."{project}"]\ntrust_level = "trusted"\n'
    write(home, {".codex/config.toml": trusted})
    connect("codex")
    assert re.search(r"gitmem +gitmem +mcp .* enabled", run("codex", "mcp", "list"))


@pytest.mark.long
def test_gemini_lists_the_server(project, home):
    settings = {
        "settings.json": {"privacy": {"usageStatisticsEnabled": False}},
        "trustedFolders.json": {str(project): "TRUST_FOLDER"},
    }
    write(home / ".gemini", {name: json.dumps(value) for name, value in settings.items()})
    connect("gemini")
    # It allows five seconds for "Connected", which a busy machine may not meet.
    assert "gitmem: gitmem mcp (stdio)" in run("gemini", "mcp", "list")
