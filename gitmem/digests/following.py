"""What the hooks of this clone go on learning from. Every hook at a session's edge reads this."""

import json
import os
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import NamedTuple

from gitmem.files import read_bytes, replace_file
from gitmem.settings.locations import personal_folder
from gitmem.settings.projects import code_repository, working_folder
from gitmem.vcs.layout import Layout
from gitmem.vcs.locks import exclusive


class Following(NamedTuple):
    since: float | None = None
    """When `learn` first ran. Hooks read the transcripts that changed after it."""
    hosts: Mapping[str, float] = {}
    """Each host whose model reads its own sessions as they end, and since when."""
    imports: Mapping[str, str | None] = {}
    """Each imported folder of auto memory, and the scope that was asked for."""
    problem: str = ""
    """Why the last run in the background failed, if it did."""


def learned_folder(layout: Layout) -> str:
    """Where the digests are. The personal store serves many projects, and keeps them apart."""
    if layout.root != personal_folder():
        return os.path.join(layout.local, "learned")
    repository = code_repository(working_folder())
    project = os.fsencode(repository.common_dir if repository else working_folder())
    return os.path.join(layout.local, f"learned-{zlib.crc32(project):08x}")


def following(layout: Layout) -> Following:
    """A file that cannot be read allows nothing."""
    with suppress(OSError, ValueError, TypeError, KeyError):
        values = json.loads(read_bytes(_path(layout)) or b"{}")
        return Following(**{key: values[key] for key in Following._fields if key in values})
    return Following()


def change_following(layout: Layout, change: Callable[[Following], Following]) -> bool:
    """Apply a change, and say whether it made a difference."""
    if change(before := following(layout)) == before:
        return False
    os.makedirs(learned_folder(layout), mode=0o700, exist_ok=True)
    with exclusive(_path(layout) + ".lock"):
        replace_file(_path(layout), json.dumps(change(following(layout))._asdict()).encode())
    return True


def _path(layout: Layout) -> str:
    return os.path.join(learned_folder(layout), "following.json")
