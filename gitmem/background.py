"""Runs a gitmem command in the background, so that a hook or a tool need not wait for it."""

import os
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

# How to free a process from its parent's console and process group, best first.
_WAYS_TO_DETACH: list[dict[str, Any]]
if sys.platform == "win32":
    # With no console at all, each git that it runs would open a window.
    _FLAGS = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    # A host may end its job's processes with the hook. Not every job lets one leave.
    _WAYS_TO_DETACH = [
        {"creationflags": _FLAGS | subprocess.CREATE_BREAKAWAY_FROM_JOB},
        {"creationflags": _FLAGS},
    ]
else:
    _WAYS_TO_DETACH = [{"start_new_session": True}]


def run_detached(
    arguments: Sequence[str], folder: str, variables: Mapping[str, str] | None = None
) -> bool:
    """Start `gitmem ARGUMENTS` in a folder, with these variables added. False if it cannot start.

    The command outlives this process. It has no terminal to prompt on, and none of our pipes,
    whose end a host would wait for. Its output is dropped, so it must record its own failures.
    """
    command = [sys.executable, "-P", "-m", "gitmem", *arguments]
    for way in _WAYS_TO_DETACH:
        with suppress(OSError):
            process = subprocess.Popen(
                command,
                cwd=folder,
                env={**os.environ, **(variables or {})},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                **way,
            )
            threading.Thread(target=process.wait, daemon=True).start()  # Leaves no zombie.
            return True
    return False
