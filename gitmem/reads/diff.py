"""What changed in one memory."""

from dataclasses import dataclass
from difflib import diff_bytes, unified_diff
from typing import NamedTuple

from gitmem.files import read_bytes
from gitmem.index.cache import View
from gitmem.index.past import moment_named
from gitmem.reads.names import find_id
from gitmem.reads.versions import Version, text_of, version_at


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
    lines = diff_bytes(unified_diff, before, after, labels[0], labels[1])
    ended = (
        line if line.endswith((b"\n", b"\r")) else line + b"\n\\ No newline at end of file\n"
        for line in lines
    )
    return b"".join(ended).decode(errors="replace")


def _side(view: View, version: Version | None) -> Side:
    return Side(version.path, text_of(view, version)) if version else Side()
