"""What changed in one memory."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from gitmem.files import read_bytes
from gitmem.index.cache import View
from gitmem.index.past import moment_named
from gitmem.model.diffing import Difference, differences
from gitmem.reads.names import find_id
from gitmem.reads.versions import Version, text_of, version_at

_CONTEXT_LINES = 3


@dataclass(frozen=True)
class Diff:
    """A unified diff, empty if nothing differs. `to` is None for the file as it is now."""

    id: str
    from_: str | None
    to: str | None
    diff: str


class Side(NamedTuple):
    path: str = ""
    data: bytes | None = None


def diff(view: View, name: str, from_: str | None, to: str | None) -> Diff:
    """Compare two versions. By default, show the uncommitted edit, or else the last change."""
    memory_id = find_id(view, name)
    row = view.catalogue.get(memory_id)
    new = Side(row.path, read_bytes(view.layout.file(row.path))) if row else Side()
    if to is not None:
        to = moment_named(view, to).commit
        new = _side(view, version_at(view, memory_id, to))
    if from_ is not None:
        from_ = moment_named(view, from_).commit
        old = _side(view, version_at(view, memory_id, from_))
    else:
        old, reached = Side(), to is None
        for step in view.history.steps(memory_id):
            earlier = _side(view, Version(step.path, step.after) if step.after else None)
            reached = reached or earlier == new
            if reached and earlier != new:
                old, from_ = earlier, view.history.event_at(step.position).commit
                break
    return Diff(memory_id, from_, to, unified(old, new))


def unified(old: Side, new: Side) -> str:
    if old.data == new.data:
        moved = old.path != new.path and old.data is not None
        return f"rename from {old.path}\nrename to {new.path}\n" if moved else ""
    labels = [
        b"/dev/null" if side.data is None else f"{letter}/{side.path}".encode()
        for letter, side in (("a", old), ("b", new))
    ]
    before, after = ((side.data or b"").splitlines(keepends=True) for side in (old, new))
    lines = [b"--- %s\n" % labels[0], b"+++ %s\n" % labels[1], *_hunks(before, after)]
    ended = (
        line if line.endswith((b"\n", b"\r")) else line + b"\n\\ No newline at end of file\n"
        for line in lines
    )
    return b"".join(ended).decode(errors="replace") if lines[2:] else ""


def _hunks(old: list[bytes], new: list[bytes]) -> Iterator[bytes]:
    groups: list[list[Difference]] = []
    for one in differences(old, new):
        if not groups or one.start - groups[-1][-1].end > 2 * _CONTEXT_LINES:
            groups.append([])
        groups[-1].append(one)
    for group in groups:
        first, last = group[0], group[-1]
        above, below = min(first.start, _CONTEXT_LINES), min(len(old) - last.end, _CONTEXT_LINES)
        done = first.start - above
        was, now = (
            _range(done, last.end + below),
            _range(first.new_start - above, last.new_end + below),
        )
        yield f"@@ -{was} +{now} @@\n".encode()
        for one in group:
            yield from (b" " + line for line in old[done : one.start])
            yield from (b"-" + line for line in old[one.start : one.end])
            yield from (b"+" + line for line in new[one.new_start : one.new_end])
            done = one.end
        yield from (b" " + line for line in old[done : done + below])


def _range(start: int, end: int) -> str:
    return f"{start + 1}" if end - start == 1 else f"{start + (end > start)},{end - start}"


def _side(view: View, version: Version | None) -> Side:
    return Side(version.path, text_of(view, version)) if version else Side()
