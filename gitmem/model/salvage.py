"""Reads, line by line, what hides a memory in a header with a typo. What is hidden stays hidden."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from gitmem.model.document import Document
from gitmem.model.fields import Fields, Stated, read_fields
from gitmem.model.links import WrittenLink
from gitmem.model.problems import Problem, problem
from gitmem.model.vocabulary import SUPERSESSION, canonical_key, is_known_key
from gitmem.model.wikilinks import WIKILINK, wikilink

_MARKS = ("retired", "disputed")
_LIMITS = ("scope", "status", "stale_after")
# A key, whatever stands for its colon, and its value with the lines that carry it on.
_ENTRY = (
    r"""(?m)^[ \t]*["']?([A-Za-z][\w-]*)["']?[ \t]*[:;=]?(?=(.*(?:\r?\n(?:[ \t]|- ).*){0,30}))"""
)
_SIGNED = r"(?s)\s*\{?\s*by\s*:.*\breason\s*:"
_UNSET = r"(?i)\s*(false|no|off|0|null|~|\[\]|)\s*"
# A header whose `---` lines are damaged runs to the first blank line.
_UNFENCED = r"\ufeff?\s*(?:\S{0,3}[-–—]\S{0,4}[ \t]*\r?\n)?[\w-]+:.*(?:\n[^\r\n].*)*"


def with_hiding_salvaged(
    document: Document, path: str, fields: Fields
) -> tuple[Fields, list[Problem]]:
    """The fields with each mark that the header has, though it does not parse or misspells it."""
    salvaged: dict[str, Any] = {}
    problems: list[Problem] = []
    if not (document.error or "reason" in document.text[: _span(document)[1]]):
        return fields, problems
    for key, value, start in _entries(document):
        if document.error and key in (*_MARKS, "superseded_by"):
            if not re.fullmatch(_UNSET, value):
                salvaged[key if key in _MARKS else "has_successor"] = True
        elif document.error and key in _LIMITS:
            line = value.splitlines()[0] if value else ""
            alone = Document(f"---\n{key}: {line}\n---\n")
            if alone.error and key == "status":  # As in `Superseded by ADR 3: Postgres`.
                alone = Document(f"---\n{key}: |\n  {line.strip()}\n---\n")
            read, _ = read_fields(alone, path, Stated(""))
            salvaged.setdefault(key, getattr(read, key))
            if read.has_successor:
                salvaged["has_successor"] = True
        elif (mark := _mark_meant(key, value)) and not document.entry(mark):
            salvaged[mark] = True
            message = f"{key}: this counts as `{mark}`; write it so, unindented, in the header"
            problems.append(problem(path, document.line_at(start), "bad-value", message))
    return replace(fields, **salvaged), problems


def salvaged_links(document: Document) -> Iterator[tuple[WrittenLink, tuple[int, int]]]:
    """The supersession links of a header that does not parse, each with its span."""
    for key, value, start in _entries(document) if document.error else ():
        for found in WIKILINK.finditer(value) if key in SUPERSESSION else ():
            if link := wikilink(document, key, found[1], start + found.start(1)):
                yield link, (start + found.start(), start + found.end())


def _span(document: Document) -> tuple[int, int]:
    if document.has_header:
        return document.header_start, document.header_end
    found = re.match(_UNFENCED, document.text)
    return found.span() if found else (0, 0)


def _entries(document: Document) -> Iterator[tuple[str, str, int]]:
    """Each key, at any depth, with its value as typed and where that starts."""
    for found in re.compile(_ENTRY).finditer(document.text, *_span(document)):
        yield canonical_key(found[1]), found[2], found.start(2)


def _mark_meant(key: str, value: str) -> str | None:
    """The mark that an entry stands for, if it is signed with a reason as only those are."""
    if (is_known_key(key) and key not in _MARKS) or not re.match(_SIGNED, value):
        return None
    from difflib import get_close_matches

    return next(iter(get_close_matches(key, _MARKS, 1, cutoff=0.75)), None)
