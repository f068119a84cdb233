"""Reads where a ref has been. The file is read itself, as git does not print where a move began."""

import os
import re
from typing import NamedTuple

from gitmem.files import read_bytes
from gitmem.vcs.layout import Repository
from gitmem.vcs.program import decode

_ENTRY = re.compile(r"(?m)^(\w+) (\w+) [^\t\n]*> (\d+) [+-]\d+\t?(.*)$")


class RefMove(NamedTuple):
    old: str
    """All zeros if the ref was new."""
    new: str
    time: int
    message: str


def moves_of(repository: Repository, ref: str | None) -> list[RefMove]:
    """Oldest first. Git forgets a move after 90 days, or 30 if its commit was dropped."""
    data = ref and read_bytes(os.path.join(repository.common_dir, "logs", ref))
    entries = _ENTRY.findall(decode(data or b""))
    return [RefMove(old, new, int(time), message) for old, new, time, message in entries]
