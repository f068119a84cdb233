"""Claude Code's auto memory: for each project an index, and a markdown file for each topic."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from gitmem.exchange import auto_memory
from gitmem.exchange.auto_memory import ClaudeProject
from gitmem.exchange.notes import record_of, require_valid
from gitmem.exchange.records import ImportRecord, ImportSource, values_of
from gitmem.model.dates import parse_date
from gitmem.model.fields import keyed
from gitmem.model.ids import EXTENSION, folder_of, last_segment, name_key
from gitmem.model.parsing import Parsed
from gitmem.model.slugs import slugify

# Claude Code moves the keys that it does not know under `metadata`.
_MOVED = (
    *("type", "aliases", "tags", "tier", "class", "importance", "confidence", "status"),
    *("created", "stale_after", "sources", "applies_to", "when"),
)
# A line that begins by naming a file, after any bullet, number, emphasis or short label.
_ENTRY = re.compile(
    r"[\W\d]{0,20}?(?:[^\[\]:|]{1,60}[:|]\W{0,8}?)?"
    r"(?:\[[^\]]*\]\(<?(?:\./)?([^)>#]+\.md)[^)]*\)|\[\[([^\]|#]+)[^\]]*\]\]|([\w./-]+\.md)\b)"
    r"[\s*_`|:–—-]*(.*)"
)
# What else an index has: headings, comments, rules, a table's head, its date, words about itself.
_FRAME = re.compile(
    r"(?ms)<!--.*?(?:-->|\Z)|^#[^\n]*|^\S[^\n]*\n[ \t|:=-]{3,}$|^[ \t*_=-]+$"
    r"|^\*\*[^\n*]{1,40}\*\*:?$|^[>*_ ]*(?i:(?:last )?updated)[:*_ ]+[\d/.-]+[*_ ]*$"
    r"|^(?![ \t]*[-*+] |[^\n]*\.md)(?=[^\n]*\b(?i:index|memories|memory files)\b)[^\n]{1,200}$"
)


def read(source: ImportSource) -> None:
    folders = auto_memory.memory_folders(source.path)
    if not folders and not (source.path / "projects").is_dir():
        folders = [source.path]  # `autoMemoryDirectory` can put a memory folder anywhere.
    for project in auto_memory.projects_in(source, folders):
        summaries: dict[str, str] = {}
        for path, file in project.files:
            with source.reading(str(file)):
                _read_file(source, project, path, file, summaries)
    _add_aliases(source.records.values())


def _add_aliases(records: Iterable[ImportRecord]) -> None:
    """Claude Code writes `[[user-role]]` for `user_role.md`, so that name becomes an alias."""
    notes = [(record, record.note) for record in records if record.note]
    linked = {
        (folder_of(note.path), name_key(link.name))
        for _, note in notes
        for link in note.markup.links
        if link.wiki
    }
    for record, note in notes:
        stem = name_key(last_segment(note.path))
        title = name_key(str(record.fields.get("title", note.fields.title)))
        spellings = sorted({stem.replace("_", "-"), stem.replace("-", "_")} - {stem, title})
        if names := [one for one in spellings if (folder_of(note.path), one) in linked]:
            record.fields["aliases"] = list(dict.fromkeys([*note.fields.aliases, *names]))


def _read_file(
    source: ImportSource, project: ClaudeProject, path: str, file: Path, summaries: dict[str, str]
) -> None:
    """Add one file's record. The index is read first, and fills `summaries` for the others."""
    scope = slugify(project.name, "project")
    note = require_valid(auto_memory.read_memory(f"{scope}/{path}", file))
    if auto_memory.is_index(path) and _read_index(note, summaries):
        source.skips.add("an index of other files", note.path)
        return
    if not note.document.text.strip():
        source.skips.add("empty", note.path)
        return
    record = record_of(note, file)
    record.checkout = project.checkout
    _map_header(record, note, scope, summaries.get(path))
    source.add(record)


def _read_index(note: Parsed, summaries: dict[str, str]) -> bool:
    """Fill `summaries` with what it says of each file. True if it says nothing else."""
    # A rule under an entry must not pass for the underline of a heading.
    body = re.sub(r"(?m)^((?=.*\.md).*)\n(?=[-=]{3,}$)", r"\1\n\n", note.document.body)
    lines = [line for line in _FRAME.sub("", body).split("\n") if line.strip()]
    is_only_index, path = True, None
    for line in lines:
        if entry := _ENTRY.fullmatch(line.strip()):
            path = entry[1] or entry[3] or entry[2].removesuffix(EXTENSION) + EXTENSION
            summaries[path := unquote(path)] = entry[4].strip(" |")
        elif path and line[0] in " \t" and not line.lstrip().startswith(("- ", "* ")):
            summaries[path] = f"{summaries[path]} {line.strip()}".strip()
        else:
            is_only_index = False
    return is_only_index


def _map_header(record: ImportRecord, note: Parsed, scope: str, summary: str | None) -> None:
    header, known = keyed(note.document.fields), auto_memory.header_of(note)
    wanted = {
        **{key: known.get(key) for key in _MOVED},
        "title": known.get("title") or known.get("name"),
        "description": known.get("description") or summary,
        "scope": known.get("scope") or scope,
        "session": known.get("originsessionid"),
    }
    record.fields = {key: value for key, value in values_of(wanted).items() if key not in header}
    if "scope" in known:
        record.checkout = None
    with suppress(KeyError, ValueError):
        record.date = parse_date(str(known["modified"]))
