"""What every importer makes of its format: records, and a list of what it left out."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from gitmem.config import Project
from gitmem.errors import GitmemError
from gitmem.exchange.results import Skips
from gitmem.model.header import Value
from gitmem.model.parsing import Parsed
from gitmem.model.vocabulary import MAX_HEADER_DEPTH

MOST_RECORDS = 200_000


class Damage(Exception):
    """Part of a source cannot be read. `line` counts within the file that is being read."""

    def __init__(self, message: str, line: int | None = None, code: str = "damaged") -> None:
        super().__init__(message)
        self.line = line
        self.code = code


@dataclass(slots=True)
class Record:
    """A memory to be. It is made of `fields` and `body`, or is a `note` with `fields` added."""

    where: str
    """Its place in the source, for messages."""
    key: str
    """What the source calls it, the same each time that the source is read."""
    fields: dict[str, Value] = field(default_factory=dict)
    body: str = ""
    relations: list[tuple[str, str]] = field(default_factory=list)
    """Each a relation's name and the other record's key."""
    note: Parsed | None = None
    """A markdown file, which keeps its text and, if that is free, its path."""
    exact: bytes | None = None
    """The bytes of a memory that gitmem exported."""
    date: int | None = None
    """When it was made, for want of a `created`."""
    checkout: str | None = None
    """A folder of the project that it is about."""
    key_is_unique: bool = False
    """Whether no other source could use the key for something else."""

    def digest(self) -> str:
        text = self.note.document.text if self.note else self.body
        content = json.dumps([self.fields, text, self.relations, self.checkout], sort_keys=True)
        return hashlib.sha256(content.encode()).hexdigest()[:16]


class Source:
    """A file or folder, and what has been read from it."""

    def __init__(self, path: Path, store_root: str, skip_damaged: bool) -> None:
        self.path = path
        self.store_root = store_root
        self.records: dict[str, Record] = {}
        self.projects: dict[str, Project] = {}
        self.skips = Skips()
        self._skip_damaged = skip_damaged

    def add(self, record: Record) -> None:
        if len(self.records) >= MOST_RECORDS:
            message = f"{self.path} holds over {MOST_RECORDS:,} memories"
            raise GitmemError(message, "Nothing was imported. Split it.", code="too-large")
        if earlier := self.records.get(record.key):
            if earlier.digest() != record.digest():
                raise Damage(f"'{record.key}' is also at {earlier.where}, with another text")
            self.skips.add("a repeat of an earlier record", record.where)
        else:
            self.records[record.key] = record

    @contextmanager
    def reading(self, where: str, skips: Skips | None = None) -> Iterator[None]:
        """Damage to this part ends the import or, if that was asked for, costs only the part."""
        try:
            yield
        except Damage as damage:
            message = f"{where}:{damage.line}: {damage}" if damage.line else f"{where}: {damage}"
            if not self._skip_damaged:
                mend = "Remove it or pass --allow-secret" if damage.code == "secret" else "Mend it"
                hint = f"Nothing was imported. {mend}, or pass --skip-damaged to import the rest."
                raise GitmemError(message, hint, code=damage.code) from None
            (skips or self.skips).add("damaged", message)


def as_value(data: object, depth: int = 0) -> Value:
    """JSON or SQL data as a header holds it."""
    if depth > MAX_HEADER_DEPTH:
        raise Damage(f"a value nests over {MAX_HEADER_DEPTH} deep", code="too-large")
    if isinstance(data, dict):
        return {str(key): as_value(item, depth + 1) for key, item in data.items()}
    if isinstance(data, list):
        return [as_value(item, depth + 1) for item in data]
    if isinstance(data, bytes):
        return data.hex()
    return data if isinstance(data, str) else json.dumps(data)


def values_of(data: Mapping[str, object]) -> dict[str, Value]:
    """The keys that say something."""
    return {key: as_value(item) for key, item in data.items() if item not in (None, "", [], {})}


def take_text(values: dict[str, Value], *keys: str, required: bool = False) -> str:
    """Remove and give the first of these keys that is there."""
    for key in keys:
        if key in values:
            text = values.pop(key)
            if not isinstance(text, str):
                raise Damage(f"`{key}` is not text")
            if text.strip():
                return text
    if required:
        raise Damage(f"`{keys[0]}` is missing")
    return ""
