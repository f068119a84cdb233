"""Opens the store as it is seen from the folder that an agent works in."""

import os
import re
from collections.abc import Iterable

from gitmem.errors import InvalidInput
from gitmem.files import folders_upward
from gitmem.settings.projects import working_in
from gitmem.store import Store
from gitmem.store.agents import open_for_agent


def native_path(path: str, folder: str) -> str:
    """A host's path, from this folder. Cursor on Windows writes `/c:/work`, as in a URL."""
    return os.path.join(folder, re.sub(r"^/(?=[A-Za-z]:[/\\])", "", path))


def agent_folder(folders: Iterable[object], started_in: str) -> str:
    """The first of these folders that exists, or else the one that gitmem was started in."""
    paths = (native_path(one, started_in) for one in folders if isinstance(one, str) and one)
    return os.path.realpath(next(filter(os.path.isdir, paths), started_in))


def open_store(
    folder: str, named: str | None, personal: bool, origin: str, started_in: str
) -> Store:
    """Open the store for work in this folder.

    A relative `named` is also looked for in each parent folder, as an agent may be in a subfolder.
    """
    if personal and named is not None:
        raise InvalidInput("--personal and --store name two stores", "Give one.")
    if named is not None:
        named = os.path.expanduser(named)
        tries = [os.path.join(one, named) for one in (*folders_upward(folder), started_in)]
        named = next(filter(os.path.isdir, tries), tries[0])
    with working_in(folder):
        return open_for_agent(named, personal, origin)
