"""Reads markdown files. Line ends and a byte-order mark make no difference to the result."""

import json
import os
import re
from collections.abc import Container, Iterator
from contextlib import suppress
from pathlib import Path

from gitmem.exchange.records import Damage, ImportRecord, ImportSource
from gitmem.model.dates import parse_date
from gitmem.model.ids import EXTENSION
from gitmem.model.parsing import Parsed, parse
from gitmem.model.vocabulary import MAX_MEMORY_BYTES
from gitmem.vcs.ignores import ignore_test

_SUFFIX = re.compile(r"(?i)(?<=.)\.(md|markdown)\Z")
_NEVER_NOTES = ("node_modules", "__pycache__")
_BACKUPS = ("/logseq/bak", "/logseq/version-files")
_PROSE_VALUE = re.compile(rb"(?m)^((?:name|title|description): +)(?![|>][-+]?$)(.+)$")


def note_files(
    source: ImportSource, folder: Path, obeys_ignores: bool = False
) -> Iterator[tuple[str, Path]]:
    """The relative path and the file of each note under a folder, or of one given file."""
    if not folder.is_dir():
        yield _SUFFIX.sub("", folder.name) + EXTENSION, folder
        return
    for name, file in files_under(source, folder, (), obeys_ignores):
        if _SUFFIX.search(file.name):
            yield _SUFFIX.sub(EXTENSION, name), file
        else:
            source.skips.add("not a markdown file", name)


def files_under(
    source: ImportSource, folder: Path, hidden: Container[str], obeys_ignores: bool
) -> Iterator[tuple[str, Path]]:
    """The files that people wrote. Of the names that begin with a dot, only `hidden` are taken."""
    is_ignored = ignore_test(str(folder)) if obeys_ignores else None
    waiting = [("", str(folder))]
    for prefix, parent in waiting:
        for entry in sorted(os.scandir(parent), key=lambda entry: entry.name):
            name = prefix + entry.name
            if entry.name in _NEVER_NOTES or (entry.name[0] == "." and entry.name not in hidden):
                continue
            if entry.is_symlink():
                source.skips.add("a symbolic link", name)
            elif entry.path == source.store_root:
                source.skips.add("the store itself", name)
            elif is_ignored and is_ignored(f"{name}/" if entry.is_dir() else name):
                source.skips.add("ignored by git", name)
            elif f"/{name}".endswith(_BACKUPS):
                source.skips.add("a backup that Logseq made", name)
            elif entry.is_dir():
                waiting.append((name + "/", entry.path))
            elif entry.is_file():
                yield name, Path(entry.path)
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


def parsed_with_prose(path: str, data: bytes) -> Parsed:
    """Parse a file whose tool takes a description as the rest of its line, and not as YAML."""
    note = parse(path, data)
    document = note.document
    if document.has_header and (document.error or " #" in document.header):
        end = len(document.text[: document.header_end].encode())
        quoted = parse(path, _PROSE_VALUE.sub(_quoted, data[:end]) + data[end:])
        return note if quoted.errors else quoted
    return note


def _quoted(line: re.Match[bytes]) -> bytes:
    text = line[2].decode().strip()
    is_quoted = re.fullmatch(r"""(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')(?:\s+#.*)?""", text)
    return line[0] if is_quoted else line[1] + json.dumps(text, ensure_ascii=False).encode()


def record_of(note: Parsed, file: Path) -> ImportRecord:
    return ImportRecord(str(file), note.path, note=note, date=date_of(note, file))


def date_of(note: Parsed, file: Path) -> int:
    """The date that the note states, as site generators and agents put it, or else the file's."""
    if note.fields.created is not None:
        return note.fields.created
    for key in ("date", "modified"):
        if entry := note.document.entry(key):
            with suppress(ValueError):
                return parse_date(str(entry.node.value))
    return int(file.stat().st_mtime)
