"""Finds the notes that a project has already, and that `import` could bring in."""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from gitmem.delivery.host_rules import text_of
from gitmem.delivery.rule_sources import RuleSources
from gitmem.exchange.claude_slugs import slug_of
from gitmem.exchange.host_places import (
    RULES_FOLDERS,
    RULES_PATHS,
    chosen_folder,
    claude_folder,
    has_a_rules_name,
)
from gitmem.index.cache import View
from gitmem.index.filters import EVERYTHING
from gitmem.learning.project import Project
from gitmem.learning.results import Importable
from gitmem.model.includes import includes_in
from gitmem.model.printable import for_shell
from gitmem.model.vocabulary import STAMP_KEY
from gitmem.reads.imported import stamp_in
from gitmem.settings.finding import is_store
from gitmem.settings.locations import short_path
from gitmem.settings.projects import working_folder

RULES, RULES_FOLDER, DECISIONS, AUTO_MEMORY = "rules", "rules folder", "decisions", "auto memory"

_FORMATS = ("rules", "markdown", "claude-auto-memory")
_DEEPEST = 3
_DECISION_FOLDERS = ("adr", "adrs", "decisions", "decision-records", "architecture-decisions")
_TOOL_FOLDERS = (".claude", ".gemini", ".github", *(one.partition("/")[0] for one in RULES_PATHS))
# The block that `export` wrote, comments, and headings too short to be a rule.
_NO_RULE = (
    r"(?ms)<!-- gitmem:begin -->.*?<!-- gitmem:end -->|<!--.*?-->|^#+(?:[ \t]+\S+){0,2}[ \t\r]*$"
)
_OTHERS_CODE = ("node_modules", "vendor", "third_party", "venv", "target", "build", "dist")


def imported_sources(view: View, formats: Collection[str] = _FORMATS) -> set[str]:
    """The places that the store's memories were imported from, as `short_path` spells them."""
    sources, rules = set(), RuleSources(view)
    for format in formats:
        headers = view.catalogue.headers(EVERYTHING.with_value(f"{STAMP_KEY}.format", format))
        for stamp in filter(None, map(stamp_in, headers.values())):
            sources.add(stamp.source)
            if stamp.file:
                sources.add(short_path(rules.files_of(stamp)[-1]))
    return sources


def importable(project: Project, imported: Collection[str]) -> tuple[Importable, ...]:
    top = project.folders[0]
    folders = (os.path.join(top, *name.split("/")) for name in RULES_FOLDERS)
    found = [
        *_below(top, _DEEPEST),
        *((RULES_FOLDER, folder) for folder in folders if _has_notes(folder)),
        *((AUTO_MEMORY, folder) for folder in _auto_memory_folders(project)),
    ]
    by_file: dict[str, Importable] = {}  # CLAUDE.md is often a link to AGENTS.md.
    for kind, path in sorted(found, key=lambda one: os.path.islink(one[1])):
        by_file.setdefault(os.path.realpath(path), Importable(kind, path, _command(kind, path)))

    def is_new(path: str) -> bool:
        return not any(_overlap(Path(short_path(path)), Path(source)) for source in imported)

    return tuple(
        one
        for one in by_file.values()
        if is_new(one.path)
        and (one.kind != RULES or any(map(is_new, _with_text(one.path, top, set()))))
    )


def _with_text(file: str, top: str, seen: set[str]) -> Iterator[str]:
    """A rules file or, if it only includes others, those of them that say something."""
    if file in seen or not (os.path.isfile(file) and Path(file).is_relative_to(top)):
        return
    seen.add(file)
    text = re.sub(_NO_RULE, "", text_of(file))
    includes = [one for one in includes_in(text) if one.stands_alone]
    if sum(bool(line.strip()) for line in text.split("\n")) > len(includes):
        yield file
        return
    for one in includes:
        yield from _with_text(os.path.normpath(Path(file).parent / one.path), top, seen)


def _overlap(place: Path, source: Path) -> bool:
    """Rules name their own file as the source, even if its folder was imported."""
    return place.is_relative_to(source) or source.is_relative_to(place)


def _auto_memory_folders(project: Project) -> list[str]:
    claude = claude_folder()
    folders = [claude / "projects" / slug_of(top) / "memory" for top in project.folders]
    folders += filter(None, [chosen_folder(claude)])
    return [str(folder) for folder in folders if _has_notes(str(folder))]


def _below(folder: str, depth: int) -> Iterator[tuple[str, str]]:
    with suppress(OSError):
        for entry in sorted(os.scandir(folder), key=lambda one: (one.is_dir(), one.name)):
            name = entry.name.lower()
            if not entry.is_dir(follow_symlinks=False):
                if has_a_rules_name(Path(entry.path)) and entry.is_file() and entry.stat().st_size:
                    yield RULES, entry.path
            elif name in _DECISION_FOLDERS and _has_notes(entry.path) and not is_store(entry.path):
                yield DECISIONS, entry.path
            elif depth and _is_projects_own(entry):
                yield from _below(entry.path, 0 if name in _TOOL_FOLDERS else depth - 1)


def _is_projects_own(folder: os.DirEntry[str]) -> bool:
    if folder.name.startswith(".") or folder.name in _OTHERS_CODE:
        return folder.name in _TOOL_FOLDERS
    return not (is_store(folder.path) or os.path.lexists(os.path.join(folder.path, ".git")))


def _has_notes(folder: str) -> bool:
    return any(name.endswith((".md", ".mdc")) for _, _, names in os.walk(folder) for name in names)


def _command(kind: str, path: str) -> str:
    if kind == AUTO_MEMORY:
        short = short_path(path)  # A `~` in quotes would not be expanded.
        shown = short if for_shell(short[1:]) == short[1:] else for_shell(path)
        return f"gitmem import {shown} --from claude-auto-memory"
    relative = os.path.relpath(path, working_folder())
    return f"gitmem import {for_shell('./' + relative if relative[0] == '-' else relative)}"
