"""What hooks start in the background: new digests, new auto memory, and asking a model."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from gitmem.digests.database import opened
from gitmem.digests.following import change_following, following
from gitmem.errors import GitmemError, explained
from gitmem.exchange import auto_memory
from gitmem.exchange.host_places import claude_folder
from gitmem.exchange.results import Imported
from gitmem.gateway import Gateway
from gitmem.learning.importable import imported_sources
from gitmem.learning.project import Project
from gitmem.learning.reading import Reading
from gitmem.learning.results import Drawn, Learned
from gitmem.local_state import journal
from gitmem.vcs.layout import Layout

T = TypeVar("T")

AUTO_MEMORY_FORMAT = "claude-auto-memory"
_IDLE_SECONDS = 3600


def follow(layout: Layout, imported: Imported, scope: str | None) -> Imported:
    """After an import of auto memory, go on importing from those folders, and from no others."""
    if imported.format != AUTO_MEMORY_FORMAT or imported.dry_run:
        return imported
    source = Path(imported.source)
    folders = auto_memory.memory_folders(source) or [source]
    new = {
        str(folder): scope for folder in folders if folder.is_dir() and folder != claude_folder()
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

    def attempt(step: Callable[[], T]) -> T | None:
        try:
            return step()
        except (GitmemError, OSError) as error:
            problems.append(explained(error))
            return None

    learned = attempt(lambda: _read_sessions(gateway, transcripts)) or Learned()
    attempt(lambda: _import_followed(gateway, import_))
    drawn = None
    for host, since in following(gateway.layout).hosts.items():
        drawn = attempt(partial(_draw_from_ended, gateway, host, since)) or drawn
    problem = problems[0].message if problems else ""
    change_following(gateway.layout, lambda old: old._replace(problem=problem))
    if problems:
        raise problems[0]
    return replace(learned, drawn=drawn)


def _draw_from_ended(gateway: Gateway, host: str, since: float) -> Drawn | None:
    """A session goes only to the host that it was held with, whose provider has seen it already."""
    from gitmem.learning.drawing import Drawing, one_at_a_time, unread_sessions
    from gitmem.learning.models.choosing import model_named

    with one_at_a_time(gateway.layout, wait=True), opened(gateway.layout, create=True) as database:
        last_steps = {entry.session: entry for entry in journal.entries(gateway.layout)}

        def has_ended(session: str, active: float) -> bool:
            last = last_steps.get(session)
            if last and last.tool == journal.END:
                return last.time >= since
            return since <= active < time.time() - _IDLE_SECONDS  # It ended with no hook.

        unread = (
            one
            for one in unread_sessions(database, 0)
            if one.about.host == host and not one.has_often_failed
        )
        due = [one for one in unread if has_ended(one.about.session, one.turns[-1].ended)]
        if not due:
            return None
        drawn = Drawing(gateway, database, model_named(host), {}).run(due)
    if cause := drawn.stopped or next((one.reason for one in drawn.failed), None):
        raise GitmemError(f"{host} could not be asked: {cause}", code="model-failed")
    return drawn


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
