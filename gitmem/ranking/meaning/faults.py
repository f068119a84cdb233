"""Says once that search has fallen back to words, and again only after it had worked."""

import os
from contextlib import suppress

from gitmem.errors import GitmemError
from gitmem.index.cache import View
from gitmem.vcs.layout import read_small


def once(view: View, error: GitmemError) -> tuple[str, ...]:
    if read_small(_file(view)) == error.code:
        return ()
    with suppress(OSError), open(_file(view), "w") as file:
        file.write(error.code)
    return (f"Searching by words alone: {error.message}. {error.hint}",)


def clear(view: View) -> None:
    with suppress(OSError):
        os.unlink(_file(view))


def _file(view: View) -> str:
    return view.cache.folder + ".fallback"
