"""The addresses of the web servers that are running on a store.

An address holds a token, so it is kept in the user's data folder and only they can read it. It
counts only while its server holds the lock beside it, so a killed server is never reported.
"""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from gitmem.files import names_in, read_small, remove_file
from gitmem.settings.locations import data_folder
from gitmem.vcs.blobs import blob_id
from gitmem.vcs.layout import Layout
from gitmem.vcs.locks import exclusive, is_held

_LOCK = ".lock"


def running_servers(layout: Layout) -> tuple[str, ...]:
    addresses = (read_small(path) for path in _address_files(layout) if is_held(path + _LOCK))
    return tuple(address for address in addresses if address.startswith("http://"))


@contextmanager
def announcing(layout: Layout, port: int, address: str) -> Iterator[None]:
    """Have `status` report this address meanwhile, if the data folder can be written."""
    path = os.path.join(_folder(layout), str(port))
    with ExitStack() as held:
        with suppress(OSError):
            for other in _address_files(layout):
                if not is_held(other + _LOCK):
                    _forget(other)
            held.callback(_forget, path)
            held.enter_context(exclusive(path + _LOCK))
            with open(path, "x", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                file.write(address)
        yield


def _folder(layout: Layout) -> str:
    return os.path.join(data_folder(), "servers", blob_id(os.fsencode(layout.root)))


def _address_files(layout: Layout) -> list[str]:
    folder = _folder(layout)
    names = names_in(folder) if os.path.isdir(folder) else []
    return [os.path.join(folder, name) for name in names if name.isdigit()]


def _forget(file: str) -> None:
    with suppress(OSError):
        remove_file(file)
        remove_file(file + _LOCK)
        os.rmdir(os.path.dirname(file))
