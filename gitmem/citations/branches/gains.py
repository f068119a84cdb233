"""Whether a branch has gained pinned code in an edited form, as by a squash that was revised.

No commit of the branch then holds the code as it was pinned, and none links the two branches.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher, get_close_matches
from typing import NamedTuple

from gitmem.citations.matching import in_cited_file
from gitmem.citations.pins import Pin, leaf_of
from gitmem.citations.source_file import SourceFile
from gitmem.citations.verdicts import CitationVerdict

_TWO_WORDS = re.compile(r"\w\W+\w")  # A lone bracket or `else` says nothing of where it came from.
_ALIKE = 0.75


class Sides(NamedTuple):
    """The files of some code where two branches parted, and on each since."""

    at_fork: Sequence[SourceFile]
    now: Sequence[SourceFile]
    committed: Sequence[SourceFile]
    """Each version that this branch has committed since."""
    pinned: SourceFile | None
    """The other branch's file with the pinned code, if git has one."""


def has_gained(pin: Pin, path: str, sides: Sides) -> bool:
    """Whether the cited file, the symbol, or half of the code's new lines came after the fork."""
    since = [*sides.now, *sides.committed]
    for has in (lambda file: file.path == path, lambda file: _defines(file, pin)):
        if not any(map(has, sides.at_fork)) and any(map(has, since)):
            return True
    new = _new_lines(pin, sides)
    return any(_is_half(new & _lines_of(file), new) for file in since)


def has_reworked(pin: Pin, verdict: CitationVerdict, sides: Sides) -> bool:
    """Whether this branch has changed, in any way, what the other changed in the code.

    A squash that was revised beyond recognition does that, but so does work of its own.
    """
    now = next((file for file in sides.now if file.path == verdict.path), None)
    if now is None:
        return False
    lines = now.shown(verdict.first, verdict.last)
    if any(_packed(lines) in _packed(file.lines) for file in sides.at_fork):
        return False
    if sides.pinned is None:  # Nothing tells which of its lines the other branch changed.
        return True
    replaced = _telling(_replaced_lines(pin, sides.pinned, sides.at_fork))
    theirs = _new_lines(pin, sides)
    ours = _telling(lines).difference(*map(_lines_of, sides.at_fork))
    echoed = {line for line in theirs if get_close_matches(line, ours, 1, _ALIKE)}
    return _is_half(replaced - _lines_of(now), replaced) or _is_half(echoed, theirs)


def _new_lines(pin: Pin, sides: Sides) -> set[str]:
    """The lines of the pinned code that were not there at the fork."""
    if not (sides.pinned and (place := in_cited_file(pin, sides.pinned))):
        return set()
    lines = _telling(sides.pinned.shown(place.first, place.last))
    return lines.difference(*map(_lines_of, sides.at_fork))


def _replaced_lines(pin: Pin, pinned: SourceFile, at_fork: Sequence[SourceFile]) -> Iterator[str]:
    """The lines that stood at the fork where the pinned code has others, or none."""
    if place := in_cited_file(pin, pinned):
        for file in (one for one in at_fork if one.path == pinned.path):
            steps = SequenceMatcher(None, file.lines, pinned.lines).get_opcodes()
            for kind, start, end, first, last in steps:
                if kind != "equal" and first <= place.last and last >= place.first:
                    yield from file.lines[start:end]


def _is_half(some: set[str], every: set[str]) -> bool:
    return bool(every) and 2 * len(some) >= len(every)


def _defines(file: SourceFile, pin: Pin) -> bool:
    is_named = pin.symbol and leaf_of(pin.symbol).encode() in file.data
    return bool(is_named and file.lexed(pin.language).named(pin.symbol))


def _lines_of(file: SourceFile) -> set[str]:
    return _telling(file.shown(1, len(file.lines)))


def _telling(lines: Iterable[str]) -> set[str]:
    return {line.strip() for line in lines if _TWO_WORDS.search(line)}


def _packed(lines: Iterable[str]) -> str:
    """The lines without their margins, each between two line ends."""
    return "".join(f"\n{line.strip()}\n" for line in lines if line.strip())
