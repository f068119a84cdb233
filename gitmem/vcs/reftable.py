"""Reads HEAD where git keeps refs in a reftable, whose file `HEAD` names only `.invalid`.

The format is git's Documentation/technical/reftable. Asking git would cost each hook a process.
"""

import os
from contextlib import suppress
from io import BytesIO
from typing import BinaryIO

from gitmem.files import read_small

_SYMBOLIC = 3
# Git may merge and delete a table just after its list was read.
_ATTEMPTS = 3


def symbolic_head(git_dir: str) -> str | None:
    """The ref that HEAD points to, or None if it is detached or cannot be read."""
    folder = os.path.join(git_dir, "reftable")
    for _ in range(_ATTEMPTS):
        with suppress(OSError, IndexError):
            for name in reversed(read_small(os.path.join(folder, "tables.list")).split()):
                with open(os.path.join(folder, name), "rb") as table:
                    if (target := _head_in(table)) is not None:
                        return target or None
            break
    return None


def _head_in(table: BinaryIO) -> str | None:
    """HEAD's target, "" if it is a commit, or None if this table says nothing of HEAD."""
    header = table.read(24)
    hash_name = table.read(4) if header[4] > 1 else b"sha1"
    hash_size = 20 if hash_name == b"sha1" else 32
    if table.read(1) != b"r":
        return None
    # Refs are in order, so HEAD is in the first block. That ends with its restart offsets.
    block = table.read(int.from_bytes(table.read(3)) - table.tell())
    records_size = len(block) - 2 - 3 * int.from_bytes(block[-2:])
    records, name = BytesIO(block), b""
    while name < b"HEAD" and records.tell() < records_size:
        shared = _number(records)
        length, kind = divmod(_number(records), 8)
        name = name[:shared] + records.read(length)
        _number(records)  # The update's index.
        value = records.read(_number(records) if kind == _SYMBOLIC else kind * hash_size)
        if name == b"HEAD":
            return os.fsdecode(value) if kind == _SYMBOLIC else ""
    return None


def _number(stream: BinaryIO) -> int:
    number = -1
    while True:
        byte = stream.read(1)[0]
        number = (number + 1) << 7 | byte & 0x7F
        if byte < 0x80:
            return number
