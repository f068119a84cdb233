"""Cuts one file into the items that are indexed: a module and its definitions, or chunks."""

from collections import Counter
from typing import NamedTuple

from gitmem.model.ids import last_segment
from gitmem.model.indexed import CHUNK, FUNCTION, MODULE, PREFIX
from gitmem.source_index.chunks import chunks_of
from gitmem.source_index.syntax.outline import TOP, TYPE_KINDS, Definition

_LONGEST_SIGNATURE = 8


class IndexedItem(NamedTuple):
    """A module, definition or chunk. `position` and `parent` index the file's definitions."""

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
    """The id of each function and type, by position. The second of one name ends in `~2`."""
    ids, seen = {TOP: module}, Counter[str]()
    for position, definition in enumerate(definitions):
        if definition.is_symbol:
            seen[name := definition.name] += 1
            ids[position] = f"{module}::{name}" + (f"~{seen[name]}" if seen[name] > 1 else "")
    return ids


def of_source(
    module: str, path: str, lines: list[str], definitions: list[Definition]
) -> list[IndexedItem]:
    ids = symbol_ids(module, definitions)
    parents = {position: _parent_of(definitions, position) for position in ids if position != TOP}
    within: dict[int, list[Definition]] = {position: [] for position in ids}
    for position, parent in parents.items():
        within[parent].append(definitions[position])
    body = _outer_text(lines, 1, len(lines), within[TOP])
    file_name = last_segment(path)
    items = [IndexedItem(module, MODULE, "module", path, file_name, 1, len(lines), body, TOP)]
    for position, parent in parents.items():
        name, kind, start, end, comment_start, *_ = definitions[position]
        inner = within[position] if kind in TYPE_KINDS else []
        body = _outer_text(lines, comment_start, end, inner)
        id_, short = ids[position], name.rpartition(".")[2]
        item = IndexedItem(id_, FUNCTION, kind, name, short, start, end, body, position, parent)
        items.append(item)
    return items


def of_document(module: str, path: str, lines: list[str], kind: str) -> list[IndexedItem]:
    items = []
    for start, end, headings in chunks_of(kind, lines):
        title = " › ".join(filter(None, headings[-2:])) or path
        name, body = (headings or [""])[-1], "\n".join(lines[start - 1 : end])
        chunk_id = f"{module}#L{start}-L{end}"
        items.append(IndexedItem(chunk_id, CHUNK, "chunk", title, name, start, end, body))
    return items


def _parent_of(definitions: list[Definition], position: int) -> int:
    scope = definitions[position].scope
    while scope != TOP and not definitions[scope].is_symbol:
        scope = definitions[scope].scope
    return scope


def _outer_text(lines: list[str], start: int, end: int, inner: list[Definition]) -> str:
    """These lines, with each inner definition cut to one line, since it is indexed on its own."""
    kept, done = [], start - 1
    for one in inner:
        if one.start > done and one.end > one.start:
            head = lines[one.start - 1 : min(one.end, one.start + _LONGEST_SIGNATURE)]
            name = one.name.rpartition(".")[2]
            named = next((line for line in head if name in line), head[0])
            kept += [*lines[done : one.comment_start - 1], f"{named} …"]
            done = one.end
    return "\n".join([*kept, *lines[done:end]]).strip("\n")
