"""Makes a record of each section of each rules file, and of the files that they include."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from gitmem.exchange.host_places import RULES_NAMES
from gitmem.exchange.importers.rules import headers, places
from gitmem.exchange.importers.rules.links import RulesFile, find_targets, without_mdc_links
from gitmem.exchange.importers.rules.sections import Section, section_at, sections_of
from gitmem.exchange.managed_block import find_block
from gitmem.exchange.notes import date_of
from gitmem.exchange.records import ImportRecord, ImportSource
from gitmem.model.header import Value
from gitmem.model.ids import fold
from gitmem.model.includes import Include, includes_in
from gitmem.model.parsing import Parsed, parse
from gitmem.model.relinking import Splice, spliced
from gitmem.settings.locations import personal_folder
from gitmem.vcs.ignores import is_ignored
from gitmem.writes.add import title_from

_COMMENT = re.compile(r"(?s)<!--.*?(?:-->|\Z)")
_LIKE_A_FILE = re.compile(r"(?i)~?\.{0,2}/.*|.*\.mdc?")
# Chinese and Japanese have no spaces, and some two characters to a word.
_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|[^\s\u3040-\u9fff]+")
_WORDS_OF_A_RULE = 3
_LINK = re.compile(r"!?\[([^\[\]\n]*)\]\([^()\n]*\)")
_NO_WORDS = re.compile(r"(?:[^\w\n<]*+(?:<[^<>\n]*> *)?\n)*+")
_PASSED_ON = ("tier", "applies_to")


class _Waiting(NamedTuple):
    """A file to read, with what it takes from the place where it is included."""

    file: Path
    folder: Path
    """The folder that its rules are about."""
    fields: dict[str, Value]
    trail: tuple[str, ...] = ()
    lead_ins: tuple[str, ...] = ()
    via: tuple[Path, ...] = ()
    is_core: bool = False


def read(source: ImportSource) -> None:
    given = source.path
    files, others = places.rules_files(source, given) if given.is_dir() else ([given], {})
    top = given if given.is_dir() else given.parent
    waiting = [_Waiting(file, places.governed_folder(file, top), {}) for file in files]
    reader = _RulesReader(source)
    for one in waiting:
        if (real := one.file.resolve()) not in reader.files:
            with source.reading(str(one.file)):
                waiting += reader.read(one, real)
                source.rules_files.append(one.file)
    for name, file in others.items():
        if file.resolve() not in reader.files:
            source.skips.add("not a rules file", name)
    find_targets(reader.files, source.store_root)


class _RulesReader:
    def __init__(self, source: ImportSource) -> None:
        self.source = source
        self.files: dict[Path, RulesFile] = {}
        self._first_with: dict[str, ImportRecord] = {}
        """By digest. Many projects keep one text in a file for each host."""

    def read(self, waiting: _Waiting, real: Path) -> list[_Waiting]:
        """Add a file's records, and give the files that it includes."""
        file, root = waiting.file, self._root_of(waiting.folder)
        note = self._without_block(headers.read_rules(file), file)
        note, includes = self._without_includes(note, waiting, root)
        fields = self._fields(note, waiting, root)
        is_core = _is_always_loaded(note, waiting) and fields.keys().isdisjoint(_PASSED_ON)
        sections, date = list(sections_of(note)), date_of(note, file)
        rules = self.files[real] = RulesFile(file, root, note, sections, [])
        including = {section_at(sections, include.start) for include, _ in includes}
        for number, section in enumerate(sections):
            record = self._record(rules, section, waiting, fields, number not in including)
            if record:
                record.date, record.via, record.is_core = date, waiting.via, is_core
                if self.source.store_root == personal_folder():
                    record.checkout = str(waiting.folder)
                record = self._add(record)
            rules.records.append(record)
        passed_on = {key: value for key, value in fields.items() if key in _PASSED_ON}
        found = []
        for include, target in includes:
            included = _Waiting(
                target, waiting.folder, passed_on, via=(*waiting.via, file), is_core=is_core
            )
            if include.stands_alone:
                at = sections[section_at(sections, include.start)]
                trail = (*waiting.trail, *_named(at.trail, file))
                included = included._replace(trail=trail, lead_ins=at.lead_ins)
            found.append(included)
        return found

    def _root_of(self, folder: Path) -> Path:
        """The project's top folder. Without git, the folder that was named may be it."""
        given = self.source.path
        return places.project_of(folder, given if folder.is_relative_to(given) else folder)

    def _without_block(self, note: Parsed, file: Path) -> Parsed:
        if (block := find_block(note.document)) is None:
            return note
        self.source.skips.add("the block that `gitmem export` wrote", file.name)
        return _without(note, [block])

    def _without_includes(
        self, note: Parsed, waiting: _Waiting, root: Path
    ) -> tuple[Parsed, list[tuple[Include, Path]]]:
        """The note without the lines that only include, and the includes that can be followed."""
        followed, cuts, document = [], [], note.document
        for include in includes_in(document.text):
            if include.start < document.body_start:
                continue
            # Cursor's paths start from the project, and the others' from the file.
            tries = (top / include.path for top in (waiting.file.parent, waiting.folder))
            target = next(
                (Path(os.path.normpath(one)) for one in tries if os.path.isfile(one)), None
            )
            if target is None and not _LIKE_A_FILE.fullmatch(include.path):
                continue  # A person, a package or a decorator.
            if cause := _why_not_followed(include.path, target, root):
                where = f"{waiting.file.name}:{document.line_at(include.start)}"
                self.source.skips.add(f"an included file {cause}", f"{include.path} ({where})")
            elif target:
                followed.append((include, target))
            if include.stands_alone and (target is None or places.is_text(target)):
                cuts.append((include.start, include.end))
        return _without(note, cuts), followed

    def _fields(self, note: Parsed, waiting: _Waiting, root: Path) -> dict[str, Value]:
        fields = headers.fields_of(note.document)
        with suppress(ValueError):
            if below := waiting.folder.relative_to(root).parts:
                own = fields.pop("applies_to", None)
                if own or "applies_to" not in waiting.fields:
                    fields["applies_to"] = headers.within("/".join(below), own)
        return waiting.fields | fields

    def _record(
        self,
        rules: RulesFile,
        section: Section,
        waiting: _Waiting,
        fields: dict[str, Value],
        is_alone: bool,
    ) -> ImportRecord | None:
        file, header = rules.file, {key: str(value) for key, value in fields.items()}
        where = f"{file}:{rules.note.document.line_at(section.start)}"
        given = header.get("title") or header.get("name", "")
        trail = [*waiting.trail, *_named((given, *section.trail), file)]
        text = self._text(section, where, header.get("description", ""), is_alone)
        if not text:
            return None
        if not section.trail and not given and not waiting.trail:
            trail = [_title_of(header.get("description") or text)]
        fields = {**fields, "title": " > ".join(_distinct(trail))}
        if len(section.trail) > 1:
            fields["section"] = " > ".join(section.trail)
        body = "\n\n".join([*waiting.lead_ins, *section.lead_ins, text])
        body = without_mdc_links(body, waiting.folder, file)
        name = section.key or file.name
        record = ImportRecord(where, f"{file}#{name}", fields, body, origin=(file, name))
        record.name = trail[-1] if trail else ""
        return record

    def _text(self, section: Section, where: str, description: str, is_alone: bool) -> str:
        """What a section says. One that says nothing is listed, unless others carry its heading."""
        if _COMMENT.sub("", section.text).strip():
            return section.text
        if section.text:
            self.source.skips.add("only a comment", where)
        elif is_alone and not section.has_subsections:
            # `## Never commit to main` needs no more words, and nor does a description.
            said = section.trail[-1] if section.trail else description
            if len(_WORD.findall(said)) >= _WORDS_OF_A_RULE:
                return said
            self.source.skips.add("a heading with no text" if section.trail else "empty", where)
        return ""

    def _add(self, record: ImportRecord) -> ImportRecord:
        first = self._first_with.setdefault(record.digest(), record)
        if first is record:
            self.source.add(record)
        else:
            first.is_core |= record.is_core
            self.source.skips.add("a repeat of an earlier record", record.where)
        return first


def _is_always_loaded(note: Parsed, waiting: _Waiting) -> bool:
    if waiting.via:
        return waiting.is_core
    is_default = places.is_loaded_by_default(waiting.file, waiting.folder)
    return is_default and not headers.has_a_trigger(note.document)


def _why_not_followed(written: str, target: Path | None, root: Path) -> str:
    if written.startswith("~") or (target and not target.resolve().is_relative_to(root)):
        return "that is outside the project"
    if target is None:
        return "that is not there"
    if not places.is_text(target):
        return "that is not markdown"
    return "that git ignores" if is_ignored(str(target)) else ""


def _without(note: Parsed, spans: list[tuple[int, int]]) -> Parsed:
    """The note with these spans blank. Every other character keeps its offset and its line."""
    text = note.document.text
    blanks = [Splice(start, end, re.sub(".", " ", text[start:end])) for start, end in spans]
    return parse(note.path, spliced(text, blanks).encode()) if spans else note


def _title_of(text: str) -> str:
    """The first line that has words. A link there would not lead from the store where it led."""
    text = _COMMENT.sub("", text).strip()
    return title_from(_LINK.sub(r"\1", _NO_WORDS.sub("", text, count=1) or text))


def _named(trail: tuple[str, ...], file: Path) -> list[str]:
    """The headings that say something: many files open with their own name."""
    return [one for one in trail if one and fold(one) not in (fold(file.name), *RULES_NAMES)]


def _distinct(trail: list[str]) -> Iterator[str]:
    pairs = zip(["", *trail], trail, strict=False)
    return (one for before, one in pairs if fold(one) != fold(before))
