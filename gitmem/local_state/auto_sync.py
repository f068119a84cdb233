"""Starts a sync in the background if this clone has `auto_sync` on, and keeps its failure."""

import json
import os
from contextlib import suppress
from typing import NamedTuple

from gitmem.errors import GitmemError
from gitmem.files import read_bytes, remove_file, replace_file
from gitmem.settings.config import load_local_settings
from gitmem.settings.locations import StoreLocation
from gitmem.vcs.layout import Layout
from gitmem.vcs.locks import is_held

SETTING = "auto_sync"
# The sync is no part of the agent's session. An editor's askpass would open a dialog.
_VARIABLES = {"GITMEM_SESSION": "", "GITMEM_ACTOR": "", "GIT_ASKPASS": "false"}


class Failure(NamedTuple):
    code: str
    message: str


def is_on(layout: Layout) -> bool:
    return load_local_settings(layout).get(SETTING) is True


def start_if_on(location: StoreLocation) -> None:
    layout = location.layout
    # A sync that still waits for its turn will take this change along.
    if layout.prefix or not (is_on(layout) and location.is_trusted) or is_held(queue_lock(layout)):
        return
    from gitmem.background import run_detached

    if not run_detached(["--store", layout.root, "sync", "--auto"], layout.root, _VARIABLES):
        note_failure(layout, GitmemError("its process could not be started", code="io"))


def queue_lock(layout: Layout) -> str:
    return os.path.join(layout.local, "sync-queue.lock")


def note_failure(layout: Layout, error: GitmemError) -> None:
    """Keep the failure. One of the same kind as the last, as when offline, is not told again."""
    earlier = failure(layout)
    with suppress(OSError):
        replace_file(_file(layout), json.dumps([error.code, error.message]).encode(), flush=False)
        if earlier is None or earlier.code != error.code:
            open(_untold_mark(layout), "wb").close()


def clear_failure(layout: Layout) -> None:
    for path in (_untold_mark(layout), _file(layout)):
        remove_file(path)


def failure(layout: Layout) -> Failure | None:
    with suppress(OSError, ValueError, TypeError):
        return Failure._make(map(str, json.loads(read_bytes(_file(layout)) or b"")))
    return None


def take_untold_failure(layout: Layout) -> Failure | None:
    """The failure, for just one of those who ask, even if hooks race."""
    with suppress(OSError):
        os.unlink(_untold_mark(layout))
        return failure(layout)
    return None


def _file(layout: Layout) -> str:
    return os.path.join(layout.local, "auto-sync", "failure.json")


def _untold_mark(layout: Layout) -> str:
    return os.path.join(layout.local, "auto-sync", "untold")
