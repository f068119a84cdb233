"""Where each host keeps its settings, and the shape that it wants gitmem's entries in."""

import os
import shutil
from collections.abc import Mapping
from typing import NamedTuple

from platformdirs import user_config_dir

from gitmem.frontends.agent import hosts
from gitmem.frontends.agent.hosts import Host

HOOK_TIMEOUT_SECONDS = 10
SERVER_TIMEOUT_SECONDS = 30
# The most that Codex allows at the end of a session.
_END_TIMEOUT_SECONDS = 3
_GRACE_MILLISECONDS = 10_000
# Codex passes a server only the variables that are listed. These find the stores, the model and
# git's settings, name the author, and sign and push commits.
_VARIABLES = [
    *("GITMEM_STORE", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "HF_HOME"),
    *("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL"),
    *("GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL", "GIT_SSH_COMMAND", "SSH_AUTH_SOCK", "GNUPGHOME"),
    # `auto_sync` starts from the server, and needs the user's proxy, certificates and keyring.
    *("GIT_SSH", "HTTPS_PROXY", "https_proxy", "http_proxy", "NO_PROXY", "no_proxy"),
    *("ALL_PROXY", "all_proxy", "GIT_SSL_CAINFO", "SSL_CERT_FILE"),
    *("DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR"),
]


class Paths(NamedTuple):
    server: str
    hooks: str


class HostSettings(NamedTuple):
    program: str
    project: Paths
    approval: str
    """What the user must still do in the host after connecting."""
    servers_key: str = "mcpServers"
    server_extras: Mapping[str, object] = {}
    server_file_extras: Mapping[str, object] = {}
    """Top-level keys for the server's file, unless the user has set them."""
    hook_extras: Mapping[str, object] = {}
    """The top-level keys that the hooks' file must have."""
    groups_hooks: bool = True
    """Whether an event's handlers are nested in groups, as `{"hooks": [handler]}`."""
    timeout_scale: int = 1
    uses_powershell: bool = True
    """Whether it runs hooks in PowerShell on Windows."""

    def timeout(self, moment: str) -> int:
        seconds = _END_TIMEOUT_SECONDS if moment == hosts.END else HOOK_TIMEOUT_SECONDS
        return seconds * self.timeout_scale


SETTINGS = {
    hosts.CLAUDE_CODE.key: HostSettings(
        "claude",
        Paths(".mcp.json", ".claude/settings.json"),
        "Start a new Claude Code session, and approve the gitmem server if it asks.",
        server_extras={"type": "stdio"},
        uses_powershell=False,
    ),
    hosts.CODEX.key: HostSettings(
        "codex",
        Paths(".codex/config.toml", ".codex/hooks.json"),
        "Start a new Codex session, trust the project, and approve the hooks in /hooks.",
        servers_key="mcp_servers",
        server_extras={"env_vars": _VARIABLES, "startup_timeout_sec": SERVER_TIMEOUT_SECONDS},
        # Else it waits one second, and sends its first request without our tools. `required`
        # would make it wait too, but would stop Codex for a teammate who has no gitmem.
        server_file_extras={"mcp_optional_startup_grace_ms": _GRACE_MILLISECONDS},
    ),
    hosts.CURSOR.key: HostSettings(
        "cursor",
        Paths(".cursor/mcp.json", ".cursor/hooks.json"),
        "Open a new chat in Cursor, and enable the gitmem server if it asks.",
        # Cursor does not start a server in the project's folder.
        server_extras={"type": "stdio", "env": {hosts.PROJECT_VARIABLE: "${workspaceFolder}"}},
        hook_extras={"version": 1},
        groups_hooks=False,
    ),
    hosts.GEMINI.key: HostSettings(
        "gemini",
        Paths(".gemini/settings.json", ".gemini/settings.json"),
        "Start a new Gemini CLI session, and trust the folder if it asks.",
        timeout_scale=1000,
    ),
    hosts.VSCODE.key: HostSettings(
        "code",
        Paths(".vscode/mcp.json", ".github/hooks/gitmem.json"),
        "Open a new chat in VS Code, and trust the gitmem server if it asks.",
        servers_key="servers",
        server_extras={"type": "stdio"},
        groups_hooks=False,
    ),
}


def project_files(host: Host, project: str) -> Paths:
    return Paths(*(os.path.join(project, *path.split("/")) for path in SETTINGS[host.key].project))


def user_files(host: Host) -> Paths:
    home, join = os.path.expanduser("~"), os.path.join
    if host is hosts.CLAUDE_CODE:
        moved = os.environ.get("CLAUDE_CONFIG_DIR")
        folder = moved or join(home, ".claude")
        return Paths(join(moved or home, ".claude.json"), join(folder, "settings.json"))
    if host is hosts.CODEX:
        folder = os.environ.get("CODEX_HOME") or join(home, ".codex")
        return Paths(join(folder, "config.toml"), join(folder, "hooks.json"))
    if host is hosts.VSCODE:
        profile = join(user_config_dir("Code", appauthor=False, roaming=True), "User")
        return Paths(join(profile, "mcp.json"), join(home, ".copilot", "hooks", "gitmem.json"))
    return project_files(host, (host is hosts.GEMINI and os.environ.get("GEMINI_CLI_HOME")) or home)


def is_detected(host: Host, project: str | None) -> bool:
    """Whether a host's program is on the PATH, or the user or the project has its folder."""
    places = [user_files(host), *([project_files(host, project)] if project else [])]
    folders = (
        os.path.dirname(one.hooks if host is hosts.CLAUDE_CODE else one.server) for one in places
    )
    return bool(shutil.which(SETTINGS[host.key].program)) or any(map(os.path.isdir, folders))
