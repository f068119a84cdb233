"""Tells whether an agent's host loads a rule from a file of its own, so that it need not be told.

The files are read as they are now. So a rule is told again once it leaves them or is corrected in
the store. Where a host may or may not load a file, it counts as not loaded.
"""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from gitmem.files import folders_upward, is_within
from gitmem.index.catalogue import Contents
from gitmem.model.includes import includes_in
from gitmem.model.vocabulary import MAX_MEMORY_BYTES
from gitmem.settings.projects import code_repository

_DEEPEST_INCLUDE = 4
# An import points links elsewhere, so they are compared without their destinations.
_DESTINATION = r"""(?<=\]\()(?:[^()\n]|\([^()\n]*\))*|(?<=\]:).*|(?:href|src)=\S*"""
# Cursor and Copilot load such a file only if its header says when.
_SAYS_WHEN = (
    r"(?m)^(?:alwaysApply: *true|(?:globs|applyTo):[ \t\"'\[\]]*+(?!null)(?:\S|\r?\n\s*- ))"
)


class _Fallback(NamedTuple):
    """Files that a host loads only where it finds none of its own."""

    files: tuple[str, ...]
    unless: tuple[str, ...]
    since: tuple[int, ...]
    """The first version that does so with every provider."""


class _Habits(NamedTuple):
    in_project: tuple[str, ...]
    """Globs of the files that it loads, from each folder between the project's root and its own."""
    in_home: tuple[str, ...] = ()
    follows_includes: bool = False
    looks_below: bool = False
    """Whether it also loads those of a lower folder, when it works on a file there."""
    most_bytes: int = MAX_MEMORY_BYTES
    fallback: _Fallback | None = None


_CLAUDE_OWN = ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md")
_HABITS = {
    "claude-code": _Habits(
        (*_CLAUDE_OWN, ".claude/rules/**/*.md"),
        (".claude/CLAUDE.md", ".claude/rules/**/*.md"),
        follows_includes=True,
        looks_below=True,
        fallback=_Fallback(("AGENTS.md", ".claude/AGENTS.md"), _CLAUDE_OWN, since=(2, 1, 281)),
    ),
    "codex": _Habits(("AGENTS.override.md", "AGENTS.md"), (".codex/AGENTS.md",), most_bytes=32_768),
    "cursor": _Habits((".cursorrules", ".cursor/rules/**/*.mdc", "AGENTS.md"), looks_below=True),
    "gemini": _Habits(("GEMINI.md",), (".gemini/GEMINI.md",), True, True),
    "vscode": _Habits(
        (
            ".github/copilot-instructions.md",
            ".github/instructions/**/*.instructions.md",
            "AGENTS.md",
        )
    ),
}


class HostRules:
    """The rules of one host, at work in one folder. An unknown host has none."""

    def __init__(self, host: str, version: str, folder: str) -> None:
        self._habits, self._folder = _HABITS.get(host), folder
        self._version = tuple(map(int, re.findall(r"\d{1,9}", version)))
        self._lines: dict[str, set[str]] = {}

    def has(self, rule: Contents) -> bool:
        """Whether each line of the rule's text is in a file that the host loads."""
        habits, missing = self._habits, lines_of(rule.body)
        if habits is None or not missing:
            return False
        folders = self._folders(habits, rule)
        for folder in [*folders, os.path.expanduser("~")]:
            if folder not in self._lines:
                patterns = self._patterns(habits, folder) if folder in folders else habits.in_home
                # A lower folder's file may include any file under the folder of the work.
                top = self._folder if is_within(folder, self._folder) else folder
                texts = _texts(habits, _files_in(folder, patterns), top, set())
                self._lines[folder] = {line for text in texts for line in lines_of(text)}
            missing -= self._lines[folder]
        return not missing

    @cached_property
    def _root(self) -> str:
        repository = code_repository(self._folder)
        return repository.work_tree if repository else self._folder

    def _patterns(self, habits: _Habits, folder: str) -> tuple[str, ...]:
        fallback = habits.fallback
        if fallback is None or self._version < fallback.since:
            return habits.in_project
        above = {*folders_upward(folder), *folders_upward(self._folder)}
        own = {os.path.join(one, name) for one in above for name in fallback.unless}
        own -= {os.path.join(os.path.realpath(os.path.expanduser("~")), n) for n in habits.in_home}
        has_own = any(os.path.isfile(file) and os.path.getsize(file) for file in own)
        return habits.in_project if has_own else (*habits.in_project, *fallback.files)

    def _folders(self, habits: _Habits, rule: Contents) -> list[str]:
        globs = rule.fields.get("applies_to") if habits.looks_below else None
        # An import limits a lower folder's rules to globs that begin with that folder.
        below = re.split(r"[*?{]", str(globs[0]))[0] if globs and isinstance(globs, list) else ""
        starts = (self._folder, os.path.normpath(os.path.join(self._root, below.lstrip("/"))))
        upward = (folder for start in starts for folder in folders_upward(start))
        return [folder for folder in dict.fromkeys(upward) if is_within(folder, self._root)]


def _files_in(folder: str, patterns: Iterable[str]) -> list[str]:
    from glob import glob

    names = [name for one in patterns for name in glob(one, root_dir=folder, recursive=True)]
    if "AGENTS.override.md" in names:
        names = [name for name in names if name != "AGENTS.md"]
    return [os.path.join(folder, name) for name in names]


def _texts(
    habits: _Habits, files: Iterable[str], top: str, seen: set[str], depth: int = 0
) -> Iterator[str]:
    for file in files:
        if file in seen or not os.path.isfile(file):
            continue
        seen.add(file)
        text = text_of(file, habits.most_bytes)
        if not file.endswith((".mdc", ".instructions.md")) or depth or _says_when(text):
            yield text
        if habits.follows_includes and depth < _DEEPEST_INCLUDE:
            paths = (os.path.join(os.path.dirname(file), one.path) for one in includes_in(text))
            inside = (path for path in map(os.path.normpath, paths) if is_within(path, top))
            yield from _texts(habits, inside, top, seen, depth + 1)


def _says_when(text: str) -> bool:
    """Only the header counts: a rule on how to write rules has such lines in its text."""
    header = re.match(r"(?s)\s*---.*?\n---", text)
    return bool(header and re.search(_SAYS_WHEN, header[0]))


def text_of(file: str, most_bytes: int = MAX_MEMORY_BYTES) -> str:
    with suppress(OSError), open(file, "rb") as stream:
        return stream.read(most_bytes).decode("utf-8-sig", errors="replace")
    return ""


def lines_of(text: str) -> set[str]:
    """The words of each line that has any. Marks are left out, so a heading's text is a line."""
    from gitmem.model.wikilinks import WIKILINK, label_of

    text = WIKILINK.sub(lambda found: f"[{label_of(found[0])}]()", text)
    lines = (line.lstrip("# \t").split() for line in re.sub(_DESTINATION, "", text).splitlines())
    return {" ".join(words) for words in lines if words}
