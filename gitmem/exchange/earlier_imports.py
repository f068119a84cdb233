"""Finds the records that were imported before, by the stamps in the store's files and history.

Nothing is kept outside the files, so a teammate's clone gives the same answer.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from gitmem.exchange.records import ImportRecord
from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.index.filters import EVERYTHING
from gitmem.index.past import texts_of
from gitmem.model.document import Document
from gitmem.model.ids import fold, id_of
from gitmem.model.vocabulary import STAMP_KEY
from gitmem.reads.deleted import deleted_histories
from gitmem.vcs.blobs import blob_id


class ImportStamp(NamedTuple):
    """A memory's `imported_from` header. `digest` is that of the record when it was imported."""

    format: str
    source: str
    id: str
    digest: str


class EarlierImport(NamedTuple):
    """The memory that a record became. `row` is None if it has been deleted."""

    id: str
    row: Row | None
    source_changed: bool


class EarlierImports:
    def __init__(self, view: View, stamps: Mapping[str, ImportStamp]) -> None:
        self._view = view
        self._stamps = stamps
        """The stamps of the records that are being imported, by key."""
        self._by_key: dict[str, list[tuple[ImportStamp, str]]] = defaultdict(list)
        sources_with = defaultdict(set)
        for stamp in stamps.values():
            sources_with[stamp.id, stamp.digest].add(stamp.source)
        total, unchanged = Counter[str](), Counter[tuple[str, str]]()
        for stamp, memory_id in self._stamped(next(iter(stamps.values())).format) if stamps else ():
            self._by_key[stamp.id].append((stamp, memory_id))
            total[stamp.source] += 1
            unchanged.update((stamp.source, now) for now in sources_with[stamp.id, stamp.digest])
        # Keys may clash between sources, so another path counts as a copy of an earlier source only
        # if most of its records match, and that source is not being imported beside it.
        present = {stamp.source for stamp in stamps.values()}
        self._copies = {
            (then, now)
            for (then, now), count in unchanged.items()
            if count * 2 > total[then] and then not in present
        }

    def find(self, record: ImportRecord) -> EarlierImport | None:
        now = self._stamps[record.key]
        candidates = sorted(self._by_key[now.id], key=lambda one: one[0].digest != now.digest)
        for then, memory_id in candidates:
            changed = then.digest != now.digest
            is_same_source = then.source == now.source or (then.source, now.source) in self._copies
            if not changed or is_same_source or record.key_is_unique:
                return EarlierImport(memory_id, self._view.catalogue.get(memory_id), changed)
        return self._find_by_id(record)

    def is_as_imported(self, row: Row) -> bool:
        """Whether nothing has touched the file since an import wrote it."""
        steps = self._view.history.steps(row.id)
        if not steps or steps[0].after != row.revision:
            return False
        return self._view.history.event_at(steps[0].position).action == "import"

    def _find_by_id(self, record: ImportRecord) -> EarlierImport | None:
        """Find an exported memory, which has no stamp, by its id and its text, title or date."""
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
            return EarlierImport(memory_id, row, source_changed=False)
        if record.exact is None or row is None:
            return None
        is_same = fold(row.title) == fold(note.fields.title) or row.created == note.fields.created
        return EarlierImport(memory_id, row, source_changed=True) if is_same else None

    def _stamped(self, format: str) -> Iterator[tuple[ImportStamp, str]]:
        view = self._view
        headers = view.catalogue.headers(EVERYTHING.with_value(f"{STAMP_KEY}.format", format))
        blobs = {path: blob for path, blob in self._lost_stamps() if id_of(path) not in headers}
        for path, data in texts_of(view, blobs).items():
            if STAMP_KEY.encode() in data:
                headers[id_of(path)] = Document(data.decode(errors="replace")).fields
        for memory_id, header in headers.items():
            if isinstance(value := header.get(STAMP_KEY), dict):
                stamp = ImportStamp(*(str(value.get(key, "")) for key in ImportStamp._fields))
                if stamp.format == format:
                    yield stamp, memory_id

    def _lost_stamps(self) -> Iterator[tuple[str, str]]:
        """Paths and blobs that may have a stamp which a deletion or an edit has since removed."""
        history = self._view.history
        for steps in deleted_histories(self._view):
            if not was_undone(self._view, steps[0].id or ""):
                yield steps[0].path, steps[0].after or steps[0].before or ""
        present = {id_of(path) for path in self._view.catalogue.revisions()}
        for event in reversed([event for event in history.events() if event.action == "import"]):
            for step in history.steps_at(event.position):
                if step.id in present and step.after:
                    yield step.path, step.after


def was_undone(view: View, memory_id: str) -> bool:
    """Whether the memory's last change was an undo. If that removed it, it may be made again."""
    steps = view.history.steps(memory_id)
    return bool(steps) and view.history.event_at(steps[0].position).action == "undo"
