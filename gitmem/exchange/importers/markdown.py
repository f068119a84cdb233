"""A folder of markdown, or one file: a vault, a wiki, decision records, an OKF bundle."""

from gitmem.exchange.notes import note_files, read_note, record_of
from gitmem.exchange.records import ImportSource
from gitmem.model.ids import last_segment


def read(source: ImportSource) -> None:
    files = sorted(note_files(source, source.path), key=lambda pair: pair[0] != "index.md")
    is_bundle = False
    for path, file in files:
        with source.reading(str(file)):
            note = read_note(path, file)
            is_bundle = is_bundle or (path == "index.md" and "okf_version" in note.document.fields)
            if is_bundle and last_segment(path) == "index.md":
                source.skips.add("an index of other files", path)
            elif not note.document.text.strip():
                source.skips.add("empty", path)
            else:
                source.add(record_of(note, file))
