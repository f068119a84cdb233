"""How cited code has changed. A pin holds no code, so the old lines must come from git."""

import re
from collections.abc import Mapping
from difflib import SequenceMatcher

from gitmem.citations.checkout import Checkout
from gitmem.citations.pins import FILE, Pin, pin_of
from gitmem.citations.roots import CodeRoot
from gitmem.citations.source_file import SourceFile
from gitmem.citations.verdict_cache import CachedVerdict
from gitmem.errors import GitmemError
from gitmem.index.catalogue import Citation
from gitmem.vcs.program import Git

_MOST_LINES_COMPARED = 5000
_HEX = re.compile(r"[0-9a-f]{7,64}")


def diffs_of(
    checkout: Checkout, stale: Mapping[int, tuple[str, Citation, CachedVerdict]]
) -> dict[int, str]:
    """A diff, which may be empty, for each cited path whose old version git still has."""
    pins = {position: pin_of(citation.entry) for position, (_, citation, _) in stale.items()}
    names = {position: _object_names(stale[position][0], pin) for position, pin in pins.items()}
    files, diffs = _files_from_git(checkout.root, set[str]().union(*names.values())), {}
    for position, (old_path, _, verdict) in stale.items():
        path, first, last = verdict.path, verdict.first, verdict.last
        pin, versions = pins[position], filter(None, map(files.get, names[position]))
        if old := next(filter(None, (_pinned_lines(pin, file) for file in versions)), None):
            present = checkout.file(path) if path else None
            hunks = _hunks(old, pin.lines[0], present.shown(first, last) if present else [], first)
            heads = [f"--- a/{old_path}", f"+++ b/{path}" if path else "+++ /dev/null"]
            diffs[position] = "\n".join([*heads, *hunks, ""]) if hunks else ""
    return diffs


def _object_names(path: str, pin: Pin) -> list[str]:
    """Git's names for the cited version. The blob id helps if the commit is gone or lacked it."""
    names = [pin.blob] if _HEX.fullmatch(pin.blob) else []
    if _HEX.fullmatch(pin.commit) and path.isprintable() and not path.startswith(("/", "..")):
        names.append(f"{pin.commit}:./{path}")
    return names


def _files_from_git(root: CodeRoot, names: set[str]) -> dict[str, SourceFile]:
    ordered, files, done = sorted(names), {}, 0
    request = "".join(f"{name}\n" for name in ordered).encode()
    try:
        output = Git(root.folder).run("cat-file", "--batch", stdin=request)
    except GitmemError:  # A partial clone would have to fetch them.
        return {}
    for name in ordered:
        end = output.index(b"\n", done)
        found, done = re.fullmatch(rb"\w+ (\w+) (\d+)", output[done:end]), end + 1
        if found:
            if found[1] == b"blob":
                files[name] = SourceFile("", output[done : done + int(found[2])])
            done += int(found[2]) + 1
    return files


def _pinned_lines(pin: Pin, file: SourceFile) -> list[str] | None:
    if pin.kind == FILE:
        return file.shown(*pin.lines) if file.blob.startswith(pin.blob) else None
    is_in_place = file.text_digest(pin.lines[0], pin.length) == pin.text_digest
    firsts = [pin.lines[0]] if is_in_place else file.starts_with_digest(pin.text_digest, pin.length)
    return file.shown(firsts[0], firsts[0] + pin.length - 1) if firsts else None


def _hunks(old: list[str], old_first: int, new: list[str], new_first: int) -> list[str]:
    """The hunks as `diff -u` has them, with the lines numbered as in the files."""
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
