"""Records that this clone's user vouches for a store, and lists it among this machine's."""

import os
from dataclasses import dataclass

from gitmem.config import load_local_settings
from gitmem.home import known_stores_folder
from gitmem.vcs.driver import register_driver
from gitmem.vcs.files import blob_id, read_bytes, remove_file, replace_file
from gitmem.vcs.layout import Layout
from gitmem.vcs.locks import exclusive
from gitmem.vcs.program import Git
from gitmem.writes.settings import set_local


@dataclass(frozen=True)
class Trust:
    store: str
    trusted: bool
    changed: bool


def set_trusted(layout: Layout, trusted: bool) -> bool:
    """Whether that changed anything."""
    return set_local_setting(layout, "trusted", trusted or None)


def set_local_setting(layout: Layout, key: str, value: object | None) -> bool:
    """Whether that changed anything."""
    with exclusive(layout.write_lock):
        changed = set_local(layout, key, value)
        if key == "trusted":
            trusted = load_local_settings(layout).get(key) is True
            _list_among_known(layout, trusted)
            if trusted:
                register_driver(layout, Git(layout.root))
    return changed


def _list_among_known(layout: Layout, listed: bool) -> None:
    root, folder = os.fsencode(layout.root), known_stores_folder()
    entry = os.path.join(folder, blob_id(root))
    if not listed:
        remove_file(entry)
    elif read_bytes(entry) != root:
        with exclusive(folder + ".lock"):  # Other stores' writers use this folder too.
            replace_file(entry, root)
