"""Fills the draft of an import, which adds what is new and leaves every later edit alone."""

from collections import defaultdict
from copy import deepcopy
from dataclasses import replace
from functools import cache

from gitmem.exchange import composing
from gitmem.exchange.earlier_imports import EarlierImports, ImportStamp, was_undone
from gitmem.exchange.records import Damage, ImportRecord, ImportSource
from gitmem.model.dates import iso
from gitmem.model.document import Document
from gitmem.model.fields import as_list
from gitmem.model.header import Value
from gitmem.model.ids import id_of
from gitmem.model.links import Names, Resolver, names_of
from gitmem.model.parsing import Parsed, parse
from gitmem.model.printable import counted, printable
from gitmem.model.relinking import Move, relink
from gitmem.model.secrets import find_secrets
from gitmem.model.vocabulary import MAX_MEMORY_BYTES, STAMP_KEY
from gitmem.settings.locations import short_path
from gitmem.writes import projects
from gitmem.writes.draft import Draft
from gitmem.writes.placement import Placement


class Drafting:
    """Fills a draft with a source's records. `scope` is for the records that have none."""

    def __init__(self, draft: Draft, format: str, source: ImportSource, scope: str | None) -> None:
        self.skips = deepcopy(source.skips)
        self.new: list[str] = []
        self.updated: list[str] = []
        self._draft, self._format, self._source, self._scope = draft, format, source, scope
        self._project_of = cache(lambda folder: projects.project_here(draft, folder))
        self._ids: dict[str, str] = {}
        """For each record's key, the id of the memory that it became or will become."""
        self._with_problems = 0
        self._stamps = {}
        shown = cache(lambda path: printable(short_path(str(path))))
        for key, record in source.records.items():
            file, name = record.origin or (source.path, key)
            self._stamps[key] = ImportStamp(format, shown(file), printable(name), record.digest())

    def fill(self) -> None:
        draft = self._draft
        paths = self._choose_paths()
        move = self._link_changes()
        for done, (key, path) in enumerate(paths.items(), 1):
            record = self._source.records[key]
            with self._source.reading(record.where, self.skips):
                is_new = draft.read(path) is None
                data = self._file_bytes(record, path, move)
                self._check(record, path, data)
                draft.put(path, data)
                (self.new if is_new else self.updated).append(id_of(path))
            draft.view.cache.progress("Importing", done, len(paths))
        for name, project in self._source.projects.items() if self.new else ():
            if name not in draft.settings.projects:
                projects.enter_project(draft, name, project)
        count = counted(len(self.new) + len(self.updated), "memory")
        draft.subject = f"Import {count} from {printable(self._source.path.name)} ({self._format})"
        if self._with_problems:
            warned = counted(self._with_problems, "memory")
            draft.notes.append(f"`gitmem check` names the values that cannot be read in {warned}.")

    def _choose_paths(self) -> dict[str, str]:
        """The path of each record that is to be written, by key. The others count as skipped."""
        view, records = self._draft.view, self._source.records
        earlier_imports, paths = EarlierImports(view, self._stamps), {}
        for key, record in records.items():
            if (earlier := earlier_imports.find(record)) is None:
                continue
            self._ids[key] = earlier.id
            if earlier.row is None:
                self.skips.add("imported before, and deleted since", earlier.id)
            elif not earlier.source_changed:
                self.skips.add("already in the store", earlier.id)
            elif earlier_imports.is_as_imported(earlier.row):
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
                kind, title = composing.kind_and_title(record)
                path = placement.new_path(kind, record.name or title)
            paths[key], self._ids[key] = path, id_of(path)
        return paths

    def _link_changes(self) -> Move | None:
        """How to rewrite the notes' links so that they reach the same notes after the import."""
        notes = {key: one.note for key, one in self._source.records.items() if one.note}
        new_ids = {id_of(note.path): self._ids[key] for key, note in notes.items()}
        catalogue = self._draft.view.catalogue
        is_unmoved = all(old == new for old, new in new_ids.items())
        if is_unmoved and set(new_ids).issuperset(catalogue.ids()):
            return None
        before = _names({id_of(note.path): note for note in notes.values()})
        added = _names({self._ids[key]: note for key, note in notes.items()})
        after = Resolver(lambda key: list({*catalogue.names(key), *added(key)}))
        return Move(new_ids, before, after, exists=lambda path: False)

    def _file_bytes(self, record: ImportRecord, path: str, move: Move | None) -> bytes:
        note = record.note
        added = {**self._defaults(record), **composing.links_of(record, self._ids)}
        stamp: dict[str, Value] = {STAMP_KEY: dict(self._stamps[record.key]._asdict())}
        if note is None:
            body = composing.relinked(record, self._ids, self._draft.view.layout.file(path))
            return _encoded(composing.new_text(replace(record, body=body), added, stamp))
        document = note.document
        if move and (text := relink(note, move)) != document.text:
            document = Document(text)
        if record.exact is not None:
            # An exported memory keeps its bytes, unless it needs a new date, scope, link or path.
            if str(added.get("created"))[:10] == iso(self._draft.now)[:10]:
                del added["created"]
            if note.errors or not (added or document is not note.document or path != note.path):
                return record.exact
        for rel in added.keys() - {"scope", "created"}:
            if entry := document.entry(rel):
                added[rel] = [*as_list(entry.node.value), *as_list(added[rel])]
        return _encoded(composing.with_fields(document, {**record.fields, **added, **stamp}))

    def _defaults(self, record: ImportRecord) -> dict[str, Value]:
        def lacks(key: str) -> bool:
            in_note = record.note and record.note.document.entry(key)
            return key not in record.fields and not in_note

        defaults: dict[str, Value] = {}
        if self._scope and lacks("scope"):
            defaults["scope"] = self._scope
        elif record.checkout and (project := self._project_of(record.checkout)):
            defaults["scope"] = project
        if record.date is not None and lacks("created"):
            defaults["created"] = iso(record.date)
        return defaults

    def _check(self, record: ImportRecord, path: str, data: bytes) -> None:
        if len(data) > MAX_MEMORY_BYTES:
            raise Damage("the memory would be over 1 MiB; split it", code="too-large")
        if not self._draft.intent.allow_secret:
            for secret in find_secrets(data):
                raise Damage(f"it holds what looks like {secret.kind}", code="secret")
        if record.note is None:
            memory = parse(path, data)
            for error in memory.errors:  # With no line number, as no one will see this file.
                raise Damage(error.message, code=error.code)
            if memory.problems:
                self._with_problems += 1
        elif data is not record.exact:
            # The note was parsed earlier and only its header has changed, so check only that.
            if fault := Document(data.decode()).error:
                raise Damage(str(fault), code=fault.code)
            if record.note.problems:
                self._with_problems += 1


def _names(notes: dict[str, Parsed]) -> Names:
    table = defaultdict(list)
    for memory_id, note in notes.items():
        for key, rule in names_of(memory_id, note.fields.title, note.fields.aliases):
            table[key].append((rule, memory_id))
    return Resolver(lambda key: table.get(key, ()))


def _encoded(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError:
        raise Damage("its text is not valid Unicode", code="encoding") from None
