"""Finds what each link of a rules file led to, so that it can lead there from the store."""

import os
import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from gitmem.exchange.importers.rules.sections import Section, section_at
from gitmem.exchange.records import ImportRecord
from gitmem.model.document import Document
from gitmem.model.links import WrittenLink, anchor_keys
from gitmem.model.markup import read_markup
from gitmem.model.parsing import Parsed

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


def find_targets(files: dict[Path, RulesFile]) -> None:
    """Fill in each record's `targets`. `files` has every file that was read, by its real path."""
    anchors = {real: _records_by_anchor(rules) for real, rules in files.items()}
    for rules in files.values():
        for record in filter(None, rules.records):
            for link in read_markup(Document(record.body)).links:
                if link.wiki or link.text in record.targets or not (path := _path_of(link, rules)):
                    continue
                inside = anchors.get(path.resolve(), {})
                found = next(
                    (inside[key] for key in anchor_keys(link.anchor) if key in inside), None
                )
                if found or link.name:
                    record.targets[link.text] = found.key if found else path


def _path_of(link: WrittenLink, rules: RulesFile) -> Path | None:
    if not link.name:
        return rules.file
    # Agents work from the project's root, so many authors write paths from there.
    starts = [rules.root] if link.name.startswith("/") else [rules.file.parent, rules.root]
    paths = (os.path.normpath(start / link.name.lstrip("/")) for start in starts)
    return next((Path(path) for path in paths if os.path.exists(path)), None)


def _records_by_anchor(rules: RulesFile) -> dict[str, ImportRecord]:
    """A heading with no text of its own leads to the next record, and no anchor to the first."""
    following = list(rules.records)
    for number in reversed(range(len(following) - 1)):
        following[number] = following[number] or following[number + 1]
    places = [("", 0), ("top", 0), *((one.key, one.start) for one in rules.note.markup.places)]
    found = ((key, following[section_at(rules.sections, start)]) for key, start in places)
    return {key: record for key, record in found if record}
