"""Takes one change out of a text that has changed again since.

Git's merge also calls edits to neighbouring lines a conflict. In a short header nearly all
lines are neighbours, so only edits that overlap count here.
"""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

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
    undoing = [edit for edit in undoing if edit not in later]
    if any(_overlap(one, other) for one in undoing for other in later):
        return None
    undoing = [_keeping_key(edit, later, lines) for edit in undoing]
    for edit in sorted([*undoing, *later], reverse=True):
        lines[edit.start : edit.end] = edit.lines
    # What was the last line may have had no line end, and may no longer be last.
    newline = b"\r\n" if b"\r\n" in current else b"\n"
    ended = (line if line.endswith((b"\n", b"\r")) else line + newline for line in lines[:-1])
    return b"".join([*ended, *lines[-1:]])


def _edits(base: list[bytes], changed: bytes) -> list[_Edit]:
    lines = changed.splitlines(keepends=True)
    edits = []
    for kind, start, end, first, last in SequenceMatcher(None, base, lines).get_opcodes():
        if kind == "replace" and end - start == last - first:
            edits += [_Edit(at, at + 1, [line]) for at, line in enumerate(lines[first:last], start)]
        elif kind != "equal":
            edits.append(_Edit(start, end, lines[first:last]))
    return edits


def _keeping_key(edit: _Edit, later: list[_Edit], lines: list[bytes]) -> _Edit:
    """Keep a header key that `edit` would delete, if later edits have added items under it."""
    added = b"".join(
        line for one in later if one.start == one.end == edit.end for line in one.lines
    )
    keys = [line for line in lines[edit.start : edit.end] if not _ITEM.match(line)]
    in_header = sum(line.strip(b"\xef\xbb\xbf \r\n") == b"---" for line in lines[: edit.end]) == 1
    if in_header and _ITEM.match(added) and keys and not edit.lines:
        return edit._replace(lines=keys[-1:])
    return edit


def _overlap(one: _Edit, other: _Edit) -> bool:
    return one.start < other.end and other.start < one.end
