"""Puts a name into markdown that gitmem writes for others, as text."""

import re

from gitmem.model.printable import printable

_SYNTAX = re.compile(r"[\\`*\[\]<|]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)")


def escaped(text: str) -> str:
    """One line, which reads as it was typed."""
    return _SYNTAX.sub(r"\\\g<0>", printable(text))
