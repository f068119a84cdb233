"""Fills the draft of an import, which adds what is new and leaves every later edit alone."""

from collections import defaultdict
from functools import cache

from gitmem.exchange import composing
from gitmem.exchange.ledger import STAMP_KEY, Ledger, Stamp, was_undone
from gitmem.exchange.records import Damage, Record, Source
from gitmem.exchange.results import Skips
from gitmem.home import short_path
from gitmem.model.dates import iso
from gitmem.model.document import Document
from gitmem.model.fields import as_list
from gitmem.model.header import Value
from gitmem.model.ids import id_of
from gitmem.model.links import Names, names_of
from gitmem.model.parsing import Parsed, parse
from gitmem.model.printable import counted, printable
from gitmem.model.relinking import Move, relink
from gitmem.model.secrets import find_secrets
from gitmem.model.vocabulary import MAX_MEMORY_BYTES
from gitmem.writes import projects
from gitmem.writes.draft import Draft
from gitmem.writes.placement import Placement


class Drafting:
    """Fills a draft, and keeps count. `scope` is for the records that have none."""

    def __init__(self, draft: Draft, format: str, source: Source, scope: str | None) -> None:
        self.skips = Skips(source.skips)
        self.new: list[str] = []
        self.updated: list[str] = []
        self._draft, self._format, self._source, self._scope = draft, format, source, scope
        self._project_of = cache(lambda folder: projects.project_here(draft, folder))
        self._ids: dict[str, str] = {}
        """For each record's key, the memory that it is or will be."""
        self._warned = 0
        origin = printable(short_path(str(source.path)))
        self._stamps = {
            key: Stamp(format, origin, printable(key), record.digest())
            for key, record in source.records.items()
        }

    def fill(self) -> None:
        draft = self._draft
        paths = self._paths()
        move = self._move()
        for done, (key, path) in enumerate(paths.items(), 1):
            record = self._source.records[key]
            with self._source.reading(record.where, self.skips):
                is_new = draft.read(path) is None
                draft.put(path, self._checked(record, path, self._data(record, path, move)))
                (self.new if is_new else self.updated).append(id_of(path))
            draft.view.cache.progress("Importing", done, len(paths))
        for name, project in self._source.projects.items() if self.new else ():
            if name not in draft.settings.projects:
                projects.enter_project(draft, name, project)
        count = counted(len(self.new) + len(self.updated), "memory")
        draft.subject = f"Import {count} from {printable(self._source.path.name)} ({self._format})"
        if self._warned:
            warned = counted(self._warned, "memory")
            draft.notes.append(f"`gitmem check` names the values that cannot be read in {warned}.")

    def _paths(self) -> dict[str, str]:
        """Where each record that is to be written goes."""
        view, records = self._draft.view, self._source.records
        ledger, paths = Ledger(view, self._stamps), {}
        for key, record in records.items():
            if (earlier := ledger.earlier(record)) is None:
                continue
            self._ids[key] = earlier.id
            if earlier.row is None:
                self.skips.add("imported before, and deleted since", earlier.id)
            elif not earlier.source_changed:
                self.skips.add("already in the store", earlier.id)
            elif ledger.is_as_imported(earlier.row):
                paths[key], record.date = earlier.row.path, earlier.row.created
            else:
                self.skips.add("edited in the store, whose text is kept", earlier.id)
        placement = Placement(view, self._draft.now)
        for key, record in records.items():
            if key in self._ids:
                continue
            if record.note:
                path = placement.path_like(record.note.path, lambda id_: was_undone(view, id_))
            else:
                path = placement.new_path(*composing.kind_and_title(record))
            paths[key], self._ids[key] = path, id_of(path)
        return paths

    def _move(self) -> Move | None:
        """How the notes' links must change to find, in the store, what they found in the source."""
        notes = {key: one.note for key, one in self._source.records.items() if one.note}
        new_ids = {id_of(note.path): self._ids[key] for key, note in notes.items()}
        catalogue = self._draft.view.catalogue
        is_unmoved = all(old == new for old, new in new_ids.items())
        if is_unmoved and set(new_ids).issuperset(catalogue.ids()):
            return None
        before = _names({id_of(note.path): note for note in notes.values()})
        added = _names({self._ids[key]: note for key, note in notes.items()})
        after = cache(lambda key: list({*catalogue.names(key), *added(key)}))
        return Move(new_ids, before, after, exists=lambda path: False)

    def _data(self, record: Record, path: str, move: Move | None) -> bytes:
        note = record.note
        added = {**self._defaults(record), **composing.links_of(record, self._ids)}
        stamp: dict[str, Value] = {STAMP_KEY: dict(self._stamps[record.key]._asdict())}
        if note is None:
            return _encoded(composing.new_text(record, added, stamp))
        document = note.document
        if move and (text := relink(note, move)) != document.text:
            document = Document(text)
        if record.exact is not None:
            # An exported memory stays byte for byte, unless that would lose its day or its place.
            if str(added.get("created"))[:10] == iso(self._draft.now)[:10]:
                del added["created"]
            if note.errors or not (added or document is not note.document or path != note.path):
                return record.exact
        for rel in added.keys() - {"scope", "created"}:
            if entry := document.entry(rel):
                added[rel] = [*as_list(entry.node.value), *as_list(added[rel])]
        return _encoded(composing.with_fields(document, {**record.fields, **added, **stamp}))

    def _defaults(self, record: Record) -> dict[str, Value]:
        def lacks(key: str) -> bool:
            return key not in record.fields and not (
                record.note and record.note.document.entry(key)
            )

        defaults: dict[str, Value] = {}
        if self._scope and lacks("scope"):
            defaults["scope"] = self._scope
        elif record.checkout and (project := self._project_of(record.checkout)):
            defaults["scope"] = project
        if record.date is not None and lacks("created"):
            defaults["created"] = iso(record.date)
        return defaults

    def _checked(self, record: Record, path: str, data: bytes) -> bytes:
        if len(data) > MAX_MEMORY_BYTES:
            raise Damage("the memory would be over 1 MiB; split it", code="too-large")
        if not self._draft.intent.allow_secret:
            for secret in find_secrets(data):
                raise Damage(f"it holds what looks like {secret.kind}", code="secret")
        if record.note is None:
            memory = parse(path, data)
            for error in memory.errors:  # Its line would count in a file that no one will see.
                raise Damage(error.message, code=error.code)
            self._warned += bool(memory.problems)
        elif data is not record.exact:
            # The note has been parsed, and only its header can have become too large.
            if fault := Document(data.decode()).error:
                raise Damage(str(fault), code=fault.code)
            self._warned += bool(record.note.problems)
        return data


def _names(notes: dict[str, Parsed]) -> Names:
    table = defaultdict(list)
    for memory_id, note in notes.items():
        for key, rule in names_of(memory_id, note.fields.title, note.fields.aliases):
            table[key].append((rule, memory_id))
    return lambda key: table.get(key, ())


def _encoded(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError:
        raise Damage("its text is not valid Unicode", code="encoding") from None
