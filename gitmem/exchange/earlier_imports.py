"""Finds the records that were imported before, by the stamps in the store's files and history.

Nothing is kept outside the files, so a teammate's clone gives the same answer.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from itertools import chain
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
from gitmem.reads.imported import ImportStamp, stamp_in
from gitmem.vcs.blobs import blob_id


class EarlierImport(NamedTuple):
    """The memory that a record became. `row` is None if it has been deleted."""

    id: str
    row: Row | None
    source_changed: bool


class EarlierImports:
    def __init__(self, view: View, format: str, stamps: Mapping[str, ImportStamp]) -> None:
        self._view = view
        self._stamps = stamps
        """The stamps of the records that are being imported, by key."""
        self._by_key: dict[str, list[tuple[ImportStamp, str]]] = defaultdict(list)
        sources_with = defaultdict(set)
        for stamp in stamps.values():
            sources_with[stamp.id, stamp.digest].add(stamp.source)
        total, unchanged = Counter[str](), Counter[tuple[str, str]]()
        for stamp, memory_id in self._stamped(format):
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
            is_same_source = self._is_same_source(then, now)
            if not changed or is_same_source or record.key_is_unique:
                return EarlierImport(memory_id, self._view.catalogue.get(memory_id), changed)
        return self._find_by_id(record)

    def dropped_from(self, files: Collection[ImportStamp]) -> Iterator[Row]:
        """The active memories that came from these files, and whose records they no longer have."""
        present = {(stamp.source, stamp.id) for stamp in self._stamps.values()}
        for then, memory_id in chain.from_iterable(self._by_key.values()):
            now = next((file for file in files if then.has_source_of(file)), None)
            if now and (now.source, then.id) not in present:
                row = self._view.catalogue.get(memory_id)
                if row and not row.inactive:
                    yield row

    def _is_same_source(self, then: ImportStamp, now: ImportStamp) -> bool:
        return then.has_source_of(now) or (then.source, now.source) in self._copies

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
            if (stamp := stamp_in(header)) and stamp.format == format:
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
