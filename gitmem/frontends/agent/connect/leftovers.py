"""Remembers what only looks like gitmem's in a settings file, so that a removal can leave it.

Taking gitmem out also takes each object that held nothing else, and a file that is then empty.
If those were there before, a note says how to get from the emptied text to the one that was found.
"""

import hashlib
import json
import os
from contextlib import suppress

from gitmem.files import read_bytes, remove_file, replace_file
from gitmem.model.diffing import differences
from gitmem.model.relinking import Splice, spliced
from gitmem.settings.locations import data_folder


def remember(path: str, emptied: str | None, found: str | None) -> None:
    """None stands for no file. Only the difference is saved, as the rest may hold tokens."""
    with suppress(OSError):
        if found is None or found == emptied:
            remove_file(_note_on(path))
            return
        edits = [(a, b, found[c:d]) for a, b, c, d in differences(emptied or "", found)]
        replace_file(_note_on(path), json.dumps({_digest(emptied or ""): edits}).encode())


def as_found(path: str, emptied: str | None) -> str | None:
    """The text that was found, unless the file has changed in other ways since."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        edits = json.loads(read_bytes(_note_on(path)) or "{}")[_digest(emptied or "")]
        return spliced(emptied or "", (Splice(*edit) for edit in edits))
    return emptied


def _note_on(path: str) -> str:
    return os.path.join(data_folder(), "connected", _digest(path))


def _digest(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:32]
