"""Records that the user trusts a store, and lists it among this machine's known stores."""

import os
from dataclasses import dataclass

from gitmem.files import read_bytes, remove_file, replace_file
from gitmem.settings.config import load_local_settings
from gitmem.settings.locations import known_stores_folder
from gitmem.vcs.blobs import blob_id
from gitmem.vcs.driver_registration import register_driver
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
    """Trust or distrust the store, and say whether that changed anything."""
    return set_local_setting(layout, "trusted", trusted or None)


def set_local_setting(layout: Layout, key: str, value: object | None) -> bool:
    """Change a setting of this clone under the write lock, and say whether it changed."""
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
