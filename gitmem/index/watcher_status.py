"""Asks a watcher in another process whether any file has changed since its last refresh.

If none has, the read skips its scan; it uses the same caches either way. The answer is that
refresh's generation, not a plain "no", as a catalogue that loses its write-ahead log goes back to
an earlier one. A watcher that is dead, stuck, or of another version or user is ignored.
"""

import os

from gitmem.files import read_small
from gitmem.index.database import VERSION

_TIMEOUT_SECONDS = 0.1
_LONGEST_ANSWER = 32


def address_file(cache_folder: str) -> str:
    """The file that names the socket, which is elsewhere because socket paths must be short."""
    return cache_folder + ".resident"


def question(cache_folder: str) -> bytes:
    return os.fsencode(f"2 {VERSION} {cache_folder}")


def unchanged_since(cache_folder: str) -> int | None:
    """A generation of the catalogue since which no file has changed, if a watcher knows one."""
    try:
        address = read_small(address_file(cache_folder))
        if not address or os.stat(address).st_uid != os.getuid():
            return None
        import socket  # Slow to load, so only when a watcher may answer.

        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(_TIMEOUT_SECONDS)
            connection.connect(address)
            connection.sendall(question(cache_folder))
            return int(connection.recv(_LONGEST_ANSWER))
    except (OSError, ValueError):
        return None
