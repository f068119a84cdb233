"""Claude Code's auto memory: for each project an index, and a markdown file for each topic."""

import re
from contextlib import suppress
from pathlib import Path

from gitmem.exchange import auto_memory
from gitmem.exchange.auto_memory import INDEX, ClaudeProject
from gitmem.exchange.notes import record_of, require_valid
from gitmem.exchange.records import ImportRecord, ImportSource, values_of
from gitmem.model.dates import parse_date
from gitmem.model.fields import keyed
from gitmem.model.parsing import Parsed
from gitmem.model.slugs import slugify

_ENTRY = re.compile(r"\s*[-*] +\[([^\]]*)\]\((?:\./)?([^)]+\.md)\)[\s:–—-]*(.*)")


def read(source: ImportSource) -> None:
    folders = auto_memory.memory_folders(source.path)
    if not folders and not (source.path / "projects").is_dir():
        folders = [source.path]  # `autoMemoryDirectory` can put a memory folder anywhere.
    for project in auto_memory.projects_in(source, folders):
        summaries: dict[str, str] = {}
        for path, file in project.files:
            with source.reading(str(file)):
                _read_file(source, project, path, file, summaries)


def _read_file(
    source: ImportSource, project: ClaudeProject, path: str, file: Path, summaries: dict[str, str]
) -> None:
    """Add one file's record. The index is read first, and fills `summaries` for the others."""
    scope = slugify(project.name, "project")
    note = require_valid(auto_memory.read_memory(f"{scope}/{path}", file))
    if path == INDEX:
        lines = [line for line in note.document.body.split("\n") if line.strip()[:1] not in "#"]
        entries = list(filter(None, map(_ENTRY.fullmatch, lines)))
        summaries.update((entry[2], entry[3].strip()) for entry in entries)
        if len(entries) == len(lines):
            source.skips.add("an index of other files", note.path)
            return
    if not note.document.text.strip():
        source.skips.add("empty", note.path)
        return
    record = record_of(note, file)
    record.checkout = project.checkout
    _map_header(record, note, scope, summaries.get(path))
    source.add(record)


def _map_header(record: ImportRecord, note: Parsed, scope: str, summary: str | None) -> None:
    header, known = keyed(note.document.fields), auto_memory.header_of(note)
    wanted = {
        "type": known.get("type"),
        "title": known.get("name"),
        "description": summary,
        "scope": scope,
        "session": known.get("originsessionid"),
    }
    record.fields = {key: value for key, value in values_of(wanted).items() if key not in header}
    if "scope" in header:
        record.checkout = None
    with suppress(KeyError, ValueError):
        record.date = parse_date(str(known["modified"]))
