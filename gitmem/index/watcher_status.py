"""Asks a resident process whether any file has changed since it last refreshed the catalogue.

If none has, it names the generation that it left, as a catalogue can go back to an earlier one by
losing its log. That spares a read its scan, and nothing else: the answers come from the same
caches either way. A resident that is dead, stuck, of another version or user assures nothing.
"""

import os

from gitmem.index.database import VERSION
from gitmem.vcs.layout import read_small

_PATIENCE_SECONDS = 0.1
_LONGEST_ANSWER = 32


def address_file(cache_folder: str) -> str:
    """Holds the path of the socket, as a socket's own path must be short."""
    return cache_folder + ".resident"


def question(cache_folder: str) -> bytes:
    return os.fsencode(f"2 {VERSION} {cache_folder}")


def resident_assures(cache_folder: str) -> int | None:
    """A generation of the catalogue since which no file has changed."""
    try:
        address = read_small(address_file(cache_folder))
        if not address or os.stat(address).st_uid != os.getuid():
            return None
        import _socket  # `socket` would cost a search a tenth of its time.

        connection = _socket.socket(_socket.AF_UNIX)
        try:
            connection.settimeout(_PATIENCE_SECONDS)
            connection.connect(address)
            connection.sendall(question(cache_folder))
            return int(connection.recv(_LONGEST_ANSWER))
        finally:
            connection.close()
    except (OSError, ValueError):
        return None
