"""The modules, functions and chunks of one file, each with its id and its text."""

from collections import Counter
from typing import NamedTuple

from gitmem.indexed.chunks import chunks_of
from gitmem.indexed.syntax.outline import TOP, TYPE_KINDS, Definition
from gitmem.model.ids import last_segment
from gitmem.model.indexed import CHUNK, FUNCTION, MODULE, PREFIX

_LONGEST_SIGNATURE = 8


class Entry(NamedTuple):
    """`position` is in the file's outline. `parent` is that of the entry that holds this one."""

    id: str
    type: str
    kind: str
    title: str
    name: str
    start: int
    end: int
    body: str
    position: int | None = None
    parent: int | None = None


def file_id(root: str, path: str) -> str:
    return f"{PREFIX}{root}/{path}"


def symbol_ids(module: str, definitions: list[Definition]) -> dict[int, str]:
    """By position. Of definitions that share a name, the second ends in `~2`."""
    ids, seen = {TOP: module}, Counter[str]()
    for position, definition in enumerate(definitions):
        if definition.is_symbol:
            seen[name := definition.name] += 1
            ids[position] = f"{module}::{name}" + (f"~{seen[name]}" if seen[name] > 1 else "")
    return ids


def of_source(
    module: str, path: str, lines: list[str], definitions: list[Definition]
) -> list[Entry]:
    ids = symbol_ids(module, definitions)
    parents = {position: _holder(definitions, position) for position in ids if position != TOP}
    within: dict[int, list[Definition]] = {position: [] for position in ids}
    for position, parent in parents.items():
        within[parent].append(definitions[position])
    body = _folded(lines, 1, len(lines), within[TOP])
    entries = [Entry(module, MODULE, "module", path, last_segment(path), 1, len(lines), body, TOP)]
    for position, parent in parents.items():
        name, kind, start, end, comment_start, *_ = definitions[position]
        body = _folded(lines, comment_start, end, within[position] if kind in TYPE_KINDS else [])
        short = name.rpartition(".")[2]
        entries.append(
            Entry(ids[position], FUNCTION, kind, name, short, start, end, body, position, parent)
        )
    return entries


def of_document(module: str, path: str, lines: list[str], kind: str) -> list[Entry]:
    entries = []
    for start, end, headings in chunks_of(kind, lines):
        title = " › ".join(filter(None, headings[-2:])) or path
        name, body = (headings or [""])[-1], "\n".join(lines[start - 1 : end])
        chunk_id = f"{module}#L{start}-L{end}"
        entries.append(Entry(chunk_id, CHUNK, "chunk", title, name, start, end, body))
    return entries


def _holder(definitions: list[Definition], position: int) -> int:
    scope = definitions[position].scope
    while scope != TOP and not definitions[scope].is_symbol:
        scope = definitions[scope].scope
    return scope


def _folded(lines: list[str], start: int, end: int, inner: list[Definition]) -> str:
    """These lines, with each inner definition cut to its head: its words are its own entry's."""
    kept, done = [], start - 1
    for one in inner:
        if one.start > done and one.end > one.start:
            head = lines[one.start - 1 : min(one.end, one.start + _LONGEST_SIGNATURE)]
            name = one.name.rpartition(".")[2]
            named = next((line for line in head if name in line), head[0])
            kept += [*lines[done : one.comment_start - 1], f"{named} …"]
            done = one.end
    return "\n".join([*kept, *lines[done:end]]).strip("\n")
