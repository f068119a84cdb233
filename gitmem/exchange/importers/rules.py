"""A rules file such as `CLAUDE.md` or `AGENTS.md`: a memory for each heading that has text."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import pyromark

from gitmem.exchange.managed_block import find_block
from gitmem.exchange.notes import date_of, read_note
from gitmem.exchange.records import ImportRecord, ImportSource
from gitmem.model.document import Document, tidy_body
from gitmem.model.header import Value
from gitmem.settings.locations import personal_folder

NAMES = (
    *("agents.md", "agent.md", "agents.override.md", "claude.md", "claude.local.md", "gemini.md"),
    *("copilot-instructions.md", ".cursorrules", ".windsurfrules", ".clinerules"),
)


class RuleHeading(NamedTuple):
    level: int
    title: str
    start: int
    end: int
    """`start` and `end` are offsets in bytes."""


def read(source: ImportSource) -> None:
    file = source.path
    with source.reading(str(file)):
        note = read_note("rules.md", file)
        text = _without_block(source, note.document).encode()
        headings = [RuleHeading(7, file.name, 0, 0), *_headings(text.decode())]
        ends = [*(heading.start for heading in headings[1:]), len(text)]
        trail: list[RuleHeading] = []
        uses: Counter[str] = Counter()
        date, line = date_of(note, file), note.document.line_at(note.document.body_start)
        for heading, end in zip(headings, ends, strict=True):
            trail = [*(above for above in trail if above.level < heading.level), heading]
            section = " > ".join(one.title for one in trail)
            if body := tidy_body(text[heading.end : end].decode()):
                uses[section] += 1
                key = section if uses[section] == 1 else f"{section} ({uses[section]})"
                fields: dict[str, Value] = {"type": "rule", **note.document.fields}
                fields["title"] = heading.title
                if len(trail) > 1:
                    fields["section"] = section
                record = ImportRecord(f"{file}:{line}", key, fields, body, date=date)
                if source.store_root == personal_folder():
                    record.checkout = str(file.parent)
                source.add(record)
            line += text.count(b"\n", heading.start, end)


def _without_block(source: ImportSource, document: Document) -> str:
    """The body, in which gitmem's own block has become blank lines."""
    block = find_block(document)
    text, start = document.text, document.body_start
    if block is None:
        return text[start:]
    source.skips.add("the block that `gitmem export` wrote", source.path.name)
    return text[start : block[0]] + "\n" * text.count("\n", *block) + text[block[1] :]


def _headings(text: str) -> Iterator[RuleHeading]:
    """The document's own headings: none inside a list, a quotation or a code block."""
    depth = 0
    words: list[str] = []
    events: Any = pyromark.events_with_range(text)
    for event, span in events:
        kind, detail = next(iter(event.items())) if isinstance(event, dict) else ("Text", " ")
        depth += {"Start": 1, "End": -1}.get(kind, 0)
        if kind == "Start" and depth == 1:
            words = []
        elif kind in ("Text", "Code"):
            words.append(detail)
        elif kind == "End" and not depth and isinstance(detail, dict) and "Heading" in detail:
            level = int(detail["Heading"][1])
            yield RuleHeading(level, "".join(words).strip(), span["start"], span["end"])
