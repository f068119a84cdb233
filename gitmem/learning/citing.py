"""Checks what a model cites. Old talk must not be pinned to code that has changed since."""

import os

from gitmem.citations.resources import Target, target_of
from gitmem.citations.roots import BadCitation, CodeRoot
from gitmem.citations.selecting import lines_named
from gitmem.citations.source_file import SourceFile
from gitmem.vcs.program import Git

UNRESOLVED = "a citation that leads nowhere; its memory was kept"
CHANGED = "a citation of code that has changed since; its memory was kept"
# Hosts write a turn's last row at about the moment of its last edit.
_CLOCK_SLACK_SECONDS = 1


def why_not_citable(root: CodeRoot | None, cited: str, as_of: float) -> str | None:
    """Why a citation cannot stand for what was said at that time, or None if it can."""
    target = target_of(cited)
    if root is None or target is None or not target.path or os.path.isabs(target.path):
        return UNRESOLVED
    try:
        now = _cited_lines(root.read(target.path), target)
    except BadCitation:
        return UNRESOLVED
    if os.path.getmtime(root.file(target.path)) <= as_of + _CLOCK_SLACK_SECONDS:
        return None
    git = Git(root.folder)
    commit = git.ask("rev-list", "-1", "--first-parent", f"--before=@{int(as_of)}", "HEAD")
    try:
        if commit and git.ask("cat-file", "-e", name := f"{commit}:./{target.path}") is not None:
            return (
                None if _cited_lines(git.run("cat-file", "blob", name), target) == now else CHANGED
            )
    except BadCitation:
        pass
    return CHANGED


def _cited_lines(data: bytes, target: Target) -> list[str]:
    file = SourceFile(target.path, data)
    first, last = lines_named(file, target)
    return [line.rstrip() for line in file.lines[first - 1 : last]]
