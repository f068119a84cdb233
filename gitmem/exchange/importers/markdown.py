"""A folder of markdown, or one file: a vault, a wiki, decision records, an OKF bundle."""

import re

from gitmem.exchange.importers.rules.places import HIDDEN_NAMES, holds_rules
from gitmem.exchange.notes import note_bytes, note_files, record_of, require_valid
from gitmem.exchange.records import ImportSource
from gitmem.model.ids import last_segment
from gitmem.model.links import PLACEHOLDER
from gitmem.model.parsing import parse

_INDEX = "index.md"


def read(source: ImportSource) -> None:
    found = note_files(source, source.path, obeys_ignores=True)
    files = sorted(found, key=lambda pair: pair[0].lower() != _INDEX)
    for name in HIDDEN_NAMES:
        if holds_rules(source.path / name):
            source.skips.add("rules for agents, which `--from rules` imports", name)
    is_bundle = False
    for path, file in files:
        with source.reading(str(file)):
            note = parse(path, note_bytes(file))
            if note.document.error and re.search(PLACEHOLDER, note.document.header):
                source.skips.add("a template, whose header is not filled in", path)
                continue
            require_valid(note)
            is_bundle = is_bundle or (
                path.lower() == _INDEX and note.document.entry("okf_version") is not None
            )
            if is_bundle and last_segment(path).lower() == _INDEX:
                source.skips.add("an index of other files", path)
            elif not note.document.text.strip():
                source.skips.add("empty", path)
            else:
                source.add(record_of(note, file))
