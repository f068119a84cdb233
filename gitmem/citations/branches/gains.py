"""Whether a branch has gained pinned code in an edited form, as by a squash that was revised.

No commit of the branch then holds the code as it was pinned, and none links the two branches.
"""

import re
from collections.abc import Iterable, Sequence

from gitmem.citations.matching import in_cited_file
from gitmem.citations.pins import Pin, leaf_of
from gitmem.citations.source_file import SourceFile

_TWO_WORDS = re.compile(r"\w\W+\w")  # A lone bracket or `else` says nothing of where it came from.


def has_gained(
    pin: Pin,
    path: str,
    pinned: SourceFile | None,
    at_fork: Sequence[SourceFile],
    since: Sequence[SourceFile],
) -> bool:
    """Whether the cited file, the symbol, or half of the code's new lines came after the fork.

    `pinned` is a file that holds the pinned code, if git has one.
    """
    for has in (lambda file: file.path == path, lambda file: _defines(file, pin)):
        if not any(map(has, at_fork)) and any(map(has, since)):
            return True
    place = in_cited_file(pin, pinned) if pinned else None
    if pinned is None or place is None:
        return False
    new = _telling(pinned.shown(place.first, place.last)).difference(*map(_lines_of, at_fork))
    return bool(new) and any(2 * len(new & _lines_of(file)) >= len(new) for file in since)


def _defines(file: SourceFile, pin: Pin) -> bool:
    is_named = pin.symbol and leaf_of(pin.symbol).encode() in file.data
    return bool(is_named and file.lexed(pin.language).named(pin.symbol))


def _lines_of(file: SourceFile) -> set[str]:
    return _telling(file.shown(1, len(file.lines)))


def _telling(lines: Iterable[str]) -> set[str]:
    return {line.strip() for line in lines if _TWO_WORDS.search(line)}
