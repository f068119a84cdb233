"""What git ignores in a store. Git is asked, so the answer is the same as git's."""

import os
import re
from collections.abc import Sequence

from gitmem.files import folders_upward
from gitmem.model.ids import is_memory_name
from gitmem.vcs.layout import Layout
from gitmem.vcs.program import STATUS, Git, fields, nul_terminated


def ignored_paths(git: Git, layout: Layout) -> list[str]:
    """Ignored notes, and ignored folders with a trailing slash. A tracked file is never ignored."""
    lines = fields(git.run(*STATUS, "--ignored=matching", "--untracked-files=all", "--", "."))
    paths = (line[3:].removeprefix(layout.prefix) for line in lines if line.startswith("!!"))
    return sorted(path for path in paths if path.endswith("/") or is_memory_name(path))


def would_ignore(git: Git, paths: Sequence[str]) -> list[str]:
    relative = nul_terminated(f"./{path}" for path in paths)
    answer = git.ask("check-ignore", "--no-index", "-z", "--stdin", stdin=relative) or ""
    return [path.removeprefix("./") for path in answer.split("\0") if path]


def as_pattern(prefix: str) -> str:
    """The pattern that matches just this folder of the work tree."""
    return "/" + re.sub(r"[\\*?\[\]]", r"\\\g<0>", prefix)


def rule_files(git: Git, layout: Layout) -> list[str]:
    """The files outside the store that decide what git ignores in it."""
    config_home = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    global_rules = git.config.get("core.excludesfile") or f"{config_home}/git/ignore"
    above = folders_upward(layout.root)[1 : layout.prefix.count("/") + 1]
    return [
        os.path.expanduser(global_rules),
        os.path.expanduser("~/.gitconfig"),
        os.path.join(config_home, "git", "config"),
        os.path.join(layout.repository.common_dir, "config"),
        os.path.join(layout.repository.common_dir, "info", "exclude"),
        *(os.path.join(folder, ".gitignore") for folder in above),
    ]
