"""Runs the hosts' real programs against a `MockModel`, with a dummy key and no other traffic."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from support import PROGRAM, write

TOOLS = os.environ.get("CI_TOOLS")
needs_hosts = pytest.mark.skipif(not TOOLS, reason=".ci/steps/agents installs hosts in CI_TOOLS")

_KEY = "dummy-key"
# For each host, one turn with no questions. The prompt follows.
_HEADLESS = {
    "claude-code": ["claude", "--allowedTools=Bash,Edit,Write,Read,mcp__gitmem", "-p"],
    "codex": ["codex", "exec", "--skip-git-repo-check", "-s", "danger-full-access"],
    "gemini": ["gemini", "--yolo", "-p"],
}


def host_environment(model, project):
    """Point all three hosts at the mock, and have them trust the project.

    This writes their settings in HOME, so call it before `connect --user`.
    """
    home = Path(os.environ["HOME"])
    codex = f"""
        model = "gpt-5.5"
        model_provider = "mock"
        check_for_update_on_startup = false
        analytics.enabled = false
        feedback.enabled = false
        features.plugins = false
        features.apps = false
        projects.{json.dumps(str(project))}.trust_level = "trusted"
        [model_providers.mock]
        name = "mock"
        base_url = "{model.url}/v1"
        env_key = "OPENAI_API_KEY"
        request_max_retries = 0
        stream_max_retries = 0
    """
    settings = {
        ".claude.json": {"projects": {str(project): {"hasTrustDialogAccepted": True}}},
        ".gemini/trustedFolders.json": {str(project): "TRUST_FOLDER"},
        ".gemini/settings.json": {
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "model": {"name": "gemini-2.5-pro"},  # With `auto`, it asks a model which to use.
            "privacy": {"usageStatisticsEnabled": False},
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "telemetry": {"enabled": False},
        },
    }
    write(home, {name: json.dumps(value) for name, value in settings.items()})
    write(home, {".codex/config.toml": codex})
    return {
        **{name: os.environ[name] for name in ("HOME", "PYTHONPYCACHEPREFIX")},
        "PATH": os.pathsep.join([f"{TOOLS}/bin", str(PROGRAM.parent), os.environ["PATH"]]),
        "ANTHROPIC_BASE_URL": model.url,
        "GOOGLE_GEMINI_BASE_URL": model.url,
        **dict.fromkeys(("ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY"), _KEY),
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "CLAUDE_CODE_MAX_RETRIES": "0",
        "GEMINI_CLI_NO_RELAUNCH": "true",  # It would start Node twice.
    }


def run_turn(host, prompt, project, environment, *flags):
    """Run one prompt to its end in the project, and give the finished process."""
    done = subprocess.run(
        [*_HEADLESS[host], prompt, *flags],
        cwd=project,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=180,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done
