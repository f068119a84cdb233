"""Fills the draft of an import, which adds what is new and leaves every later edit alone."""

import os
from collections import defaultdict
from copy import deepcopy
from dataclasses import replace
from functools import cache
from pathlib import Path

from gitmem.delivery.rule_sources import RULES_FORMAT, RuleSources
from gitmem.exchange import composing
from gitmem.exchange.earlier_imports import EarlierImports, was_undone
from gitmem.exchange.records import Damage, ImportRecord, ImportSource
from gitmem.index.catalogue import Row
from gitmem.model import editing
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
from gitmem.reads.imported import ImportStamp, is_as_imported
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
        self.retired: list[str] = []
        self.kept: list[str] = []
        self._draft, self._format, self._source, self._scope = draft, format, source, scope
        self._project_of = cache(lambda folder: projects.project_here(draft, folder))
        self._ids: dict[str, str] = {}
        """For each record's key, the id of the memory that it became or will become."""
        self._with_problems = 0
        self._rule_sources = RuleSources(draft.view)
        self._stamp_of_file = cache(self._new_stamp)
        self._stamps = {key: self._stamp_of(record) for key, record in source.records.items()}

    def fill(self) -> None:
        draft = self._draft
        earlier_imports = EarlierImports(draft.view, self._format, self._stamps)
        paths = self._choose_paths(earlier_imports)
        self._retire_dropped(earlier_imports)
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
        if self.retired:
            draft.subject += f", and retire {len(self.retired):,}"
        if self._with_problems:
            warned = counted(self._with_problems, "memory")
            draft.notes.append(f"`gitmem check` names the values that cannot be read in {warned}.")

    def _new_stamp(self, file: Path) -> ImportStamp:
        name = self._rule_sources.name_in_project(str(file)) if self._format == RULES_FORMAT else ""
        return ImportStamp(self._format, printable(short_path(str(file))), "", "", printable(name))

    def _stamp_of(self, record: ImportRecord) -> ImportStamp:
        file, name = record.origin or (self._source.path, record.key)
        via = (Path(os.path.relpath(one, file.parent)).as_posix() for one in record.via)
        return self._stamp_of_file(file)._replace(
            id=printable(name), digest=record.digest(), via=tuple(map(printable, via))
        )

    def _choose_paths(self, earlier_imports: EarlierImports) -> dict[str, str]:
        """The path of each record that is to be written, by key. The others count as skipped."""
        view, records, paths = self._draft.view, self._source.records, {}
        found = {key: one for key in records if (one := earlier_imports.find(records[key]))}
        changing = {one.id for one in found.values() if one.source_changed}
        for key, earlier in found.items():
            record, row = records[key], earlier.row
            is_left_behind = earlier.id in changing and not earlier.source_changed
            if is_left_behind and row and is_as_imported(view, row):
                continue  # Two files shared this text, and its memory follows the other one.
            self._ids[key] = earlier.id
            if row is None:
                self.skips.add("imported before, and deleted since", earlier.id)
            elif not (earlier.source_changed or self._needs_renewal(record, row)):
                self.skips.add("already in the store", earlier.id)
            elif is_as_imported(view, row):
                paths[key], record.date = row.path, row.created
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

    def _needs_renewal(self, record: ImportRecord, row: Row) -> bool:
        """Whether a rule with the same text has come back, become core, or moved to this file."""
        view = self._draft.view
        if self._format != RULES_FORMAT or not is_as_imported(view, row):
            return False
        return (
            ("retired" in row.inactive and "retired" not in record.fields)
            or (record.is_core and row.tier != "core")
            or self._rule_sources.has_left_its_file(row, view.catalogue.contents(row.number))
        )

    def _retire_dropped(self, earlier_imports: EarlierImports) -> None:
        """Retire the rules that their files no longer have, unless someone has edited them."""
        draft, in_use = self._draft, set(self._ids.values())
        files = [self._stamp_of_file(file) for file in self._source.rules_files]
        dropped = {row.id: row for row in earlier_imports.dropped_from(files)}
        for memory_id in sorted(dropped.keys() - in_use):
            row = dropped[memory_id]
            if not is_as_imported(draft.view, row):
                self.kept.append(memory_id)
                continue
            mark: Value = {**draft.signature(), "reason": "Its rules file no longer has it."}
            with draft.editing(row.path) as memory:
                draft.save(row.path, editing.set_field(memory.document, "retired", mark))
            self.retired.append(memory_id)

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
        stamp: dict[str, Value] = {STAMP_KEY: self._stamps[record.key].as_value()}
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
        if record.is_core:
            defaults["tier"] = "core"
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
