"""Where the hosts keep their rules and their memory. Looking for those needs no parser."""

import json
import os
from contextlib import suppress
from pathlib import Path

RULES_NAMES = (
    *("agents.md", "agent.md", "agents.override.md", "claude.md", "claude.local.md", "gemini.md"),
    *("copilot-instructions.md", ".cursorrules", ".windsurfrules", ".clinerules"),
    *(".roorules", ".goosehints", ".rules"),
)
RULES_PATHS = (".junie/guidelines.md", ".junie/playbook.md", ".idx/airules.md")
"""Files whose name means rules only in their host's folder."""
RULES_FOLDERS = (
    *(".claude/rules", ".cursor/rules", ".github/instructions", ".windsurf/rules", ".clinerules"),
    *(".kiro/steering", ".roo/rules", ".continue/rules", ".augment/rules", ".agent/rules"),
    *(".agents/rules", ".junie/rules", ".aiassistant/rules", ".amazonq/rules", ".trae/rules"),
    ".kilocode/rules",
)


def has_a_rules_name(file: Path) -> bool:
    name = file.name.lower()
    return name in RULES_NAMES or f"{file.parent.name}/{name}" in RULES_PATHS


def claude_folder() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude").expanduser()


def chosen_folder(claude: Path) -> Path | None:
    """The one folder for all auto memory, if the settings in `~/.claude` name one."""
    with suppress(OSError, ValueError, LookupError, TypeError, RuntimeError):
        settings = json.loads((claude / "settings.json").read_bytes())
        return Path(settings["autoMemoryDirectory"]).expanduser()
    return None
