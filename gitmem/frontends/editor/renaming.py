"""Renames a memory, a heading, a tag or a label, with every link to it, as one change."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from gitmem.errors import InvalidInput
from gitmem.frontends.editor.anchors import anchor_for, heading_at, place_named
from gitmem.frontends.editor.edited_store import EditedStore, ResolvedLink, parsed
from gitmem.frontends.editor.labels import LinkLabel, label_at, labels_in, mentions_of
from gitmem.frontends.editor.open_file import OpenFile
from gitmem.frontends.editor.results import Span, TextChange, contains
from gitmem.frontends.editor.tags import can_follow_hash, tag_at, uses_of
from gitmem.frontends.editor.workspace import Workspace
from gitmem.model.ids import EXTENSION, fold, folder_of, id_of, is_memory_path, without_extension
from gitmem.model.links import names_after
from gitmem.model.markup import Heading
from gitmem.model.parsing import Parsed
from gitmem.model.relinking import Move, Splice, link_splices, spliced
from gitmem.model.rendering import inline
from gitmem.store.editor.open_store import OpenStore
from gitmem.store.editor.view import Row

_TAG_HINT = "Use letters, digits, `-` or `/`."


class Renameable(NamedTuple):
    span: Span
    name: str
    rename: Callable[[str], TextChange]


def renameable(doc: OpenFile, offset: int) -> Iterator[Renameable]:
    """What the cursor is on: a tag, a label, a link's target, a heading, or else this memory."""
    store, link = doc.store, doc.link_at(offset)
    if not (doc.memory and doc.row):
        return
    if link:
        yield from _link_target(store, link, offset)
    elif tag := tag_at(doc, offset):
        yield Renameable(tag.span, tag.name, partial(_rename_tag, store, tag.name))
    elif written := label_at(doc, offset):
        span, label = written
        yield Renameable(span, label.name, partial(_rename_label, doc, doc.memory, label))
    elif heading := heading_at(doc.memory, offset):
        found = _heading(store, doc.row, heading)
        yield found if contains(found.span, offset) else found._replace(span=(offset, offset))
    else:
        yield Renameable((offset, offset), doc.row.id, partial(_rename_memory, store, doc.row))


def _link_target(store: EditedStore, link: ResolvedLink, offset: int) -> Iterator[Renameable]:
    if not (target := link.target):
        return
    if link.anchor and (offset >= link.anchor_span[0] or not link.written.name):
        place = store.place(target, link.anchor)
        if place and (heading := heading_at(store.load(target.path), place.start)):
            span = link.anchor_span if contains(link.anchor_span, offset) else (offset, offset)
            yield _heading(store, target, heading)._replace(span=span)
    else:
        span = link.name_span if contains(link.name_span, offset) else link.extent
        yield Renameable(span, target.id, partial(_rename_memory, store, target))


def new_id_for(memory_id: str, name: str) -> str:
    """The id that a typed name stands for. A name without a `/` stays in the memory's folder."""
    name = without_extension(unicodedata.normalize("NFC", name.strip()))
    folder = "" if "/" in name else folder_of(memory_id)
    return f"{folder}/{name}" if folder else name.removeprefix("./").removeprefix("/")


def files_moving(workspace: Workspace, files: Mapping[str, str]) -> TextChange:
    """The links to mend before the editor moves these files or folders, each within its store."""
    by_store: dict[OpenStore, dict[str, str]] = defaultdict(dict)
    for old, new in files.items():
        if (found := workspace.store_of(old)) and (path := found[0].path_of(new)):
            by_store[found[0]][found[1]] = path
    splices: dict[str, list[Splice]] = {}
    moves: dict[str, str] = {}
    for opened, paths in by_store.items():
        change = workspace.read(opened, partial(_paths_moving, paths))
        splices.update(change.splices)
        moves.update(change.moves)
    return TextChange(splices, moves)


def _paths_moving(paths: Mapping[str, str], store: EditedStore) -> TextChange:
    moves = {}
    for old, new in paths.items():
        if row := is_memory_path(old) and store.row(id_of(old)):
            moves[row] = new
        for row in store.view.rows_under(unicodedata.normalize("NFC", old)):
            moves[row] = "/".join([new, *row.path.split("/")[old.count("/") + 1 :]])
    return _moving(store, {row: path for row, path in moves.items() if is_memory_path(path)})


def _rename_memory(store: EditedStore, row: Row, name: str) -> TextChange:
    new_id = store.view.available_id(new_id_for(row.id, name), row)
    if new_id == row.id:
        return TextChange({})
    if not os.path.exists(store.file(row.path)):
        raise InvalidInput(f"{row.id} has no file yet", "Save it under the name that you want.")
    return _moving(store, {row: new_id + EXTENSION})


def _moving(store: EditedStore, paths: Mapping[Row, str]) -> TextChange:
    plan, concerned = store.view.plan_move({row: id_of(path) for row, path in paths.items()})
    splices = {store.file(path): link_splices(store.load(path), plan) for path in concerned}
    moves = {store.file(row.path): store.file(path) for row, path in paths.items()}
    return TextChange({file: found for file, found in splices.items() if found}, moves)


def _heading(store: EditedStore, row: Row, heading: Heading) -> Renameable:
    span = heading.place.start, heading.place.end
    written = store.load(row.path).document.text[slice(*span)]
    return Renameable(span, written, partial(_rename_heading, store, row, heading))


def _rename_heading(store: EditedStore, row: Row, heading: Heading, name: str) -> TextChange:
    before = store.load(row.path)
    own = Splice(heading.place.start, heading.place.end, name.strip())
    after = parsed(row.path, spliced(before.document.text, [own]).encode(errors="replace"))
    is_one_line = own.text and not re.search(r"[\r\n]", own.text)
    if not is_one_line or len(after.markup.headings) != len(before.markup.headings):
        raise InvalidInput(f"{name!r} cannot be a heading", "Give one line of text.")
    # Another heading's anchor changes too, if it had or now has the same text.
    pairs = zip(before.markup.headings, after.markup.headings, strict=True)
    renamed = {
        old.place: new for old, new in pairs if old == heading or old.place.key != new.place.key
    }
    splices: dict[str, set[Splice]] = defaultdict(set)
    for memory, link in store.links_to(row, anchored=True):
        if (place := place_named(before, link.anchor)) and place in renamed:
            start, end = link.anchor_span
            if "#" not in heading.text:  # Of `#Parent#Child`, only the last part is replaced.
                start += memory.document.text[start:end].rfind("#") + 1
            anchor = anchor_for(renamed[place], as_text=link.written.wiki)
            splices[memory.path].add(Splice(start, end, anchor))
    if after.fields.title != before.fields.title:  # Links may name the memory by its title.
        names = {row.id: (row.id, after.fields.title, after.fields.aliases)}
        move = Move({}, store.names, names_after(store.names, names), exists=lambda path: False)
        for path in {edge.source_path for edge in store.view.edges_to(row)}:
            splices[path].update(link_splices(store.load(path), move))
    # Drop edits to links inside the heading, as its whole text is replaced.
    outside = {one for one in splices[row.path] if one.end <= own.start or one.start >= own.end}
    splices[row.path] = {own, *outside}
    return TextChange({store.file(path): sorted(found) for path, found in splices.items() if found})


def _rename_tag(store: EditedStore, tag: str, name: str) -> TextChange:
    name = name.strip().lstrip("#")
    if ";" in name or "'" in name or inline(name, "tags", in_flow=True) != name:
        raise InvalidInput(f"{name!r} cannot stand as a tag", _TAG_HINT)
    splices: dict[str, list[Splice]] = defaultdict(list)
    for file, span in uses_of(store, tag):
        if store.buffers.text_of(file)[span[0] - 1] == "#" and not can_follow_hash(name):
            raise InvalidInput(f"{name!r} cannot stand after `#`", _TAG_HINT)
        splices[file].append(Splice(*span, name))
    return TextChange(splices)


def _rename_label(doc: OpenFile, memory: Parsed, label: LinkLabel, name: str) -> TextChange:
    is_footnote = label.name[0] == "^"
    name = ("^" if is_footnote else "") + name.strip().lstrip("^")
    if not re.fullmatch(r"\^[^\[\]\s\\]+" if is_footnote else r"[^\[\]\r\n\\]+", name):
        raise InvalidInput(f"{name!r} cannot be a label", "Use letters, digits or `-`.")
    if labels_in(memory).get(fold(name), label) != label:
        raise InvalidInput(f"[{name}] is already defined", "Choose another label.")
    splices = []
    for start, end in mentions_of(memory, label):
        if is_footnote or start == label.span[0] or doc.text[start - 2 : start] == "][":
            splices.append(Splice(start, end, name))
        else:  # In `[label]` and `[label][]` the label is also the link's text, so keep it.
            rest = 3 if doc.text.startswith("][]", end) else 1
            splices.append(Splice(end, end + rest, f"][{name}]"))
    return TextChange({doc.file: splices})
