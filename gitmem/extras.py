"""Optional dependencies: a missing one is an error that says how to install it, and where not."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from gitmem.errors import GitmemError

_LIMITS = {
    "cypher": "On macOS it needs version 15 or later. `gitmem graph` works without it.",
    "embed": "It has no build for Alpine, and on Intel Macs and macOS 13 it needs Python 3.13 or "
    "older. Search by words works without it.",
}


@contextmanager
def needing(extra: str) -> Iterator[None]:
    """Wrap imports in this, so that a missing module says how to install the extra."""
    try:
        yield
    except ModuleNotFoundError as error:
        message = f"this needs the `{extra}` extra, as {error.name} is not installed"
        is_pipx = os.path.exists(os.path.join(sys.prefix, "pipx_metadata.json"))
        pip = "pipx runpip gitmem-store" if is_pipx else "pip"
        hint = f'In a clone of gitmem, run: {pip} install ".[{extra}]"'
        if extra in _LIMITS:
            hint = f"{_LIMITS[extra]} {hint}"
        raise GitmemError(message, hint, code="missing-extra") from None
