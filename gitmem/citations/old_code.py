"""The code as it was pinned. A pin holds none of it, so it must come from git."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from gitmem.citations.pins import FILE, Pin
from gitmem.citations.roots import CodeRoot
from gitmem.citations.source_file import SourceFile
from gitmem.errors import GitmemError
from gitmem.vcs.file_versions import blobs_named
from gitmem.vcs.program import Git

_HEX = re.compile(r"[0-9a-f]{7,64}")


class OldCode(NamedTuple):
    """A version of the cited file, and the lines at which it has the pinned text."""

    file: SourceFile
    first: int
    last: int


def old_code_of(root: CodeRoot, cited: Mapping[int, tuple[str, Pin]]) -> dict[int, OldCode]:
    """For each path and pin, the pinned code, if git still has it."""
    names = {key: _object_names(path, pin) for key, (path, pin) in cited.items()}
    blobs = blobs_at_hand(root, (name for some in names.values() for name in some))
    files: dict[tuple[str, bytes], SourceFile] = {}
    found = {}
    for key, (path, pin) in cited.items():
        for data in filter(None, map(blobs.get, names[key])):
            if (path, data) not in files:
                files[path, data] = SourceFile(path, data)
            if first := _first_line(pin, files[path, data]):
                found[key] = OldCode(files[path, data], first, first + pin.length - 1)
                break
    return found


def blobs_at_hand(root: CodeRoot, names: Iterable[str]) -> dict[str, bytes]:
    try:
        return blobs_named(Git(root.folder), names)
    except GitmemError:  # A partial clone would have to fetch them.
        return {}


def _object_names(path: str, pin: Pin) -> list[str]:
    """Git's names for the cited version, and for others that may have the same lines.

    Code is often cited before it is committed, and its file edited again meanwhile.
    """
    names = [pin.blob] if _HEX.fullmatch(pin.blob) else []
    if not path.startswith(("/", "..")):
        commits = [pin.commit] if _HEX.fullmatch(pin.commit) else []
        names += [f"{commit}:./{path}" for commit in (*commits, "HEAD")]
    return names


def _first_line(pin: Pin, file: SourceFile) -> int | None:
    if (
        file.blob.startswith(pin.blob)
        or file.text_digest(pin.lines[0], pin.length) == pin.text_digest
    ):
        return pin.lines[0]
    return None if pin.kind == FILE else file.first_as_typed(pin)
