"""Reads a file that has one JSON object on each line."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from gitmem.errors import GitmemError
from gitmem.exchange.records import Damage, ImportSource

# A memory of 1 MiB fits twice, with every character escaped.
LONGEST_LINE = 16 * 1024 * 1024


def lines_of(path: Path) -> Iterator[tuple[str, str]]:
    """The place (`file:number`) and text of each line that is not blank."""
    with path.open(encoding="utf-8-sig", errors="surrogateescape") as file:
        for number, line in enumerate(iter(partial(file.readline, LONGEST_LINE + 2), ""), 1):
            if len(line.rstrip("\n")) > LONGEST_LINE:
                message = f"{path}:{number}: the line is over 16 MiB"
                raise GitmemError(message, "Nothing was imported. Split it.", code="too-large")
            if not line.isspace():
                yield f"{path}:{number}", line


def object_in(line: str) -> dict[str, Any]:
    try:
        if b"\0" in line.encode():
            raise UnicodeError
        data = json.loads(line)
    except UnicodeError:
        raise Damage("the line is not UTF-8; save the file as UTF-8", code="encoding") from None
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at').lower()} at column {error.pos + 1}"
        if line.strip() in ("[", "{"):
            cause = "the file is indented JSON, which `jq -c` puts on lines"
        raise Damage(f"the line is not one whole JSON object: {cause}") from None
    except (RecursionError, ValueError):
        raise Damage("the line nests too deep or has a huge number", code="too-large") from None
    if not isinstance(data, dict):
        raise Damage("the line is not a JSON object")
    return data


def read_objects(source: ImportSource, take: Callable[[str, dict[str, Any]], None]) -> None:
    """Call `take` with the place and the object of each line."""
    for where, line in lines_of(source.path):
        with source.reading(where):
            take(where, object_in(line))
