"""How cited code has changed. A pin holds no code, so the old lines must come from git."""

import re
from collections.abc import Mapping
from difflib import SequenceMatcher

from gitmem.code.checkout import Checkout
from gitmem.code.pins import FILE, Pin, pin_of
from gitmem.code.roots import CodeRoot
from gitmem.code.sources import SourceFile
from gitmem.code.verdicts import cited_target
from gitmem.errors import GitmemError
from gitmem.index.catalogue import Citation
from gitmem.vcs.program import Git

_MOST_LINES_COMPARED = 5000
_HEX = re.compile(r"[0-9a-f]{7,64}")


def diffs_of(
    checkout: Checkout, stale: Mapping[int, tuple[Citation, str | None, int, int]]
) -> dict[int, str]:
    """For each citation and its place now, if git still has its old file. It may be empty."""
    cited = {
        position: (target.path, pin_of(citation.entry))
        for position, (citation, *_) in stale.items()
        if (target := cited_target(citation))
    }
    blobs = _blobs(checkout.root, {name for one in cited.values() for name in _names(*one)})
    files, diffs = {name: SourceFile("", data) for name, data in blobs.items()}, {}
    for position, (old_path, pin) in cited.items():
        versions = (files[name] for name in _names(old_path, pin) if name in files)
        if old := next(filter(None, (_as_pinned(pin, file) for file in versions)), None):
            _, path, first, last = stale[position]
            present = checkout.file(path) if path else None
            hunks = _hunks(old, pin.lines[0], present.shown(first, last) if present else [], first)
            heads = [f"--- a/{old_path}", f"+++ b/{path}" if path else "+++ /dev/null"]
            diffs[position] = "\n".join([*heads, *hunks, ""]) if hunks else ""
    return diffs


def _names(path: str, pin: Pin) -> list[str]:
    """The blob outlives a squash, and serves code that was cited before it was committed."""
    is_safe = _HEX.fullmatch(pin.commit) and path.isprintable() and not path.startswith(("/", ".."))
    return [pin.blob] * bool(_HEX.fullmatch(pin.blob)) + [f"{pin.commit}:./{path}"] * bool(is_safe)


def _blobs(root: CodeRoot, names: set[str]) -> dict[str, bytes]:
    ordered, blobs, done = sorted(names), {}, 0
    try:
        output = Git(root.folder).run(
            "cat-file", "--batch", stdin="".join(f"{name}\n" for name in ordered).encode()
        )
    except GitmemError:  # A partial clone would have to fetch them.
        return {}
    for name in ordered:
        end = output.index(b"\n", done)
        found, done = re.fullmatch(rb"\w+ (\w+) (\d+)", output[done:end]), end + 1
        if found:
            if found[1] == b"blob":
                blobs[name] = output[done : done + int(found[2])]
            done += int(found[2]) + 1
    return blobs


def _as_pinned(pin: Pin, file: SourceFile) -> list[str] | None:
    if pin.of == FILE:
        return file.shown(*pin.lines) if file.blob.startswith(pin.blob) else None
    is_in_place = file.text_digest(pin.lines[0], pin.length) == pin.text
    firsts = [pin.lines[0]] if is_in_place else file.copies(pin.text, pin.length)
    return file.shown(firsts[0], firsts[0] + pin.length - 1) if firsts else None


def _hunks(old: list[str], old_first: int, new: list[str], new_first: int) -> list[str]:
    """As `diff -u` has them, with the lines numbered as in the files."""
    if max(len(old), len(new)) > _MOST_LINES_COMPARED:
        return []
    lines = []
    for group in SequenceMatcher(None, old, new).get_grouped_opcodes():
        (_, was, _, now, _), (_, _, was_end, _, now_end) = group[0], group[-1]
        lines.append(f"@@ -{old_first + was},{was_end - was} +{new_first + now},{now_end - now} @@")
        for change, was, was_end, now, now_end in group:
            lines += [(" " if change == "equal" else "-") + line for line in old[was:was_end]]
            lines += ["+" + line for line in new[now:now_end] if change != "equal"]
    return lines
