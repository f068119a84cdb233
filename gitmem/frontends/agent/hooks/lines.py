"""Finds the lines of a file that a tool read, wrote or matched, from its arguments or output."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice
from typing import Any

from gitmem.citations.roots import LARGEST_FILE
from gitmem.delivery.actions import END_OF_FILE, Lines

_MOST_TEXTS = 200
_NEW_TEXT_KEYS = ("new_string", "newString", "new_str", "new_source")
_LISTS_OF_EDITS = ("edits", "replacements")
_PATCHED_FILE = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\r?$", re.M)
_ADDED_LINES = re.compile(r"(?:^\+.*\n?)+", re.M)
# How searches print a match: with its file, under a line that names the file, or as VS Code does.
_MATCH = re.compile(
    r"(?:(?P<file>(?:[A-Za-z]:)?[^:]*[^:\d]\d*):)??(?:\s*L?(?P<line>\d{1,9}):)(?P<text>.*)"
    r'|<match path="(?P<tagged_file>[^"]+)" line="?(?P<tagged_line>\d{1,9})\b.*'
)


def lines_read(arguments: dict[str, Any]) -> Lines | None:
    """The lines that a reading tool was asked for, or None for all."""
    first = _number(arguments, "offset", "start_line", "startLine")
    last, count = _number(arguments, "end_line", "endLine"), _number(arguments, "limit")
    if not (first or last or count):
        return None
    first = first or 1
    return [(first, last or (first + count - 1 if count else END_OF_FILE))]


def lines_written(file: str, arguments: dict[str, Any]) -> Lines | None:
    """Where an editing tool's new text now stands, or None if that cannot be told."""
    lists = (edits for key in _LISTS_OF_EDITS if isinstance(edits := arguments.get(key), list))
    edits = [arguments, *(edit for edits in lists for edit in edits if isinstance(edit, dict))]
    texts = (edit.get(key) for edit in edits for key in _NEW_TEXT_KEYS)
    return lines_holding(file, (text for text in texts if isinstance(text, str))) or None


def patched_files(patch: str) -> Iterator[tuple[str, list[str]]]:
    """Each file that a patch of Codex's names, with the texts that it adds there."""
    _, *parts = _PATCHED_FILE.split(patch)
    for file, hunks in zip(parts[::2], parts[1::2], strict=True):
        yield file, [re.sub(r"(?m)^\+", "", added) for added in _ADDED_LINES.findall(hunks)]


def lines_holding(file: str, texts: Iterable[str]) -> Lines:
    """The first place of each of these texts in a file."""
    whole, found = _text_of(file), []
    for text in islice(texts, _MOST_TEXTS):
        text = text.replace("\r\n", "\n").strip()
        if text and (start := whole.find(text)) >= 0:
            first = whole.count("\n", 0, start) + 1
            found.append((first, first + text.count("\n")))
    return found


def line_count(file: str) -> int:
    return _text_of(file).removesuffix("\n").count("\n") + 1


def _text_of(file: str) -> str:
    with suppress(OSError):
        if os.path.isfile(file):
            with open(file, encoding="utf-8", errors="replace") as opened:
                return opened.read(LARGEST_FILE)
    return ""


def lines_matched(output: str, folders: Sequence[str], searched: Sequence[str]) -> dict[str, Lines]:
    """The lines that a search printed, by file. `searched` are the files that it was given."""

    @cache
    def file_named(name: str) -> str | None:
        paths = (os.path.normpath(os.path.join(folder, name.strip())) for folder in folders)
        return next(filter(os.path.isfile, paths), None)

    found: dict[str, Lines] = {}
    unnumbered: dict[str, list[str]] = {}
    current = searched[0] if len(searched) == 1 else None
    for line in output.split("\n", _MOST_TEXTS)[:_MOST_TEXTS]:
        name, _, text = line.partition(":")
        if match := _MATCH.fullmatch(line):
            name = match["file"] or match["tagged_file"]
            if file := file_named(name) if name else current:
                number = int(match["line"] or match["tagged_line"])
                found.setdefault(file, []).append((number, number))
        elif heading := file_named(line.removeprefix("File: ")):
            current = heading
        elif file := file_named(name):
            unnumbered.setdefault(file, []).append(text)
        elif current and current in searched:
            unnumbered.setdefault(current, []).append(line)
    return {file: lines_holding(file, texts) for file, texts in unnumbered.items()} | found


def _number(arguments: dict[str, Any], *keys: str) -> int:
    values = (str(arguments.get(key)) for key in keys)
    return next((int(value) for value in values if re.fullmatch(r"[0-9]{1,9}", value)), 0)
