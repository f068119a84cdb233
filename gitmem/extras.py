"""Optional dependencies: a missing one is an error that says how to install it."""

from collections.abc import Iterator
from contextlib import contextmanager

from gitmem.errors import GitmemError


@contextmanager
def needing(extra: str) -> Iterator[None]:
    """Wrap imports in this, so that a missing module says how to install the extra."""
    try:
        yield
    except ModuleNotFoundError as error:
        message = f"this needs the `{extra}` extra, as {error.name} is not installed"
        hint = f'In a clone of gitmem, run: pip install ".[{extra}]"'
        raise GitmemError(message, hint, code="missing-extra") from None
