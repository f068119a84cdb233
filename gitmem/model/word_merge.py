"""Merges two changes to one line, if they touch different words."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from gitmem.model.diffing import differences

# A word has the space before it, and its inner punctuation: `1.2.3` is changed whole or not at all.
# Scripts without spaces are cut into clauses.
_WORD = re.compile(r"\s*+(?:(?:[.,;:!?]*+[^\s.,;:!?。，、；！？]++)++|[.,;:!?]++|\S)|\s++")
_SENTENCE_ENDS = tuple(".!?。！？")
_NEARBY_LINES = 8
_LEAST_SHARED = 0.3


class _Edit(NamedTuple):
    start: int
    end: int
    text: str


def merge_words(base: str, ours: str, theirs: str) -> str | None:
    """The line with both changes, or None if they collide. A side may have made it several."""
    if not (base.strip() and ours.strip() and theirs.strip()):
        return None
    words = _words(base)
    edits = list(dict.fromkeys([*_edits(words, theirs), *_edits(words, ours)]))
    edits.sort(key=lambda edit: edit[:2])
    if any(_collide(one, following, words) for one, following in pairwise(edits)):
        return None
    merged, done = [], 0
    for edit in edits:
        merged += [*words[done : edit.start], edit.text]
        done = edit.end
    return "".join([*merged, *words[done:]]).removeprefix("\n")


def edited_lines(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, int]]:
    """In order, the pairs of an old and a new line that are more alike than any nearby pair."""
    last = -1
    for place, line in enumerate(old if len(old) > 1 else ()):
        match = _most_alike(line, new, last + 1)
        if match is not None and match > last and _most_alike(new[match], old, place) == place:
            yield place, (last := match)


def _most_alike(line: str, lines: Sequence[str], near: int) -> int | None:
    places = range(max(near - _NEARBY_LINES, 0), min(near + _NEARBY_LINES, len(lines)))
    shares = {place: _shared_words(line, lines[place]) for place in places}
    most = max(shares.values(), default=0)
    best = [place for place, share in shares.items() if share == most]
    return best[0] if len(best) == 1 and most >= _LEAST_SHARED else None


def _shared_words(one: str, other: str) -> float:
    """The share of two lines' words that both have, from 0 to 1."""
    first, second = set(one.split()), set(other.split())
    return len(first & second) / (len(first | second) or 1)


def _words(text: str) -> list[str]:
    return _WORD.findall(f"\n{text}")


def _edits(base: list[str], changed: str) -> list[_Edit]:
    words = _words(changed)
    found = differences(base, words)
    if 2 * sum(one.end - one.start for one in found) > len(base):
        # In a line that was rewritten, a word that stayed is chance.
        found = [found[0]._replace(end=found[-1].end, new_end=found[-1].new_end)]
    return [_Edit(one.start, one.end, "".join(words[one.new_start : one.new_end])) for one in found]


def _collide(one: _Edit, following: _Edit, words: list[str]) -> bool:
    if following.start < one.end:
        return True
    if following.start > one.end:
        return False
    if one.start < one.end and following.start < following.end:
        return False
    if one.start == following.end:  # Of two additions at one place, only sentences can both stay.
        return not words[one.start - 1].endswith(_SENTENCE_ENDS) or _repeats(one, following)
    if one[:2] == (0, len(words)) and not words[-1].endswith(_SENTENCE_ENDS):
        return not following.text.startswith(("\n", *_SENTENCE_ENDS))  # Its sentence is gone.
    # An addition beside a change: it may qualify words that are gone, or be in the change too.
    return not (one.text and following.text) or _repeats(one, following)


def _repeats(one: _Edit, other: _Edit) -> bool:
    shorter, longer = sorted((one.text.strip(), other.text.strip()), key=len)
    return any(map(str.isalnum, shorter)) and f" {shorter} " in f" {longer} "
