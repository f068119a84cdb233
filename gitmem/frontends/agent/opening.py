"""Opens the store as it is seen from the folder that an agent works in."""

import os
from collections.abc import Iterable

from gitmem.errors import InvalidInput
from gitmem.files import folders_upward
from gitmem.store import Store


def open_store(folders: Iterable[object], named: str | None, personal: bool, origin: str) -> Store:
    """Move to the first of these folders that exists, and open the store from there.

    A relative `named` is also looked for in each parent folder, as an agent may be in a subfolder.
    """
    if personal and named is not None:
        raise InvalidInput("--personal and --store name two stores", "Give one.")
    started_in = os.getcwd()
    os.chdir(next((one for one in folders if isinstance(one, str) and os.path.isdir(one)), "."))
    if named is not None:
        tries = (os.path.join(one, named) for one in (*folders_upward(os.getcwd()), started_in))
        named = next(filter(os.path.isdir, tries), named)
    return Store.open(named, personal=personal, origin=origin)
