"""Records that this clone's user vouches for a store, and lists it among this machine's."""

import os

from gitmem.home import known_stores_folder
from gitmem.vcs.files import blob_id, remove_file, replace_file
from gitmem.vcs.layout import Layout
from gitmem.vcs.locks import exclusive
from gitmem.writes.settings import set_local


def set_trusted(layout: Layout, trusted: bool) -> bool:
    """Whether that changed anything."""
    root = os.fsencode(layout.root)
    entry = os.path.join(known_stores_folder(), blob_id(root))
    if trusted:
        replace_file(entry, root)
    else:
        remove_file(entry)
    with exclusive(layout.write_lock):
        return set_local(layout, "trusted", trusted or None)
