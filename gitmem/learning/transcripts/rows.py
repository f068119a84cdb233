"""Reads a file of JSON lines in bounded memory, whatever its size and its damage."""

import gzip
import json
import os
from collections.abc import Iterator
from io import BufferedReader
from itertools import islice
from typing import Any, BinaryIO, cast

LONGEST_ROW = 24 << 20
_EARLY_ROWS = 500
_BUFFER = 1 << 18
_decode = json.JSONDecoder(strict=False).decode


def open_rows(path: str | os.PathLike[str]) -> BinaryIO:
    if os.fspath(path).endswith(".gz"):
        return BufferedReader(cast(Any, gzip.open(path)), _BUFFER)
    return open(path, "rb", _BUFFER)


def lines_in(file: BinaryIO) -> Iterator[tuple[int, bytes | None]]:
    """Each line that is not blank, and where it starts. None stands for one that is too long."""
    offset = file.tell()
    while line := file.readline(LONGEST_ROW):
        start, offset = offset, offset + len(line)
        if len(line) == LONGEST_ROW and not line.endswith(b"\n"):
            while line and not line.endswith(b"\n"):
                offset += len(line := file.readline(_BUFFER))
            yield start, None
        elif not line.isspace():
            yield start, line


def early_rows(path: str) -> Iterator[dict[str, Any]]:
    """The rows at a file's start, where a host says whose and what it is."""
    with open_rows(path) as file:
        yield from filter(None, (row_in(line) for _, line in islice(lines_in(file), _EARLY_ROWS)))


def row_in(line: bytes | None) -> dict[str, Any] | None:
    """The JSON object on a line, or None."""
    try:
        row = _decode((line or b"").decode(errors="replace").lstrip("\ufeff\0"))
    except (ValueError, RecursionError):
        return None
    return row if isinstance(row, dict) else None
