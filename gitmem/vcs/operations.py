"""Saves and loads operations: in the write journal, and in the queue of those awaiting a commit."""

import json
import os
import zlib
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from gitmem.files import names_in, read_bytes, remove_file, replace_file
from gitmem.vcs.blobs import blob_id, revision_of
from gitmem.vcs.layout import Layout
from gitmem.vcs.message import Message

_LINES_REMEMBERED = 20


class FileWrite(NamedTuple):
    data: bytes | None
    """What the file holds afterwards; None deletes it."""
    previous: str | None
    """The revision that this replaces."""
    committed: str | None
    """The blob that HEAD had at the time."""
    new_lines: Sequence[int] = ()
    """Checksums of some added lines, to recognise this write in a file that was edited since."""
    mode: int | None = None
    """The permissions that a moved file takes along."""


class Operation(NamedTuple):
    message: Message
    files: dict[str, FileWrite]
    time: int
    author: str
    email: str


def save_operation(path: str, operation: Operation) -> None:
    record = {
        **operation._asdict(),
        "message": operation.message._asdict(),
        "files": {
            name: {**write._asdict(), "data": _to_text(write.data)}
            for name, write in operation.files.items()
        },
    }
    replace_file(path, json.dumps(record, indent=1).encode())


def load_operation(path: str) -> Operation | None:
    """Read a saved operation, or give None if its record is missing or damaged.

    The files that it wrote then count as hand edits.
    """
    try:
        record = json.loads(read_bytes(path) or b"")
        message = Message(**{**record["message"], "ids": tuple(record["message"]["ids"])})
        files = {
            name: FileWrite(**{**write, "data": _to_bytes(write["data"])})
            for name, write in record["files"].items()
        }
        return Operation(message, files, record["time"], record["author"], record["email"])
    except (ValueError, KeyError, TypeError):
        return None


def next_waiting_record(layout: Layout) -> str:
    """The path at which to save the next operation whose commit waits."""
    last = max((int(name[:-5]) for name in _record_names(layout)), default=0)
    os.makedirs(layout.waiting, exist_ok=True)
    return os.path.join(layout.waiting, f"{last + 1:08}.json")


def waiting_records(layout: Layout) -> dict[str, Operation | None]:
    paths = (os.path.join(layout.waiting, name) for name in _record_names(layout))
    return {path: load_operation(path) for path in paths}


def lines_added(before: bytes | None, after: bytes | None) -> list[int]:
    """Checksums of a few of the lines that only `after` has."""
    if before == after:
        return []
    return sorted(_line_checksums(after) - _line_checksums(before))[:_LINES_REMEMBERED]


def is_uncommitted(operation: Operation, committed: Callable[[str], str | None]) -> bool:
    """Whether plain git has committed none of the operation's files since it was made."""
    writes = operation.files.items()
    return all(committed(path) in (write.committed, write.previous) for path, write in writes)


def still_waiting(
    layout: Layout, saved: Mapping[str, Operation | None], committed: Callable[[str], str | None]
) -> dict[str, Operation]:
    """In order, the records whose changes plain git has not committed, discarded or stashed."""
    records = {
        record: operation
        for record, operation in saved.items()
        if operation and is_uncommitted(operation, committed)
    }
    writes = defaultdict(list)
    for operation in records.values():
        for path, write in operation.files.items():
            writes[path].append(write)
    lost = {
        path
        for path in writes
        if _left_no_trace(writes[path], read_bytes(layout.file(path)), committed(path))
    }
    return {record: one for record, one in records.items() if lost.isdisjoint(one.files)}


def _left_no_trace(writes: list[FileWrite], on_disk: bytes | None, committed: str | None) -> bool:
    """Whether these writes to one file were undone.

    They were if the file is back to its committed text, or has none of the lines that they added.
    """
    if on_disk == writes[-1].data:
        return False
    added = {line for write in writes for line in write.new_lines}
    rewritten = bool(added and on_disk) and added.isdisjoint(_line_checksums(on_disk))
    return rewritten or revision_of(on_disk) == committed


def _line_checksums(data: bytes | None) -> set[int]:
    return {zlib.crc32(line.strip()) for line in (data or b"").splitlines() if line.strip()}


def waiting_contents(layout: Layout) -> dict[str, bytes]:
    """The texts that waiting operations wrote, by revision. No commit holds them yet."""
    operations = filter(None, waiting_records(layout).values())
    writes = (write for operation in operations for write in operation.files.values())
    return {blob_id(write.data): write.data for write in writes if write.data is not None}


def keep_text(layout: Layout, path: str, data: bytes) -> str:
    """Save text that no commit holds where its author can find it, and give the path."""
    kept = os.path.join(layout.local, "kept", blob_id(data)[:12], *path.split("/"))
    replace_file(kept, data)
    return kept


def retire_record(layout: Layout, record: str, operation: Operation | None) -> None:
    """Delete a record that will not be committed.

    Any text that it wrote and that is no longer in its file is saved first, with `keep_text`.
    """
    for path, write in operation.files.items() if operation else ():
        if write.data is not None and write.data != read_bytes(layout.file(path)):
            keep_text(layout, path, write.data)
    remove_file(record)


def _record_names(layout: Layout) -> list[str]:
    names = names_in(layout.waiting)
    return [name for name in names if name.endswith(".json") and name[:-5].isdecimal()]


def _to_text(data: bytes | None) -> str | None:
    return None if data is None else data.decode(errors="surrogateescape")


def _to_bytes(text: str | None) -> bytes | None:
    return None if text is None else text.encode(errors="surrogateescape")
