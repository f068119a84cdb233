"""Compares two sequences with libgit2's diff, whose time grows about as their length does."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

# A line that names the block below it: a heading, `[table]`, `**Bold**` or `Label:`.
_LABEL = re.compile(r"#{1,6}\s.*|\[.*\]|\*\*.*\*\*|.*:")
_WORD = re.compile(r"\w")


class Difference(NamedTuple):
    """`old[start:end]` became `new[new_start:new_end]`."""

    start: int
    end: int
    new_start: int
    new_end: int


def differences(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Difference]:
    """In order, the stretches in which two sequences differ."""
    from pygit2 import Patch
    from pygit2.enums import DiffOption

    # libgit2 compares lines, so each distinct item becomes a line with its number.
    numbers: dict[Hashable, int] = {}
    before, after = (
        b"".join([b"%d\n" % numbers.setdefault(item, len(numbers)) for item in items])
        for items in (old, new)
    )
    patch = Patch.create_from(before, after, flag=DiffOption.PATIENCE, context_lines=0)
    return [
        Difference(*_span(hunk.old_start, hunk.old_lines), *_span(hunk.new_start, hunk.new_lines))
        for hunk in patch.hunks
    ]


def line_differences(old: Sequence[str], new: Sequence[str]) -> list[Difference]:
    """As `differences`, but a line that is repeated matches only under the same label.

    The shortest diff may match a line of `## Staging` with its twin under `## Production`, and a
    merge would then carry an edit from one block to the other.
    """
    repeated = {line for lines in (old, new) for line, n in Counter(lines).items() if n > 1}
    repeated = set(filter(_WORD.search, repeated))  # A fence or a rule belongs to no block.
    if not repeated:
        return differences(old, new)
    old_labels, new_labels = (
        [line for line in lines if line not in repeated and is_label(line)] for lines in (old, new)
    )
    blocks = {label: label for label in (*old_labels, *new_labels)}
    kept = set(old_labels) & set(new_labels)
    for one in differences(old_labels, new_labels):
        was, now = old_labels[one.start : one.end], new_labels[one.new_start : one.new_end]
        if len(was) == len(now) and kept.isdisjoint([*was, *now]):  # They were reworded.
            blocks.update(zip(now, was, strict=True))

    def with_blocks(lines: Sequence[str]) -> Iterator[Hashable]:
        block = ""
        for line in lines:
            block = blocks.get(line, block)
            yield (block, line) if line in repeated else line

    found = differences(list(with_blocks(old)), list(with_blocks(new)))
    narrowed = (_narrowed(one, old, new) for one in found)
    return [one for one in narrowed if one.start < one.end or one.new_start < one.new_end]


def is_label(line: str) -> bool:
    return bool(_LABEL.fullmatch(line.strip()))


def _narrowed(difference: Difference, old: Sequence[str], new: Sequence[str]) -> Difference:
    """Leave out the lines that differ only in that a label was put above them, or taken away."""
    start, end, new_start, new_end = difference
    while start < end and new_start < new_end and old[start] == new[new_start]:
        start, new_start = start + 1, new_start + 1
    shared = min(end - start, new_end - new_start)
    above = filter(
        None, map(str.strip, [*old[start : end - shared], *new[new_start : new_end - shared]])
    )
    is_same = old[end - shared : end] == new[new_end - shared : new_end]
    if is_same and all(map(is_label, above)):
        end, new_end = end - shared, new_end - shared
    return Difference(start, end, new_start, new_end)


def _span(first: int, count: int) -> tuple[int, int]:
    """A hunk's range as a slice. An empty range is named by the line before it."""
    return (first - 1, first - 1 + count) if count else (first, first)
