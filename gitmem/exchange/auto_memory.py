"""Finds Claude Code's auto memory, for the importer and the browser. It is only ever read."""

import os
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from gitmem.exchange.claude_slugs import folder_named, slug_of
from gitmem.exchange.host_places import chosen_folder
from gitmem.exchange.notes import note_bytes, note_files, parsed_with_prose
from gitmem.exchange.records import ImportSource
from gitmem.model.fields import keyed
from gitmem.model.header import Value
from gitmem.model.parsing import Parsed

INDEX = "MEMORY.md"
_HOME = re.compile(r"(?:[A-Za-z]-)?-(?:(?:home|Users)-[^-]+|root)-+")


class ClaudeProject(NamedTuple):
    name: str
    """A readable name that no other project has."""
    checkout: str | None
    """The folder that Claude Code worked in, if it is on this machine."""
    files: list[tuple[str, Path]]
    """Each file's path in the memory folder, and on the disk. The index is first."""


def is_index(path: str) -> bool:
    return path.lower() == INDEX.lower()


def memory_folders(folder: Path) -> list[Path]:
    """Find the memory folders, given `~/.claude`, its `projects`, a project or a memory folder."""
    if folder.name == "memory" and folder.parent.parent.name == "projects":
        return [folder]
    found = list(folder.glob("*/memory" if folder.name == "projects" else "projects/*/memory"))
    if folder.parent.name == "projects":
        found.append(folder / "memory")
    found += [index.parent for index in folder.glob(f"memory/{INDEX}") if folder.name[:1] == "-"]
    found += filter(None, [chosen_folder(folder)])
    return sorted(set(filter(os.path.isdir, found)))


def projects_in(source: ImportSource, folders: list[Path]) -> list[ClaudeProject]:
    projects = []
    for folder in folders:
        files = sorted(
            note_files(source, folder), key=lambda pair: (not is_index(pair[0]), pair[0])
        )
        folder = folder if folder.is_dir() else folder.parent
        slug = folder.parent.name if folder.name == "memory" else folder.name
        checkout = folder_named(slug)
        name = os.path.basename(checkout) if checkout else _without_home(slug)
        if files:
            projects.append((ClaudeProject(name, checkout, files), slug))
    uses = Counter(project.name for project, _ in projects)
    return [
        project if uses[project.name] == 1 else project._replace(name=_without_home(slug, True))
        for project, slug in projects
    ]


def read_memory(path: str, file: Path) -> Parsed:
    return parsed_with_prose(path, note_bytes(file))


def header_of(note: Parsed) -> dict[str, Value]:
    """A memory's header, with the keys that some versions put under `metadata` lifted out."""
    header = keyed(note.document.fields)
    return keyed(header.get("metadata", "")) | header


def _without_home(slug: str, own_only: bool = False) -> str:
    own = slug_of(os.path.expanduser("~")) + "-"
    if slug.startswith(own):
        slug = slug[len(own) :]
    elif not own_only and (home := _HOME.match(slug)):
        slug = slug[home.end() :]
    return slug.strip("-") or "root"
