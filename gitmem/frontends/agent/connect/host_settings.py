"""Where each host keeps its settings, and the shape that it wants gitmem's entries in."""

import os
import shutil
from collections.abc import Mapping
from typing import NamedTuple

from platformdirs import user_config_dir

from gitmem.agent.hosts import (
    CLAUDE_CODE,
    CODEX,
    CURSOR,
    END,
    GEMINI,
    PROJECT_VARIABLE,
    VSCODE,
    Host,
)

HOOK_TIMEOUT_SECONDS = 10
SERVER_TIMEOUT_SECONDS = 30
# The most that Codex allows at the end of a session.
_END_TIMEOUT_SECONDS = 3


class Files(NamedTuple):
    server: str
    hooks: str


class Place(NamedTuple):
    program: str
    project: Files
    approval: str
    """What the host still asks of its user."""
    servers_key: str = "mcpServers"
    server_extras: Mapping[str, object] = {}
    hook_extras: Mapping[str, object] = {}
    """What the top of the hooks' file must have."""
    groups_hooks: bool = True
    """Whether an event lists groups of handlers, and not handlers."""
    timeout_scale: int = 1

    def timeout(self, moment: str) -> int:
        seconds = _END_TIMEOUT_SECONDS if moment == END else HOOK_TIMEOUT_SECONDS
        return seconds * self.timeout_scale


PLACES = {
    CLAUDE_CODE.key: Place(
        "claude",
        Files(".mcp.json", ".claude/settings.json"),
        "Start a new Claude Code session, and approve the gitmem server if it asks.",
        server_extras={"type": "stdio"},
    ),
    CODEX.key: Place(
        "codex",
        Files(".codex/config.toml", ".codex/hooks.json"),
        "Start a new Codex session, trust the project, and approve the hooks in /hooks.",
        servers_key="mcp_servers",
        # Codex hides the variables that are not named, and this one moves the personal store.
        server_extras={
            "env_vars": ["XDG_DATA_HOME"],
            "startup_timeout_sec": SERVER_TIMEOUT_SECONDS,
        },
    ),
    CURSOR.key: Place(
        "cursor",
        Files(".cursor/mcp.json", ".cursor/hooks.json"),
        "Open a new chat in Cursor, and enable the gitmem server if it asks.",
        # Cursor does not start a server in the project's folder.
        server_extras={"type": "stdio", "env": {PROJECT_VARIABLE: "${workspaceFolder}"}},
        hook_extras={"version": 1},
        groups_hooks=False,
    ),
    GEMINI.key: Place(
        "gemini",
        Files(".gemini/settings.json", ".gemini/settings.json"),
        "Start a new Gemini CLI session, and trust the folder if it asks.",
        timeout_scale=1000,
    ),
    VSCODE.key: Place(
        "code",
        Files(".vscode/mcp.json", ".github/hooks/gitmem.json"),
        "Open a new chat in VS Code, and trust the gitmem server if it asks.",
        servers_key="servers",
        server_extras={"type": "stdio"},
        groups_hooks=False,
    ),
}


def project_files(host: Host, project: str) -> Files:
    return Files(*(os.path.join(project, *path.split("/")) for path in PLACES[host.key].project))


def user_files(host: Host) -> Files:
    home, join = os.path.expanduser("~"), os.path.join
    if host is CLAUDE_CODE:
        moved = os.environ.get("CLAUDE_CONFIG_DIR")
        folder = moved or join(home, ".claude")
        return Files(join(moved or home, ".claude.json"), join(folder, "settings.json"))
    if host is CODEX:
        folder = os.environ.get("CODEX_HOME") or join(home, ".codex")
        return Files(join(folder, "config.toml"), join(folder, "hooks.json"))
    if host is VSCODE:
        profile = join(user_config_dir("Code", appauthor=False, roaming=True), "User")
        return Files(join(profile, "mcp.json"), join(home, ".copilot", "hooks", "gitmem.json"))
    return project_files(host, (host is GEMINI and os.environ.get("GEMINI_CLI_HOME")) or home)


def is_detected(host: Host, project: str | None) -> bool:
    """Whether its program is on the PATH, or the user or the project has its folder."""
    places = [user_files(host), *([project_files(host, project)] if project else [])]
    folders = (os.path.dirname(one.hooks if host is CLAUDE_CODE else one.server) for one in places)
    return bool(shutil.which(PLACES[host.key].program)) or any(map(os.path.isdir, folders))
