"""What git ignores in a store. Git is asked, so the answer is the same as git's."""

import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any

from gitmem.files import folders_upward
from gitmem.model.ids import is_memory_name
from gitmem.vcs.layout import Layout, find_repository
from gitmem.vcs.program import STATUS, Git, fields, nul_terminated

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


def ignored_paths(git: Git, layout: Layout) -> list[str]:
    """Ignored notes, and ignored folders with a trailing slash. A tracked file is never ignored."""
    lines = fields(git.run(*STATUS, "--ignored=matching", "--untracked-files=all", "--", "."))
    paths = (line[3:].removeprefix(layout.prefix) for line in lines if line.startswith("!!"))
    return sorted(path for path in paths if path.endswith("/") or is_memory_name(path))


def would_ignore(git: Git, paths: Sequence[str]) -> list[str]:
    relative = nul_terminated(f"./{path}" for path in paths)
    answer = git.ask("check-ignore", "--no-index", "-z", "--stdin", stdin=relative) or ""
    return [path.removeprefix("./") for path in answer.split("\0") if path]


def is_ignored(path: str) -> bool:
    """Whether the repository around a file or folder, if there is one, ignores it."""
    folder, name = os.path.split(path)
    return find_repository(folder) is not None and bool(
        Git(folder).ask("check-ignore", "-z", "--stdin", stdin=nul_terminated([f"./{name}"]))
    )


def ignore_test(folder: str) -> Callable[[str], bool]:
    """Tells if a path from any folder is ignored. A folder's path ends with a slash.

    Outside a repository, or if it is ignored as a whole, only its own `.gitignore` files count.
    """
    repository = find_repository(folder)
    if repository and (repository.work_tree == folder or not is_ignored(folder)):
        listing = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
        if (answer := Git(folder).ask(*listing)) is not None:
            return set(answer.split("\0")).__contains__
    spec_in = cache(lambda below: _own_rules(os.path.join(folder, below, ".gitignore")))

    def test(path: str) -> bool:
        parts = path.rstrip("/").split("/")
        for depth in reversed(range(len(parts))):  # The nearest file that has a match decides.
            below = "".join(f"{part}/" for part in parts[:depth])
            spec = spec_in(below)
            if spec and (verdict := spec.check_file(path[len(below) :]).include) is not None:
                return verdict
        return False

    return test


def _own_rules(file: str) -> "GitIgnoreSpec | None":
    if not os.path.isfile(file):
        return None
    from pathspec import GitIgnoreSpec

    patterns: list[Any] = []
    with open(file, encoding="utf-8-sig", errors="surrogateescape") as lines:
        for line in lines:
            with suppress(ValueError):  # Git, too, passes over a line that is no pattern.
                patterns += GitIgnoreSpec.from_lines([line.rstrip("\n")]).patterns
    return GitIgnoreSpec(patterns)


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
