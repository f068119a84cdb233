"""What hooks start in the background: digests of the latest sessions, and new auto memory."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from gitmem.digests.database import opened
from gitmem.digests.following import change_following, following
from gitmem.errors import GitmemError, explained
from gitmem.exchange import auto_memory
from gitmem.exchange.results import Imported
from gitmem.gateway import Gateway
from gitmem.learning.importable import imported_sources
from gitmem.learning.project import Project
from gitmem.learning.reading import Reading
from gitmem.learning.results import Learned
from gitmem.vcs.layout import Layout

AUTO_MEMORY_FORMAT = "claude-auto-memory"


def follow(layout: Layout, imported: Imported, scope: str | None) -> Imported:
    """After an import of auto memory, go on importing from those folders, and from no others."""
    if imported.format != AUTO_MEMORY_FORMAT or imported.dry_run:
        return imported
    source = Path(imported.source)
    folders = auto_memory.memory_folders(source) or [source]
    new = {
        str(folder): scope
        for folder in folders
        if folder.is_dir() and folder != auto_memory.claude_folder()
    }
    if not change_following(layout, lambda old: old._replace(imports={**old.imports, **new})):
        return imported
    note = "From now on, what Claude Code saves there is imported as sessions start and end."
    return replace(imported, notes=(*imported.notes, note))


def catch_up(
    gateway: Gateway, transcripts: Sequence[str], import_: Callable[[str, str | None], object]
) -> Learned:
    """Do what was turned on, and no more. No one sees an error here, so it is also recorded."""
    problems: list[GitmemError] = []
    learned = Learned()
    try:
        learned = _read_sessions(gateway, transcripts)
    except (GitmemError, OSError) as error:
        problems.append(explained(error))
    try:
        _import_followed(gateway, import_)
    except (GitmemError, OSError) as error:
        problems.append(explained(error))
    problem = problems[0].message if problems else ""
    change_following(gateway.layout, lambda old: old._replace(problem=problem))
    if problems:
        raise problems[0]
    return learned


def _read_sessions(gateway: Gateway, transcripts: Sequence[str]) -> Learned:
    """The hook's own transcript, and any of a session that ended with no hook."""
    since = following(gateway.layout).since
    if since is None:
        return Learned()
    with opened(gateway.layout, create=True) as database:
        reading = Reading(database, Project.of_store(gateway.layout), gateway.cache.progress)
        reading.read_named(transcripts)
        reading.read_own(changed_since=since)
        return reading.result()


def _import_followed(gateway: Gateway, import_: Callable[[str, str | None], object]) -> None:
    folders = following(gateway.layout).imports
    # If the import was undone, the person does not want those notes.
    standing = partial(imported_sources, formats=[AUTO_MEMORY_FORMAT])
    if folders and len(gateway.read(standing)):
        for folder, scope in folders.items():
            if os.path.isdir(folder):
                import_(folder, scope)
