"""Registers gitmem's merge driver with a clone, in files that no commit holds."""

import os
import shlex
import sys

from gitmem.files import add_lines
from gitmem.vcs.ignores import as_pattern
from gitmem.vcs.layout import SETTINGS_FILE, Layout
from gitmem.vcs.program import Git

_SETTING = "merge.gitmem.driver"


def register_driver(layout: Layout, git: Git) -> None:
    python = shlex.quote(sys.executable).replace("%", "%%")
    # -P keeps the work tree off Python's path. Once gitmem is uninstalled, git merges as usual.
    ours = f"{python} -P -m gitmem.sharing.driver %O %A %B %P"
    command = f"{ours} || git merge-file -L ours -L base -L theirs %A %O %B"
    if git.config.get(_SETTING) != command:
        git.run("config", "--local", "--replace-all", _SETTING, command)
    patterns = (as_pattern(layout.prefix) + name for name in ("**/*.md", SETTINGS_FILE))
    rules = [f"{_quoted(pattern)} merge=gitmem" for pattern in patterns]
    add_lines(os.path.join(layout.repository.common_dir, "info", "attributes"), rules)


def _quoted(pattern: str) -> str:
    escaped = pattern.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return f'"{escaped}"' if any(map(str.isspace, pattern)) else pattern
