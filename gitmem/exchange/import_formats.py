"""The formats that can be imported, and how to tell which one a file or folder has."""

import os
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from gitmem.errors import GitmemError, InvalidInput
from gitmem.exchange import auto_memory
from gitmem.exchange.importers import (
    basic_memory,
    claude_code,
    grag,
    jsonl,
    mait_code,
    markdown,
    mcp_memory,
    ormah,
    rules,
)
from gitmem.exchange.json_lines import lines_of, object_in
from gitmem.exchange.notes import note_bytes, note_files
from gitmem.exchange.records import Damage, Source
from gitmem.model.document import Document
from gitmem.model.fields import keyed
from gitmem.model.header import Value

_SAMPLE = 20


class Format(NamedTuple):
    read: Callable[[Source], None]
    takes_folder: bool


FORMATS = {
    "basic-memory": Format(basic_memory.read, True),
    "claude-auto-memory": Format(claude_code.read, True),
    "grag": Format(grag.read, False),
    "jsonl": Format(jsonl.read, False),
    "mait-code": Format(mait_code.read, True),
    "markdown": Format(markdown.read, True),
    "mcp-memory": Format(mcp_memory.read, False),
    "ormah": Format(ormah.read, True),
    "rules": Format(rules.read, False),
}
_CHOICES = f"--from takes {', '.join(FORMATS)}."


def read_source(
    path: str | os.PathLike[str], format: str | None, store_root: str, skip_damaged: bool
) -> tuple[str, Source]:
    """The format's name, and all that the file or folder holds."""
    if format is not None and format not in FORMATS:
        raise InvalidInput(f"'{format}' is not a format that can be imported", _CHOICES)
    given = Path(path).expanduser()
    # A link's own name may tell the format, as that of `CLAUDE.md` does.
    place = given.resolve() if given.is_dir() else given.parent.resolve() / given.name
    if not (place.is_file() or place.is_dir()):
        cause = "is neither a file nor a folder" if place.exists() else "does not exist"
        raise GitmemError(f"{place} {cause}", "Name what the other tool saved.", code="no-source")
    if place.is_dir() and place.is_relative_to(store_root):
        hint = "Its notes are memories already; `gitmem commit` records new ones."
        raise InvalidInput(f"{place} is part of the store", hint)
    wants_file = format is not None and not FORMATS[format].takes_folder
    if place.is_dir() and (wants_file or (format is None and not _headers(place))):
        saved = [file for file in place.glob("*.jsonl") if file.is_file()]
        if len(saved) == 1 and format != "rules":
            place = saved[0]
        elif wants_file:
            raise InvalidInput(f"{place} is a folder", f"The format {format} is one file; name it.")
    format = format or (_of_folder(place) if place.is_dir() else _of_file(place))
    source = Source(place, store_root, skip_damaged)
    FORMATS[format].read(source)
    return format, source


def _of_folder(folder: Path) -> str:
    if (folder / mait_code.DATABASE).is_file() and _is_database(folder / mait_code.DATABASE):
        return "mait-code"
    is_memory_folder = folder.name == "memory" and (folder / auto_memory.INDEX).is_file()
    if is_memory_folder or _is_claudes(folder):
        return "claude-auto-memory"
    nodes = ormah.nodes_folder(folder)
    if any(map(_is_ormahs, _headers(nodes or folder))):
        return "ormah"
    headers = _headers(folder)
    if not headers:
        raise _unknown(folder, "it has no markdown files and no file of a known tool")
    # Site generators have permalinks too, but theirs start with a slash.
    permalinks = sum(str(header.get("permalink", "/"))[:1] != "/" for header in headers)
    return "basic-memory" if permalinks * 2 >= len(headers) else "markdown"


def _is_claudes(folder: Path) -> bool:
    """A vault may have `projects/NAME/memory` too, but its names are no paths."""
    slugs = (memory.parent.name for memory in auto_memory.memory_folders(folder))
    return folder == auto_memory.claude_folder() or any("-" in slug[:2] for slug in slugs)


def _is_ormahs(header: dict[str, Value]) -> bool:
    return "id" in header and not {"stability", "last_accessed", "space"}.isdisjoint(header)


def _headers(folder: Path) -> list[dict[str, Value]]:
    """Those of its first few notes."""
    headers = []
    for _, file in islice(note_files(Source(folder, "", True), folder), _SAMPLE):
        with suppress(Damage):
            headers.append(keyed(Document(note_bytes(file).decode(errors="replace")).fields))
    return headers


def _is_database(file: Path) -> bool:
    with file.open("rb") as stream:
        return stream.read(16) == b"SQLite format 3\0"


def _of_file(file: Path) -> str:
    if _is_database(file):
        return "mait-code"
    if file.name.lower() in rules.NAMES or file.suffix == ".mdc":
        return "rules"
    if file.suffix.lower() in (".md", ".markdown"):
        return "ormah" if any(map(_is_ormahs, _headers(file))) else "markdown"
    lines = list(islice(lines_of(file), _SAMPLE))
    faults = []
    for where, line in lines:
        try:
            if format := _of_line(object_in(line)):
                return format
        except Damage as damage:
            faults.append(f"line {where.rpartition(':')[2]}: {damage}")
    if not lines:
        return "jsonl"  # What an empty store exports.
    raise _unknown(file, faults[0] if faults else "its first lines are of no known tool")


def _of_line(line: dict[str, Any]) -> str | None:
    kind = line.get("type")
    if "gitmem" in line or ("id" in line and "body" in line):
        return "jsonl"
    if kind in ("grag_export", "schema") or (kind == "node" and "label" in line):
        return "grag"
    return "mcp-memory" if kind in ("entity", "relation") or mcp_memory.kind_of(line) else None


def _unknown(path: os.PathLike[str], cause: str) -> GitmemError:
    message = f"the format of {path} is not known: {cause}"
    return GitmemError(message, f"Nothing was imported. {_CHOICES}", code="unknown-format")
