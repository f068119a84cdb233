"""The name that Claude Code gives a folder under `~/.claude/projects`, and the way back."""

import os
import re
import string
from contextlib import suppress

from gitmem.files import names_in

_LONGEST = 200
_BASE_36 = string.digits + string.ascii_lowercase


def slug_of(folder: str) -> str:
    """The path with `-` for all but ASCII letters and digits. A long one ends in a hash."""
    plain = _with_dashes(folder)
    return plain if len(plain) <= _LONGEST else f"{plain[:_LONGEST]}-{_hash(folder)}"


def may_be_within(slug: str, folder: str) -> bool:
    """Whether a slug could be that of this folder or of one below it."""
    return (slug + "-").startswith((_with_dashes(folder) + "-")[:_LONGEST])


def folder_named(slug: str) -> str | None:
    """Search the disk for a slug's folder, as a `-` in it may stand for any punctuation."""
    drive = re.match("([A-Za-z])--", slug)
    waiting = [f"{drive[1]}:\\" if drive else "/"]
    while waiting:
        folder = waiting.pop()
        with suppress(OSError):
            for path in (os.path.join(folder, name) for name in names_in(folder)):
                if slug_of(path) == slug and os.path.isdir(path):
                    return path
                if _may_lead_to(path, slug):
                    waiting.append(path)
    return None


def _may_lead_to(path: str, slug: str) -> bool:
    start = _with_dashes(path) + "-"
    if len(start) <= _LONGEST:
        return slug.startswith(start)
    # Past the cut any folder may be the one, so links are left out: they could lead in a circle.
    return len(slug) > _LONGEST and slug.startswith(start[:_LONGEST]) and not os.path.islink(path)


def _with_dashes(path: str) -> str:
    return re.sub("[^A-Za-z0-9]", "-", "".join(map(chr, _code_units(path))))


def _hash(path: str) -> str:
    """Java's string hash, as a signed 32-bit number, without its sign and in base 36."""
    number = 0
    for unit in _code_units(path):
        number = (number * 31 + unit) % 2**32
    number, digits = min(number, 2**32 - number), ""
    while number:
        number, digit = divmod(number, 36)
        digits = _BASE_36[digit] + digits
    return digits or "0"


def _code_units(text: str) -> memoryview:
    """The text as JavaScript holds it, where an emoji counts as two characters."""
    return memoryview(text.encode("utf-16", "surrogatepass")).cast("H")[1:]
