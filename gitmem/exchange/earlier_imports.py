"""Tells which records the store has had before, from the stamps in its files and its history.

Nothing is kept outside the files, so a teammate's clone gives the same answer.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from gitmem.exchange.records import Record
from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.index.database import facet
from gitmem.index.filters import Selection
from gitmem.index.past import texts_of
from gitmem.model.document import Document
from gitmem.model.header import Value
from gitmem.model.ids import fold, id_of
from gitmem.reads.deleted import deleted_lives
from gitmem.vcs.files import blob_id

STAMP_KEY = "imported_from"


class Stamp(NamedTuple):
    """Where a memory came from. The digest is of the record as it was then."""

    format: str
    source: str
    id: str
    digest: str


class Earlier(NamedTuple):
    """The memory that a record became. `row` is None if it has been deleted."""

    id: str
    row: Row | None
    source_changed: bool


class Ledger:
    def __init__(self, view: View, stamps: Mapping[str, Stamp]) -> None:
        """`stamps` are those of the records that are being imported, by key."""
        self._view = view
        self._stamps = stamps
        self._by_key: dict[str, list[tuple[Stamp, str]]] = defaultdict(list)
        digests = {stamp.id: stamp.digest for stamp in stamps.values()}
        held, unchanged = Counter[str](), Counter[str]()
        for stamp, memory_id in self._stamped(next(iter(stamps.values())).format) if stamps else ():
            self._by_key[stamp.id].append((stamp, memory_id))
            held[stamp.source] += 1
            unchanged[stamp.source] += digests.get(stamp.id) == stamp.digest
        # Two sources may use one key for different things, and a source may have been copied.
        self._same_sources = {source for source in held if unchanged[source] * 2 > held[source]}

    def earlier(self, record: Record) -> Earlier | None:
        now = self._stamps[record.key]
        candidates = sorted(self._by_key[now.id], key=lambda one: one[0].digest != now.digest)
        for then, memory_id in candidates:
            changed = then.digest != now.digest
            is_same_source = then.source == now.source or then.source in self._same_sources
            if not changed or is_same_source or record.key_is_unique:
                return Earlier(memory_id, self._view.catalogue.get(memory_id), changed)
        return self._under_its_id(record)

    def is_as_imported(self, row: Row) -> bool:
        """Whether nothing has touched the file since an import wrote it."""
        steps = self._view.history.steps(row.id)
        if not steps or steps[0].after != row.revision:
            return False
        return self._view.history.event_at(steps[0].position).action == "import"

    def _under_its_id(self, record: Record) -> Earlier | None:
        """An exported memory has no stamp: its id tells, with its text, title or date."""
        if record.note is None:
            return None
        history, note = self._view.history, record.note
        memory_id = id_of(note.path)
        if not memory_id.isprintable():
            return None
        memory_id = history.latest_name(memory_id)
        row, steps = self._view.catalogue.get(memory_id), history.steps(memory_id)
        if row is None and (not steps or was_undone(self._view, memory_id)):
            return None
        revision = blob_id(note.document.text.encode() if record.exact is None else record.exact)
        if revision == (row and row.revision) or any(step.after == revision for step in steps):
            return Earlier(memory_id, row, source_changed=False)
        if record.exact is None or row is None:
            return None
        is_same = fold(row.title) == fold(note.fields.title) or row.created == note.fields.created
        return Earlier(memory_id, row, source_changed=True) if is_same else None

    def _stamped(self, format: str) -> Iterator[tuple[Stamp, str]]:
        view = self._view
        marked = Selection("instr(facets, ?)", (facet(f"{STAMP_KEY}.format", format),))
        query = f"select id, details from memories join contents using (number) where {marked[0]}"
        headers = {
            memory_id: json.loads(details)["fields"]
            for memory_id, details in view.database.execute(query, marked.values)
        }
        blobs = {path: blob for path, blob in self._lost_stamps() if id_of(path) not in headers}
        for path, data in texts_of(view, blobs).items():
            if STAMP_KEY.encode() in data:
                headers[id_of(path)] = Document(data.decode(errors="replace")).fields
        for memory_id, header in headers.items():
            if (stamp := _stamp_in(header.get(STAMP_KEY))) and stamp.format == format:
                yield stamp, memory_id

    def _lost_stamps(self) -> Iterator[tuple[str, str]]:
        """Paths and blobs that may have a stamp which a deletion or an edit has since removed."""
        history = self._view.history
        for steps in deleted_lives(self._view):
            if not was_undone(self._view, steps[0].id or ""):
                yield steps[0].path, steps[0].after or steps[0].before or ""
        present = {id_of(path) for path in self._view.catalogue.revisions()}
        for event in reversed([event for event in history.events() if event.action == "import"]):
            for step in history.steps_at(event.position):
                if step.id in present and step.after:
                    yield step.path, step.after


def was_undone(view: View, memory_id: str) -> bool:
    """Whether the memory went because its making was taken back, and so may be made again."""
    steps = view.history.steps(memory_id)
    return bool(steps) and view.history.event_at(steps[0].position).action == "undo"


def _stamp_in(value: Value | None) -> Stamp | None:
    if not isinstance(value, dict):
        return None
    return Stamp(*(str(value.get(key, "")) for key in Stamp._fields))
