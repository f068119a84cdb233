"""The addresses of the web servers that are running on a store.

An address holds a token, so it is kept in the user's data folder and only they can read it. It
counts only while its server holds the lock beside it, so a killed server is never reported.
"""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from gitmem.home import data_folder
from gitmem.vcs.files import blob_id, remove_file
from gitmem.vcs.layout import Layout, names_in, read_small
from gitmem.vcs.locks import exclusive, is_held

_LOCK = ".lock"


def running_servers(layout: Layout) -> tuple[str, ...]:
    addresses = (read_small(path) for path in _records(layout) if is_held(path + _LOCK))
    return tuple(address for address in addresses if address.startswith("http://"))


@contextmanager
def announcing(layout: Layout, port: int, address: str) -> Iterator[None]:
    """Have `status` repeat this address meanwhile, if the data folder can be written."""
    path = os.path.join(_folder(layout), str(port))
    with ExitStack() as held:
        with suppress(OSError):
            for record in _records(layout):
                if not is_held(record + _LOCK):
                    _forget(record)
            held.callback(_forget, path)
            held.enter_context(exclusive(path + _LOCK))
            with open(path, "x", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                file.write(address)
        yield


def _folder(layout: Layout) -> str:
    return os.path.join(data_folder(), "servers", blob_id(os.fsencode(layout.root)))


def _records(layout: Layout) -> list[str]:
    folder = _folder(layout)
    names = names_in(folder) if os.path.isdir(folder) else []
    return [os.path.join(folder, name) for name in names if name.isdigit()]


def _forget(record: str) -> None:
    with suppress(OSError):
        remove_file(record)
        remove_file(record + _LOCK)
        os.rmdir(os.path.dirname(record))
