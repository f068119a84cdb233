"""Takes one change out of a text that has changed again since.

Git's merge also calls edits to neighbouring lines a conflict. In a short header nearly all
lines are neighbours, so only edits that overlap count here.
"""

import re
from itertools import pairwise
from typing import NamedTuple

from gitmem.model.diffing import line_differences

_GENERATED = re.compile(rb"^generated: .*$", re.MULTILINE)
_ITEM = re.compile(rb"[ \t]|- ")


class _Edit(NamedTuple):
    start: int
    end: int
    lines: list[bytes]


def revert(before: bytes, after: bytes, current: bytes) -> bytes | None:
    """`current` without the change from `before` to `after`, or None if they collide."""
    if current in (after, before):
        return before
    stamp, later_stamp = _GENERATED.search(after), _GENERATED.search(current)
    if stamp and later_stamp and stamp[0] != later_stamp[0]:
        # Every edit of the body rewrites the `generated` line, so keep the latest one.
        before = _GENERATED.sub(lambda _: stamp[0], before, count=1)
    lines = after.splitlines(keepends=True)
    undoing, later = _edits(lines, before), _edits(lines, current)
    done = {edit[:2]: edit.lines for edit in later}
    undoing = [edit for edit in undoing if done.get(edit[:2]) != edit.lines]
    if any(one.end > following.start for one, following in pairwise(sorted([*undoing, *later]))):
        return None
    undoing = [_keeping_key(edit, done.get((edit.end, edit.end), []), lines) for edit in undoing]
    for edit in sorted([*undoing, *later], reverse=True):
        lines[edit.start : edit.end] = edit.lines
    # What was the last line may have had no line end, and may no longer be last.
    newline = b"\r\n" if b"\r\n" in current else b"\n"
    ended = (line if line.endswith((b"\n", b"\r")) else line + newline for line in lines[:-1])
    return b"".join([*ended, *lines[-1:]])


def _edits(base: list[bytes], changed: bytes) -> list[_Edit]:
    lines = changed.splitlines(keepends=True)
    edits = []
    for start, end, first, last in line_differences(_as_text(base), _as_text(lines)):
        if end - start == last - first:
            edits += [_Edit(at, at + 1, [line]) for at, line in enumerate(lines[first:last], start)]
        else:
            edits.append(_Edit(start, end, lines[first:last]))
    return edits


def _as_text(lines: list[bytes]) -> list[str]:
    return [line.decode(errors="surrogateescape") for line in lines]


def _keeping_key(edit: _Edit, added: list[bytes], lines: list[bytes]) -> _Edit:
    """Keep a header key that `edit` would delete, if the lines `added` after it are its items."""
    if edit.lines or not (added and _ITEM.match(added[0])):
        return edit
    keys = [line for line in lines[edit.start : edit.end] if not _ITEM.match(line)]
    in_header = sum(line.strip(b"\xef\xbb\xbf \r\n") == b"---" for line in lines[: edit.end]) == 1
    return edit._replace(lines=keys[-1:]) if in_header and keys else edit
