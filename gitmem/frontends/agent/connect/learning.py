"""What `connect` does and says about learning from past sessions."""

import json
import os
from contextlib import suppress

from gitmem.files import read_bytes
from gitmem.frontends.agent.connect.host_settings import project_files, user_files
from gitmem.frontends.agent.hosts import CLAUDE_CODE, Host
from gitmem.store.welcome import ProjectPast

_AUTO_MEMORY = (
    "Claude Code's own auto memory stays on, so the model will often save there and not in gitmem."
)


def about_learning(host: Host, is_on: bool) -> str:
    if not is_on:
        return f"{host.name} no longer reads its sessions as they end."
    return (
        f"As each session of this project ends, {host.name} reads its digest in the background, on "
        "your account, and saves unverified memories. `gitmem review` shows them."
    )


def about_auto_memory(host: Host, project: str | None, past: ProjectPast) -> list[str]:
    if host is not CLAUDE_CODE or not _has_auto_memory(project):
        return []
    if past.follows_auto_memory:
        return [f"{_AUTO_MEMORY} gitmem follows that folder, so nothing is split."]
    how = "`gitmem learn` gives the command if it has notes."
    return [f"{_AUTO_MEMORY} Import that folder once, and gitmem follows it: {how}"]


def _has_auto_memory(project: str | None) -> bool:
    """The most specific settings file that has the key decides."""
    files = [user_files(CLAUDE_CODE).hooks]
    if project:
        shared = project_files(CLAUDE_CODE, project).hooks
        files += [shared, shared.removesuffix(".json") + ".local.json"]
    is_on = True
    for path in files:
        with suppress(OSError, ValueError, LookupError, TypeError):
            is_on = json.loads(read_bytes(path) or b"{}")["autoMemoryEnabled"] is not False
    return is_on and os.environ.get("CLAUDE_CODE_DISABLE_AUTO_MEMORY") not in ("1", "true")
