"""What every importer produces: a record for each memory, and a list of what it left out."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from gitmem.errors import GitmemError
from gitmem.exchange.results import Skips
from gitmem.model.header import Value
from gitmem.model.links import WrittenLink
from gitmem.model.parsing import Parsed
from gitmem.model.vocabulary import MAX_HEADER_DEPTH
from gitmem.settings.config import Project

MOST_RECORDS = 200_000


class Damage(Exception):
    """Part of a file cannot be read. `line` counts within that file."""

    def __init__(self, message: str, line: int | None = None, code: str = "damaged") -> None:
        super().__init__(message)
        self.line = line
        self.code = code


@dataclass(slots=True)
class ImportRecord:
    """A memory to import: either `fields` and a `body`, or a `note` with `fields` to add."""

    where: str
    """The record's place in the source, for messages."""
    key: str
    """The source's name for the record, the same each time that the source is read."""
    fields: dict[str, Value] = field(default_factory=dict)
    body: str = ""
    relations: list[tuple[str, str]] = field(default_factory=list)
    """Pairs of a relation's name and the target record's key."""
    note: Parsed | None = None
    """A markdown file to import with its own text, and under its own path unless that is taken."""
    exact: bytes | None = None
    """The bytes of a memory that gitmem exported."""
    date: int | None = None
    """When the memory was made, used if it has no `created`."""
    checkout: str | None = None
    """A folder of the project that the memory is about."""
    key_is_unique: bool = False
    """Whether no other source could use the key for something else."""
    origin: tuple[Path, str] | None = None
    """Its file and its name there, if other sources can bring that file too."""
    name: str = ""
    """What to name its file after, if not its title."""
    targets: dict[str, str | Path] = field(default_factory=dict)
    """For each link in `body`, by `target_key`, the key of the record or the file that it meant."""
    via: tuple[Path, ...] = ()
    """The files that included its file, outermost first."""
    is_core: bool = False
    """Whether its host always loads it. Its place tells that, so the digest leaves it out."""

    def digest(self) -> str:
        text = self.note.document.text if self.note else self.body
        content = json.dumps([self.fields, text, self.relations, self.checkout], sort_keys=True)
        return hashlib.sha256(content.encode()).hexdigest()[:16]


def target_key(link: WrittenLink) -> str:
    return f"[[{link.text}]]" if link.wiki else link.text


class ImportSource:
    """A file or folder, and what has been read from it."""

    def __init__(self, path: Path, store_root: str, skip_damaged: bool) -> None:
        self.path = path
        self.store_root = store_root
        self.records: dict[str, ImportRecord] = {}
        self.rules_files: list[Path] = []
        """Those that were read whole, so that a rule which is not among the records has gone."""
        self.projects: dict[str, Project] = {}
        self.skips = Skips()
        self._skip_damaged = skip_damaged

    def add(self, record: ImportRecord) -> None:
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
        """`Damage` in this block ends the import or, with `skip_damaged`, skips just this part."""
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
    """Convert JSON or SQL data to a header value: every scalar is text, and no null is kept."""
    if depth > MAX_HEADER_DEPTH:
        raise Damage(f"a value nests over {MAX_HEADER_DEPTH} deep", code="too-large")
    if isinstance(data, dict):
        return {
            str(key): as_value(item, depth + 1) for key, item in data.items() if item is not None
        }
    if isinstance(data, list):
        return [as_value(item, depth + 1) for item in data if item is not None]
    if isinstance(data, bytes):
        return data.hex()
    return data if isinstance(data, str) else json.dumps(data)


def values_of(data: Mapping[str, object]) -> dict[str, Value]:
    """Convert a mapping to header values, leaving out the empty ones."""
    return {key: as_value(item) for key, item in data.items() if item not in (None, "", [], {})}


def take_text(values: dict[str, Value], *keys: str, required: bool = False) -> str:
    """Pop these keys in turn until one has text, and give that text or the empty string."""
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
