"""Small JSON notes that outlive one process, and are dropped with the host sessions' files."""

import json
import os
import threading
from contextlib import suppress
from typing import Any

from gitmem.files import remove_file, rename_over
from gitmem.local_state.host_sessions import file_for
from gitmem.vcs.layout import Layout


def read_note(layout: Layout, name: str) -> dict[str, Any]:
    """What was last written under this name. A note that is missing or damaged is empty."""
    with suppress(OSError, ValueError), open(file_for(layout, name), "rb") as file:
        if isinstance(note := json.load(file), dict):
            return note
    return {}


def write_note(layout: Layout, name: str, note: dict[str, Any]) -> None:
    path = file_for(layout, name)
    temporary = f"{path}.{os.getpid()}.{threading.get_ident()}"
    with suppress(OSError):
        os.makedirs(os.path.dirname(path), exist_ok=True)
        try:
            with open(temporary, "w", encoding="ascii") as file:
                file.write(json.dumps(note))
            rename_over(temporary, path)
        finally:
            remove_file(temporary)
