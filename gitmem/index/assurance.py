"""Asks a resident process whether any file has changed since the catalogue was last refreshed.

A yes spares a read its scan, and nothing else: the answers come from the same caches either way.
A resident that is dead, stuck, of another version or of another user is simply not a yes.
"""

import os

from gitmem.index.database import VERSION
from gitmem.vcs.layout import read_small

UNCHANGED = b"unchanged"

_PATIENCE_SECONDS = 0.1


def address_file(cache_folder: str) -> str:
    """Holds the path of the socket, as a socket's own path must be short."""
    return cache_folder + ".resident"


def question(cache_folder: str) -> bytes:
    return os.fsencode(f"1 {VERSION} {cache_folder}")


def resident_assures(cache_folder: str) -> bool:
    try:
        address = read_small(address_file(cache_folder))
        if not address or os.stat(address).st_uid != os.getuid():
            return False
        import _socket  # `socket` would cost a search a tenth of its time.

        connection = _socket.socket(_socket.AF_UNIX)
        try:
            connection.settimeout(_PATIENCE_SECONDS)
            connection.connect(address)
            connection.sendall(question(cache_folder))
            return connection.recv(len(UNCHANGED)) == UNCHANGED
        finally:
            connection.close()
    except (OSError, ValueError):
        return False
