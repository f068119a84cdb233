"""Takes one change out of a text that has changed again since.

Git's merge also calls edits to neighbouring lines a conflict. In a short header nearly all
lines are neighbours, so only edits that overlap count here.
"""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

_GENERATED = re.compile(rb"^generated: .*$", re.MULTILINE)
_ITEM = re.compile(rb"[ \t]|- ")


class _Hunk(NamedTuple):
    start: int
    end: int
    lines: list[bytes]


def revert(before: bytes, after: bytes, current: bytes) -> bytes | None:
    """`current` without the change from `before` to `after`, or None if they collide."""
    if current in (after, before):
        return before
    stamp, later_stamp = _GENERATED.search(after), _GENERATED.search(current)
    if stamp and later_stamp and stamp[0] != later_stamp[0]:
        # Every edit of the body renews this line; the latest writer's stays.
        before = _GENERATED.sub(lambda _: stamp[0], before, count=1)
    lines = after.splitlines(keepends=True)
    undoing, later = _hunks(lines, before), _hunks(lines, current)
    undoing = [hunk for hunk in undoing if hunk not in later]
    if any(_overlap(one, other) for one in undoing for other in later):
        return None
    undoing = [_keeping_key(hunk, later, lines) for hunk in undoing]
    for hunk in sorted([*undoing, *later], reverse=True):
        lines[hunk.start : hunk.end] = hunk.lines
    # What was the last line may have had no line end, and may no longer be last.
    newline = b"\r\n" if b"\r\n" in current else b"\n"
    ended = (line if line.endswith((b"\n", b"\r")) else line + newline for line in lines[:-1])
    return b"".join([*ended, *lines[-1:]])


def _hunks(base: list[bytes], changed: bytes) -> list[_Hunk]:
    lines = changed.splitlines(keepends=True)
    hunks = []
    for kind, start, end, first, last in SequenceMatcher(None, base, lines).get_opcodes():
        if kind == "replace" and end - start == last - first:
            hunks += [
                _Hunk(start + n, start + n + 1, [lines[first + n]]) for n in range(end - start)
            ]
        elif kind != "equal":
            hunks.append(_Hunk(start, end, lines[first:last]))
    return hunks


def _keeping_key(hunk: _Hunk, later: list[_Hunk], lines: list[bytes]) -> _Hunk:
    """A header key that the change brought stays, if items were since added below its own."""
    added = b"".join(
        line for one in later if one.start == one.end == hunk.end for line in one.lines
    )
    keys = [line for line in lines[hunk.start : hunk.end] if not _ITEM.match(line)]
    in_header = sum(line.strip(b"\xef\xbb\xbf \r\n") == b"---" for line in lines[: hunk.end]) == 1
    if in_header and _ITEM.match(added) and keys and not hunk.lines:
        return hunk._replace(lines=keys[-1:])
    return hunk


def _overlap(one: _Hunk, other: _Hunk) -> bool:
    return one.start < other.end and other.start < one.end
