"""Finds what each link of a rules file led to, so that it can lead there from the store."""

import os
import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from gitmem.exchange.importers.rules.sections import Section, section_at
from gitmem.exchange.notes import files_under
from gitmem.exchange.records import ImportRecord, ImportSource, target_key
from gitmem.model.document import Document
from gitmem.model.ids import EXTENSION, name_key
from gitmem.model.links import WrittenLink, anchor_keys
from gitmem.model.markup import read_markup
from gitmem.model.parsing import Parsed
from gitmem.model.vocabulary import PLAIN_RELATION

_MDC_LINK = re.compile(r"`[^`\n]*`|(?<=\]\()mdc:([^\s()#]+)")


class RulesFile(NamedTuple):
    file: Path
    root: Path
    """The top folder of its project."""
    note: Parsed
    sections: list[Section]
    records: list[ImportRecord | None]
    """The record of each section, if it has one."""


def without_mdc_links(text: str, folder: Path, file: Path) -> str:
    """Cursor's `[a](mdc:docs/a.md)`, which starts from `folder`, as a link from the file."""

    def relative(found: re.Match[str]) -> str:
        if found[1] and os.path.exists(target := folder / unquote(found[1])):
            return quote(Path(os.path.relpath(target, file.parent)).as_posix())
        return found[0]

    return _MDC_LINK.sub(relative, text)


def find_targets(files: dict[Path, RulesFile], store_root: str) -> None:
    """Fill in each record's `targets`. `files` has every file that was read, by its real path."""
    anchors = {real: _records_by_anchor(rules) for real, rules in files.items()}
    notes_in = cache(lambda root: _notes_by_name(root, store_root))
    for rules in files.values():
        for record in filter(None, rules.records):
            for link in read_markup(Document(record.body)).links:
                if (key := target_key(link)) in record.targets:
                    continue
                path = _note_of(link, rules, notes_in) if link.wiki else _path_of(link.name, rules)
                if not path or (link.wiki and path.is_relative_to(store_root)):
                    continue
                inside = anchors.get(path.resolve(), {})
                found = next(
                    (inside[one] for one in anchor_keys(link.anchor) if one in inside), None
                )
                if found or link.name:
                    record.targets[key] = found.key if found else path


def _path_of(name: str, rules: RulesFile) -> Path | None:
    if not name:
        return rules.file
    # Agents work from the project's root, so many authors write paths from there.
    starts = [rules.root] if name.startswith("/") else [rules.file.parent, rules.root]
    paths = (os.path.normpath(start / name.lstrip("/")) for start in starts)
    return next((Path(path) for path in paths if os.path.exists(path)), None)


def _note_of(
    link: WrittenLink, rules: RulesFile, notes_in: Callable[[Path], dict[str, list[Path]]]
) -> Path | None:
    """The file that a wikilink names: by its path, or as Obsidian does, by the end of that."""
    if link.rel != PLAIN_RELATION:
        return None  # A relation is between memories.
    for name in (link.name + EXTENSION, link.name):
        if (path := _path_of(name, rules)) and path.is_file():
            return path
    found = notes_in(rules.root).get(name_key(link.name), [])
    return found[0] if len(found) == 1 else None


def _notes_by_name(root: Path, store_root: str) -> dict[str, list[Path]]:
    notes = defaultdict(list)
    # Any other root may be a whole home folder.
    if any(os.path.exists(root / mark) for mark in (".git", ".obsidian")):
        with suppress(OSError):
            for name, file in files_under(ImportSource(root, store_root, True), root, (), True):
                segments = name_key(name).split("/")
                for cut in range(len(segments)):
                    notes["/".join(segments[cut:])].append(file)
    return notes


def _records_by_anchor(rules: RulesFile) -> dict[str, ImportRecord]:
    """A heading with no text of its own leads to the next record, and no anchor to the first."""
    following = list(rules.records)
    for number in reversed(range(len(following) - 1)):
        following[number] = following[number] or following[number + 1]
    places = [("", 0), ("top", 0), *((one.key, one.start) for one in rules.note.markup.places)]
    found = ((key, following[section_at(rules.sections, start)]) for key, start in places)
    return {key: record for key, record in found if record}
