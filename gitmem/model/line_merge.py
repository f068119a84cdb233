"""Merges two versions of a text by line, and never writes a marker.

A line stays unless a side removed it, and every line that a side added is kept. Git also calls
changes to neighbouring lines a conflict, or two additions at one place; here only an overlap is,
and within a line only an overlap of words.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import Literal, NamedTuple, TypeAlias

from gitmem.model.diffing import is_label, line_differences
from gitmem.model.word_merge import edited_lines, merge_words

SideName: TypeAlias = Literal["ours", "theirs"]

_FENCE = re.compile(r"\s*(```|~~~)")
_ITEM = re.compile(r"\s*([-*+] |\d+[.)] |\|)")


class MergedLines(NamedTuple):
    lines: list[str]
    conflicts: list[int]
    """Positions in `lines` where both sides' versions, or an edit of deleted lines, were kept."""


class _Hunk(NamedTuple):
    start: int
    end: int
    is_ours: bool
    lines: Sequence[str]


def merge_lines(
    base: Sequence[str],
    ours: Sequence[str],
    theirs: Sequence[str],
    *,
    by_word: bool = True,
    keep: SideName | None = None,
) -> MergedLines:
    """Merge what each side did to `base`. Where both wrote at one place, theirs comes first.

    Without `by_word`, two changes to one line always conflict. With `keep`, each conflict is
    settled for that side.
    """
    merged = MergedLines([], [])
    done = 0
    our_hunks, our_lines = _compare(base, ours, is_ours=True)
    their_hunks, their_lines = _compare(base, theirs, is_ours=False)
    base = list((dict(enumerate(base)) | our_lines | their_lines).values())
    for group in _groups(base, [*their_hunks, *our_hunks], by_word):
        start, end = group[0].start, max(hunk.end for hunk in group)
        merged.lines.extend(base[done:start])
        done = end
        first, second = (_text_of(base, group, is_ours, start, end) for is_ours in (False, True))
        if len({hunk.is_ours for hunk in group}) == 1:
            lines = [line for hunk in group for line in hunk.lines]
        elif not (lines := _line_for_line(group) or _covering(first, second)):
            around = "".join([*base[max(start - 1, 0) : start], *base[end : end + 1]])
            lines = _one_after_another(first, second, is_paragraph=not around.strip())
            if start < end and (first or second):
                merged.conflicts.append(len(merged.lines))
                lines = _version_of(keep, base, group, start, end) if keep else lines
        merged.lines.extend(lines)
    merged.lines.extend(base[done:])
    return merged


def _compare(
    base: Sequence[str], changed: Sequence[str], is_ours: bool
) -> tuple[list[_Hunk], dict[int, str]]:
    """One side's hunks, and by position its lines that differ only in trailing space.

    Editors add and strip such space, so those lines are no hunks and cannot conflict.
    """
    found = line_differences(*([line.rstrip() for line in one] for one in (base, changed)))
    hunks = [_Hunk(start, end, is_ours, changed[first:last]) for start, end, first, last in found]
    respaced = {}
    for previous, following in pairwise([(0, 0, 0, 0), *found, (len(base), 0, len(changed), 0)]):
        lines = enumerate(changed[previous[3] : following[2]], previous[1])
        respaced.update({place: line for place, line in lines if line != base[place]})
    return hunks, respaced


def _groups(base: Sequence[str], hunks: list[_Hunk], by_word: bool) -> Iterator[list[_Hunk]]:
    """The hunks in groups that overlap. A group that merges word by word becomes single hunks."""
    for group in _overlapping(sorted(hunks)):
        if len(group) == 1 or not by_word or _line_for_line(group):
            yield group
            continue
        split = (part for hunk in group for part in _parts(base, hunk))
        parts = _overlapping(sorted(split, key=lambda part: part[:3]))
        merged = [_word_for_word(base, part) for part in parts]
        # A conflict over several lines stays whole, so that each side's text stays together.
        is_narrow = all(hunk.end - hunk.start <= 1 for one in merged for hunk in one if one[1:])
        yield from merged if is_narrow else [group]


def _parts(base: Sequence[str], hunk: _Hunk) -> Iterator[_Hunk]:
    """Split a hunk by line as far as its first label. What follows that is another block's."""
    sides = base[hunk.start : hunk.end], hunk.lines
    old, new = (len(list(takewhile(lambda line: not is_label(line), one))) for one in sides)
    if max(map(len, sides)) == 1:
        old, new = map(len, sides)
    yield from _by_line(base, hunk._replace(end=hunk.start + old, lines=hunk.lines[:new]))
    if hunk.start + old < hunk.end or new < len(hunk.lines):
        yield hunk._replace(start=hunk.start + old, lines=hunk.lines[new:])


def _by_line(base: Sequence[str], hunk: _Hunk) -> Iterator[_Hunk]:
    """Split a hunk into an edit of each line whose new version is plain, and what lies between."""
    start, first = hunk.start, 0
    for old, new in edited_lines(base[hunk.start : hunk.end], hunk.lines):
        place = hunk.start + old
        if start < place or first < new:
            yield _Hunk(start, place, hunk.is_ours, hunk.lines[first:new])
        yield _Hunk(place, place + 1, hunk.is_ours, [hunk.lines[new]])
        start, first = place + 1, new + 1
    if start < hunk.end or first < len(hunk.lines):
        yield _Hunk(start, hunk.end, hunk.is_ours, hunk.lines[first:])


def _word_for_word(base: Sequence[str], group: list[_Hunk]) -> list[_Hunk]:
    """One hunk for two that change different words of one line. Any other group is unchanged."""
    if len(group) == 2 and all(hunk[:2] == (group[0].start, group[0].start + 1) for hunk in group):
        theirs, ours = ("\n".join(hunk.lines) for hunk in group)
        if (text := merge_words(base[group[0].start], ours, theirs)) is not None:
            return [group[0]._replace(lines=text.split("\n"))]
    return group


def _version_of(
    side: SideName, base: Sequence[str], group: list[_Hunk], start: int, end: int
) -> list[str]:
    lines: list[str] = []
    for hunk in group:
        if hunk.is_ours == (side == "ours"):
            lines += [*base[start : hunk.start], *hunk.lines]
            start = hunk.end
    return [*lines, *base[start:end]]


def _overlapping(hunks: list[_Hunk]) -> list[list[_Hunk]]:
    """Group the hunks that share a line of the base, or add at the same place."""
    groups: list[list[_Hunk]] = []
    furthest_end = 0
    for hunk in hunks:
        if groups and (hunk.start < furthest_end or hunk[:2] == groups[-1][-1][:2]):
            groups[-1].append(hunk)
        else:
            groups.append([hunk])
        furthest_end = max(furthest_end, hunk.end)
    return groups


def _line_for_line(group: list[_Hunk]) -> list[str]:
    """Merge hunks that replace lines one for one. Empty if any does not, or if two disagree."""
    edited: dict[int, str] = {}
    for hunk in group:
        if len(hunk.lines) != hunk.end - hunk.start or not hunk.lines:
            return []
        for place, line in enumerate(hunk.lines, hunk.start):
            if edited.setdefault(place, line) != line:
                return []
    return [edited[place] for place in sorted(edited)]


def _text_of(
    base: Sequence[str], group: list[_Hunk], is_ours: bool, start: int, end: int
) -> list[str]:
    """The lines that one side wrote between `start` and `end`, with the blank lines around them."""
    own = [hunk for hunk in group if hunk.is_ours == is_ours]
    if len(group) > 1 and not "".join(line for hunk in own for line in hunk.lines).strip():
        return []
    lines: list[str] = []
    for hunk in own:
        lines += [*_spacing(base[start : hunk.start]), *hunk.lines]
        start = hunk.end
    return [*lines, *_spacing(base[start:end])] if own else []


def _spacing(lines: Sequence[str]) -> list[str]:
    return [] if all(map(str.strip, lines)) else [""]


def _covering(first: list[str], second: list[str]) -> list[str]:
    """The longer text if it has every non-blank line of the shorter, in order. Otherwise empty."""
    shorter, longer = sorted((first, second), key=len)
    rest = iter(longer)
    return longer if shorter and all(line in rest for line in shorter if line.strip()) else []


def _one_after_another(first: list[str], second: list[str], is_paragraph: bool) -> list[str]:
    """`first` followed by `second`, without repeating the lines that both begin with."""
    if not (first and second):
        return first or second
    pairs = takewhile(
        lambda pair: pair[0] == pair[1] and not _FENCE.match(pair[0]),
        zip(first, second, strict=False),
    )
    repeated = max((n for n, (line, _) in enumerate(pairs, start=1) if line.strip()), default=0)
    rest = second[repeated:]
    if not first[-1].strip() and not rest[0].strip():
        return first + rest[1:]
    if is_paragraph and first[-1].strip() and rest[0].strip() and not _ITEM.match(rest[0]):
        return [*first, "", *rest]
    return first + rest
