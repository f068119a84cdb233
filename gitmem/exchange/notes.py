"""Reads markdown files. Line ends and a byte-order mark make no difference to the result."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from gitmem.exchange.records import Damage, ImportRecord, ImportSource
from gitmem.model.dates import parse_date
from gitmem.model.ids import EXTENSION
from gitmem.model.parsing import Parsed, parse
from gitmem.model.vocabulary import MAX_MEMORY_BYTES

_SUFFIX = re.compile(r"(?i)(?<=.)\.(md|markdown)\Z")
_NEVER_NOTES = ("node_modules", "__pycache__")


def note_files(source: ImportSource, folder: Path) -> Iterator[tuple[str, Path]]:
    """The relative path and the file of each note under a folder, or of one given file."""
    if not folder.is_dir():
        yield _SUFFIX.sub("", folder.name) + EXTENSION, folder
        return
    waiting = [("", str(folder))]
    for prefix, parent in waiting:
        for entry in sorted(os.scandir(parent), key=lambda entry: entry.name):
            name = prefix + entry.name
            if entry.name.startswith(".") or entry.name in _NEVER_NOTES:
                continue
            if entry.is_symlink():
                source.skips.add("a symbolic link", name)
            elif entry.path == source.store_root:
                source.skips.add("the store itself", name)
            elif entry.is_dir():
                waiting.append((name + "/", entry.path))
            elif entry.is_file() and _SUFFIX.search(entry.name):
                yield _SUFFIX.sub(EXTENSION, name), Path(entry.path)
            else:
                source.skips.add("not a markdown file", name)


def note_bytes(file: Path) -> bytes:
    """A file's bytes with LF line ends. An oversized file is cut off one byte past the limit."""
    try:
        with file.open("rb") as stream:
            data = stream.read(min(os.fstat(stream.fileno()).st_size, MAX_MEMORY_BYTES) + 1)
    except OSError as error:
        raise Damage(f"the file cannot be read: {error.strerror}", code="io") from None
    if len(data) > MAX_MEMORY_BYTES:
        return data
    return data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def require_valid(note: Parsed) -> Parsed:
    for error in note.errors:
        raise Damage(error.message, error.line, error.code)
    return note


def read_note(path: str, file: Path) -> Parsed:
    return require_valid(parse(path, note_bytes(file)))


def record_of(note: Parsed, file: Path) -> ImportRecord:
    return ImportRecord(str(file), note.path, note=note, date=date_of(note, file))


def date_of(note: Parsed, file: Path) -> int:
    """The date that site generators and agents put in a header, or else the file's."""
    for key in ("date", "modified"):
        if entry := note.document.entry(key):
            with suppress(ValueError):
                return parse_date(str(entry.node.value))
    return int(file.stat().st_mtime)
