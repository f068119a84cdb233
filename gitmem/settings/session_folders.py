"""Keeps a hook with its session's project when the agent runs a command elsewhere."""

import os
import time
from contextlib import suppress
from zlib import crc32

from gitmem.errors import GitmemError
from gitmem.files import is_within, names_in, read_small
from gitmem.settings.finding import stores_for
from gitmem.settings.locations import data_folder, locate_store
from gitmem.settings.projects import code_repository
from gitmem.vcs.worktrees import with_superprojects

_KEPT_SECONDS = 7 * 86400


def is_in_a_project(folder: str) -> bool:
    return bool(code_repository(folder) or stores_for(folder).roots)


def folder_to_answer_for(here: str, project: str) -> str:
    """`here` if it belongs to the session's project, or to another with a trusted store."""
    if here == project or not is_in_a_project(project):
        return here
    ours, theirs = code_repository(project), code_repository(here)
    around = [one.common_dir for one in with_superprojects(theirs)] if theirs else []
    if ours and around[:1] == [ours.common_dir]:
        return here
    has_same_store = stores_for(here).roots == stores_for(project).roots
    if ours and ours.common_dir in around:
        return here if has_same_store else project
    if has_same_store:
        return project if ours else here
    return here if _has_trusted_store(here) else project


def worktree_holding(path: str, here: str) -> str:
    """The other worktree of the project at `here` that a path lies in, or else `here`."""
    with suppress(OSError, ValueError):  # A model may give any text as a path.
        path = os.path.realpath(path)
        ours, theirs = code_repository(here), code_repository(os.path.dirname(path))
        if ours and theirs and theirs != ours and theirs.common_dir == ours.common_dir:
            return theirs.work_tree if is_within(path, theirs.work_tree) else here
    return here


def note_folder(session: str, folder: str) -> None:
    """Remember a session's project for a week, for a host whose later events do not name it."""
    with suppress(OSError):
        if read_small(path := _note(session)) == f"{session}\n{folder}":
            return
        notes = os.path.dirname(path)
        for old in (os.path.join(notes, name) for name in names_in(notes)):
            if os.path.getmtime(old) < time.time() - _KEPT_SECONDS:
                os.unlink(old)
        os.makedirs(notes, exist_ok=True)
        with open(path, "wb") as file:
            file.write(os.fsencode(f"{session}\n{folder}"))


def noted_folder(session: str) -> str | None:
    with suppress(OSError):
        owner, _, folder = read_small(_note(session)).partition("\n")
        return folder if owner == session else None
    return None


def _note(session: str) -> str:
    return os.path.join(data_folder(), "sessions", f"{crc32(os.fsencode(session)):08x}")


def _has_trusted_store(folder: str) -> bool:
    with suppress(GitmemError):
        location = locate_store(None, False, folder)
        return not location.is_fallback and location.is_trusted
    return False
