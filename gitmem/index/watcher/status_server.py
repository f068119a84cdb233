"""The socket on which other processes of this user ask whether the files have changed."""

import os
import socket
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress

from gitmem.files import read_small
from gitmem.index.watcher_status import address_file, question
from gitmem.scratch import scratch_folder

_TIMEOUT_SECONDS = 0.1
_LONGEST_QUESTION = 8192


class StatusServer:
    def __init__(self, unchanged_since: Callable[[], int | None]) -> None:
        self._unchanged_since = unchanged_since
        self._lock = threading.Lock()
        self._cache_folder = self._address = ""
        self._folder = ExitStack()
        self._closed = not hasattr(socket, "AF_UNIX")

    def offer(self, cache_folder: str) -> None:
        """Listen and publish the address, unless a live watcher has since published its own."""
        with self._lock:
            file = address_file(cache_folder)
            named = read_small(file)
            if self._closed or (self._address and (named == self._address or _can_connect(named))):
                return
            if not self._address:
                self._listen(cache_folder)
            with open(file, "wb") as pointer:
                pointer.write(os.fsencode(self._address))

    def close(self) -> None:
        with self._lock:
            was_open = self._address and not self._closed
            self._closed = True
            if not was_open:
                return
            with suppress(OSError):
                if read_small(file := address_file(self._cache_folder)) == self._address:
                    os.unlink(file)
            _can_connect(self._address)  # Wakes the thread that waits in `accept`.
            self._folder.close()

    def _listen(self, cache_folder: str) -> None:
        # Only its owner may enter a temporary folder.
        address = os.path.join(self._folder.enter_context(scratch_folder()), "socket")
        try:
            listener = socket.create_server(address, family=socket.AF_UNIX)
        except OSError:
            self._closed = True
            self._folder.close()
            raise
        self._cache_folder, self._address = cache_folder, address
        threading.Thread(target=self._serve, args=[listener], daemon=True).start()

    def _serve(self, listener: socket.socket) -> None:
        with listener:
            while not self._closed:
                with suppress(OSError), listener.accept()[0] as caller:
                    caller.settimeout(_TIMEOUT_SECONDS)
                    asked = caller.recv(_LONGEST_QUESTION)
                    is_for_us = asked == question(self._cache_folder)
                    if is_for_us and (generation := self._unchanged_since()):
                        caller.sendall(b"%d" % generation)


def _can_connect(address: str) -> bool:
    """Whether anyone listens there. A watcher that was killed leaves its socket behind."""
    with suppress(OSError), socket.socket(socket.AF_UNIX) as caller:
        caller.settimeout(_TIMEOUT_SECONDS)
        if os.path.exists(address):
            caller.connect(address)
            return True
    return False
