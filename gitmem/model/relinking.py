"""Rewrites links so that each finds, after a move, the memory that it found before.

A link keeps its style: short, rooted or relative, with or without `.md`, escaped or not.
"""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple
from urllib.parse import quote

from gitmem.model.header_links import text_at
from gitmem.model.ids import EXTENSION, folder_of, id_of, is_memory_name, last_segment, name_key
from gitmem.model.links import Names, WrittenLink, relative_path, resolve_link
from gitmem.model.logseq import page_name
from gitmem.model.parsing import Parsed

# What a markdown destination would read as an escape, an anchor, a query or its own end.
_SYNTAX = r"[%#?<>\\]|&(?=\w+;)"


class Move(NamedTuple):
    new_ids: Mapping[str, str]
    names_before: Names
    names_after: Names
    exists: Callable[[str], bool]


class Splice(NamedTuple):
    """Text to put in place of a span."""

    start: int
    end: int
    text: str


def spliced(text: str, splices: Iterable[Splice]) -> str:
    pieces, done = [], 0
    for start, end, new in sorted(splices):
        pieces += [text[done:start], new]
        done = end
    return "".join([*pieces, text[done:]])


def relink(memory: Parsed, move: Move) -> str:
    """The memory's text with its links mended."""
    return spliced(memory.document.text, link_splices(memory, move))


def link_splices(memory: Parsed, move: Move) -> list[Splice]:
    text, markup, source = memory.document.text, memory.markup, id_of(memory.path)
    edits = {}
    new_name = cache(lambda link: _new_name(link, source, move))
    definitions = (foam.definition for foam in markup.foam_definitions)
    for link in (*markup.links, *markup.copies, *definitions):
        name = new_name(link.anywhere) if link.start < link.end else None
        if name is not None:
            whole_name = link.wiki and not resolve_link(link, source, move.names_before)[1]
            end = link.end + (len(link.text) - len(link.name) if whole_name else 0)
            edits[link.start] = end, _escaped(name, link, memory)
    for wikilink, label_start, _ in markup.foam_definitions:
        if wikilink.start in edits:
            end, name = edits[wikilink.start]
            if text.startswith(text[wikilink.start : end], label_start):
                edits[label_start] = label_start + end - wikilink.start, name
    return [Splice(start, end, name) for start, (end, name) in sorted(edits.items())]


def pointed_at(memory: Parsed, link: WrittenLink, target: str) -> Splice:
    """The splice that makes a link name this id: in full for a wikilink, else by its path."""
    name = target if link.wiki else _relative(target + EXTENSION, id_of(memory.path), link)
    return Splice(link.start, link.end, _escaped(name, link, memory))


def _new_name(link: WrittenLink, source: str, move: Move) -> str | None:
    new_source = move.new_ids.get(source, source)
    found, _ = resolve_link(link, source, move.names_before)
    beside = relative_path(link.name, source)
    is_relative = not link.name.startswith("/") and (not link.wiki or link.name.startswith("."))
    if not found and is_relative and folder_of(source) != folder_of(new_source):
        # An attachment stays where it is.
        return _relative(beside, new_source, link) if move.exists(beside) else None
    if len(found) != 1:
        return None
    target = move.new_ids.get(found[0], found[0])
    # Other tools know no titles, so a link that named the file must go on naming it.
    by_label = resolve_link(link, source, move.names_before, by_label=False)[0] != found

    def finds_target(trial: WrittenLink) -> bool:
        return resolve_link(trial, new_source, move.names_after, by_label=by_label)[0] == [target]

    # Other tools take a relative path literally, so mend it even if gitmem still finds the target.
    path_broke = (
        is_relative
        and found[0] in (beside, id_of(beside))
        and relative_path(link.name, new_source) != target + beside[len(found[0]) :]
    )
    if not path_broke and finds_target(link):
        return None
    slash = "/" if link.name.endswith("/") else ""
    ending = EXTENSION if is_memory_name(link.name) else slash
    spellings = (name + ending for name in _spellings(link, found[0], target, new_source))
    fitting = (name for name in spellings if finds_target(link._replace(name=name, text=name)))
    return next(fitting, f"/{target}{ending}")


def _spellings(link: WrittenLink, old: str, target: str, source: str) -> Iterator[str]:
    if link.name.startswith("/"):
        return
    if not link.wiki or link.name.startswith("."):
        yield _relative(target, source, link)
    is_page = page_name(old) != last_segment(old) and name_key(link.name) == name_key(
        page_name(old)
    )
    if link.wiki and (is_page or "___" in last_segment(target)):
        yield page_name(target)
    segments = link.name.count("/") + 1
    if segments <= old.count("/") or "/" not in old:
        yield "/".join(target.split("/")[-segments:])
    yield target


def _relative(path: str, source: str, link: WrittenLink) -> str:
    # Both are rooted at a made-up folder, as `path` may lead out of the store.
    depth = "/_" * (path.count("../") + 1)
    name = posixpath.relpath(f"{depth}/{path}", f"{depth}/{folder_of(source)}")
    dotted = link.name.startswith("./") or link.wiki
    return f"./{name}" if dotted and not name.startswith("../") else name


def _escaped(name: str, link: WrittenLink, memory: Parsed) -> str:
    document = memory.document
    written = name if link.wiki else _as_destination(name, link, document.text)
    if "'" in written and link.start < document.body_start:
        value = text_at(document, link.start)
        if value and document.header[value.start] == "'":
            return written.replace("'", "''")
    return written


def _as_destination(name: str, link: WrittenLink, text: str) -> str:
    if text[link.start - 1] == "<":
        return re.sub(_SYNTAX, lambda found: quote(found[0]), name)
    if "%" in text[link.start : link.end] or text[link.start - 1] in "\"'":
        return quote(name)
    return re.sub(rf"[\s()]|{_SYNTAX}", lambda found: quote(found[0]), name)
