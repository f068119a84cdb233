"""Finds symbols by lines and their indentation: definitions, keys, sections and headings."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from gitmem.citations.lexing.lines import width_of
from gitmem.citations.lexing.tokens import Symbol, Tokens

_DEFINITION = re.compile(
    r"\s*(?:(?:export|default|async|pub|local|private|public|static)\s+)*"
    r"(?:(?:def|defp|defmodule|class|module|function|func|fn|sub|proc)\s+(?:self\.)?([\w.:?!$-]*[\w?!])"
    r"|([\w:-]+)\s*\(\)\s*(?:\{|$))",
    re.ASCII,
)
_KEY = re.compile(r"""[\s-]*["']?([\w./$@-]+)["']?\s*:(?:\s|$)""", re.ASCII)
_SETTING = re.compile(r"""\[+\s*([^\]=,]+?)\s*\]+\s*(?:#.*)?$|["']?([\w.-]+)["']?\s*=""", re.ASCII)
_HEADING = re.compile(r"(#{1,6})\s+(.+?)[\s#]*$")
_CLOSING = re.compile(r"\s*(end\b|[)\]}])")
_DEEPEST = 1 << 20


def symbols_of(tokens: Tokens, text: str, language: str) -> list[Symbol]:
    lines = text.split("\n")
    levels = {"prose": _headings, "toml": _settings, "ini": _settings}.get(language)
    naming = _KEY if language == "yaml" else _DEFINITION
    marked = levels(lines) if levels else _indented(lines, naming)
    symbols, last = [], 0
    open_: list[tuple[int, str, int]] = []
    for number, level, name in (*marked, (0, -1, "")):
        while open_ and level <= open_[-1][0]:
            _, full_name, first = open_.pop()
            span = bisect_left(tokens.lasts, first), bisect_right(tokens.firsts, last)
            start, end = tokens.trimmed(*span)
            symbols.append(Symbol(full_name, start, start, end))
        if name:
            open_.append((level, f"{open_[-1][1]}.{name}" if open_ else name, number))
        last = number
    return sorted((one for one in symbols if one.start < one.end), key=lambda one: one.start)


def _indented(lines: list[str], naming: re.Pattern[str]) -> Iterator[tuple[int, int, str]]:
    """The number, indentation and defined name of each line that is not blank or a comment."""
    for number, line in enumerate(lines, start=1):
        content = line.strip()
        if content and not content.startswith(("#", "--")):
            found, level = naming.match(line), width_of(line)
            name = found[found.lastindex or 0] if found else ""
            # What closes a block, and an item of a YAML list, belong to the line above them.
            if _CLOSING.match(line) or content.startswith("- ") or content == "{":
                level += 2 if name else 1
            yield number, level, re.sub(":+", ".", name)


def _settings(lines: list[str]) -> Iterator[tuple[int, int, str]]:
    for number, line in enumerate(lines, start=1):
        if found := _SETTING.match(line.strip()):
            yield number, 0 if found[1] else 1, found[1] or found[2]
        elif line.strip():
            yield number, _DEEPEST, ""


def _headings(lines: list[str]) -> Iterator[tuple[int, int, str]]:
    in_fence = False
    for number, line in enumerate(lines, start=1):
        in_fence ^= line.lstrip().startswith(("```", "~~~"))
        if not in_fence and (found := _HEADING.match(line)):
            yield number, len(found[1]), " ".join(found[2].split())[:60]
        elif line.strip():
            yield number, _DEEPEST, ""
