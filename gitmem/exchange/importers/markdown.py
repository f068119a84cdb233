"""A folder of markdown, or one file: a vault, a wiki, decision records, an OKF bundle."""

from gitmem.exchange.importers.rules.places import HIDDEN_NAMES, holds_rules
from gitmem.exchange.notes import note_files, read_note, record_of
from gitmem.exchange.records import ImportSource
from gitmem.model.ids import last_segment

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
            note = read_note(path, file)
            is_bundle = is_bundle or (
                path.lower() == _INDEX and note.document.entry("okf_version") is not None
            )
            if is_bundle and last_segment(path).lower() == _INDEX:
                source.skips.add("an index of other files", path)
            elif not note.document.text.strip():
                source.skips.add("empty", path)
            else:
                source.add(record_of(note, file))
