"""The formats that can be imported, and how to tell which one a file or folder has."""

import os
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from gitmem.errors import GitmemError, InvalidInput
from gitmem.exchange import auto_memory
from gitmem.exchange.host_places import claude_folder
from gitmem.exchange.importers import (
    basic_memory,
    claude_code,
    grag,
    jsonl,
    mait_code,
    markdown,
    mcp_memory,
    ormah,
)
from gitmem.exchange.importers.rules import headers, places, reading
from gitmem.exchange.json_lines import lines_of, object_in
from gitmem.exchange.notes import note_bytes, note_files
from gitmem.exchange.records import Damage, ImportSource
from gitmem.model.document import Document
from gitmem.model.fields import keyed
from gitmem.model.header import Value

_SAMPLE_SIZE = 20


FORMATS = {
    "basic-memory": basic_memory.read,
    "claude-auto-memory": claude_code.read,
    "grag": grag.read,
    "jsonl": jsonl.read,
    "mait-code": mait_code.read,
    "markdown": markdown.read,
    "mcp-memory": mcp_memory.read,
    "ormah": ormah.read,
    "rules": reading.read,
}
_ONE_FILE_FORMATS = ("grag", "jsonl", "mcp-memory")
_CHOICES = f"--from takes {', '.join(FORMATS)}."


def read_source(
    path: str | os.PathLike[str], format: str | None, store_root: str, skip_damaged: bool
) -> tuple[str, ImportSource]:
    """Read a file or folder whole, detecting its format unless one is given."""
    if format is not None and format not in FORMATS:
        raise InvalidInput(f"'{format}' is not a format that can be imported", _CHOICES)
    given = Path(path).expanduser()
    # A symlinked file is not resolved, as its name, such as `CLAUDE.md`, may tell the format.
    place = given.resolve() if given.is_dir() else given.parent.resolve() / given.name
    if not (place.is_file() or place.is_dir()):
        cause = "is neither a file nor a folder" if place.exists() else "does not exist"
        raise GitmemError(f"{place} {cause}", "Name what the other tool saved.", code="no-source")
    if place.is_dir() and place.is_relative_to(store_root):
        hint = "Its notes are memories already; `gitmem commit` records new ones."
        raise InvalidInput(f"{place} is part of the store", hint)
    wants_file = format in _ONE_FILE_FORMATS
    if place.is_dir() and (wants_file or (format is None and not _sample_headers(place))):
        saved = [file for file in place.glob("*.jsonl") if file.is_file()]
        if len(saved) == 1:
            place = saved[0]
        elif wants_file:
            raise InvalidInput(f"{place} is a folder", f"The format {format} is one file; name it.")
    format = format or (_format_of_folder(place) if place.is_dir() else _format_of_file(place))
    source = ImportSource(place, store_root, skip_damaged)
    FORMATS[format](source)
    return format, source


def _format_of_folder(folder: Path) -> str:
    if (folder / mait_code.DATABASE).is_file() and _is_database(folder / mait_code.DATABASE):
        return "mait-code"
    if _is_memory_folder(folder) or _is_claude_folder(folder):
        return "claude-auto-memory"
    if _is_ormah(ormah.nodes_folder(folder) or folder):
        return "ormah"
    if places.holds_mostly_rules(folder):
        return "rules"
    sample = _sample_headers(folder)
    if not sample:
        raise _unknown(folder, "it has no markdown files and no file of a known tool")
    # Site generators have permalinks too, but theirs start with a slash.
    permalinks = sum(str(header.get("permalink", "/"))[:1] != "/" for header in sample)
    return "basic-memory" if permalinks * 2 >= len(sample) else "markdown"


def _is_memory_folder(folder: Path) -> bool:
    return folder.name == "memory" and any(map(auto_memory.is_index, os.listdir(folder)))


def _is_claude_folder(folder: Path) -> bool:
    """Whether this holds Claude Code's project folders, which have names like `-home-ann-app`."""
    slugs = (memory.parent.name for memory in auto_memory.memory_folders(folder))
    return folder == claude_folder() or any("-" in slug[:2] for slug in slugs)


def _is_ormah(place: Path) -> bool:
    keys = {"stability", "last_accessed", "space"}
    return any("id" in header and not keys.isdisjoint(header) for header in _sample_headers(place))


def _sample_headers(folder: Path) -> list[dict[str, Value]]:
    """The headers of the first few notes in a folder."""
    files = note_files(ImportSource(folder, "", True), folder, obeys_ignores=True)
    return [keyed(_document(file).fields) for _, file in islice(files, _SAMPLE_SIZE)]


def _document(file: Path) -> Document:
    with suppress(Damage):
        return Document(note_bytes(file).decode(errors="replace"))
    return Document("")


def _is_database(file: Path) -> bool:
    with file.open("rb") as stream:
        return stream.read(16) == b"SQLite format 3\0"


def _format_of_file(file: Path) -> str:
    if _is_database(file):
        return "mait-code"
    if places.is_rules_file(file):
        return "rules"
    if file.suffix.lower() in (".md", ".markdown"):
        if headers.says_when(_document(file)):
            return "rules"
        if _is_memory_folder(file.parent):
            return "claude-auto-memory"
        return "ormah" if _is_ormah(file) else "markdown"
    lines = list(islice(lines_of(file), _SAMPLE_SIZE))
    faults = []
    for where, line in lines:
        try:
            if format := _format_of_line(object_in(line)):
                return format
        except Damage as damage:
            faults.append(f"line {where.rpartition(':')[2]}: {damage}")
    if not lines:
        return "jsonl"  # What an empty store exports.
    raise _unknown(file, faults[0] if faults else "its first lines are of no known tool")


def _format_of_line(line: dict[str, Any]) -> str | None:
    kind = line.get("type")
    if "gitmem" in line or ("id" in line and "body" in line):
        return "jsonl"
    if kind in ("grag_export", "schema") or (kind == "node" and "label" in line):
        return "grag"
    return "mcp-memory" if kind in ("entity", "relation") or mcp_memory.kind_of(line) else None


def _unknown(path: os.PathLike[str], cause: str) -> GitmemError:
    message = f"the format of {path} is not known: {cause}"
    return GitmemError(message, f"Nothing was imported. {_CHOICES}", code="unknown-format")
