"""Keeps a store's caches fresh while a server runs."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from gitmem.index.cache import Cache
from gitmem.index.database import read_state


@contextmanager
def resident(cache: Cache, on_change: Callable[[], None] | None) -> Iterator[None]:
    stop = threading.Event()

    def generation() -> object:
        return cache.read(lambda view: read_state(view.database).get("generation"))

    def follow() -> None:
        seen = generation()
        while on_change and not stop.wait(0.5):
            if seen != (seen := generation()):
                on_change()

    thread = threading.Thread(target=follow, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
