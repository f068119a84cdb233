"""Renames a memory, a heading, a tag or a label, with every link to it, as one change."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from gitmem.errors import InvalidInput
from gitmem.ide.anchors import anchor_for, heading_at, place_named
from gitmem.ide.buffers import Buffers
from gitmem.ide.labels import Label, label_at, labels_in, mentions_of
from gitmem.ide.open_store import OpenStore
from gitmem.ide.page import Page
from gitmem.ide.results import Change, Span, holds
from gitmem.ide.snapshot import Snapshot, parsed
from gitmem.ide.tags import can_follow_hash, tag_at, uses_of
from gitmem.ide.workspace import Workspace
from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.model.ids import EXTENSION, fold, folder_of, id_of, is_memory_path, without_extension
from gitmem.model.links import names_after
from gitmem.model.markup import Heading
from gitmem.model.parsing import Parsed
from gitmem.model.relinking import Move, Splice, mendings, spliced
from gitmem.model.rendering import inline

_TAG_HINT = "Use letters, digits, `-` or `/`."


class Renameable(NamedTuple):
    span: Span
    name: str
    rename: Callable[[str], Change]


def renameable(page: Page, offset: int) -> Iterator[Renameable]:
    """What the cursor is on: a tag, a label, a link's target, a heading, or else this memory."""
    store, link = page.store, page.link_at(offset)
    if not (page.memory and page.row):
        return
    if not link and (tag := tag_at(page, offset)):
        yield Renameable(tag.span, tag.name, partial(_rename_tag, store, tag.name))
    elif not link and (written := label_at(page, offset)):
        span, label = written
        yield Renameable(span, label.name, partial(_rename_label, page, page.memory, label))
    elif (
        link
        and link.target
        and link.anchor
        and (offset >= link.anchor_span[0] or not link.written.name)
    ):
        memory = store.load(link.target.path)
        place = place_named(memory, link.anchor)
        if place and (heading := heading_at(memory, place.start)):
            span = link.anchor_span if holds(link.anchor_span, offset) else (offset, offset)
            yield _heading(store, link.target, heading)._replace(span=span)
    elif link:
        if link.target:
            span = link.name_span if holds(link.name_span, offset) else link.extent
            yield Renameable(span, link.target.id, partial(_rename_memory, store, link.target))
    elif heading := heading_at(page.memory, offset):
        found = _heading(store, page.row, heading)
        yield found if holds(found.span, offset) else found._replace(span=(offset, offset))
    else:
        yield Renameable((offset, offset), page.row.id, partial(_rename_memory, store, page.row))


def new_id_for(memory_id: str, name: str) -> str:
    """A name without a `/` stays in the memory's folder."""
    name = without_extension(unicodedata.normalize("NFC", name.strip()))
    folder = "" if "/" in name else folder_of(memory_id)
    return f"{folder}/{name}" if folder else name.removeprefix("./").removeprefix("/")


def files_moving(workspace: Workspace, files: Mapping[str, str]) -> Change:
    """The links to mend before the editor moves these files or folders, each within its store."""
    by_store: dict[OpenStore, dict[str, str]] = defaultdict(dict)
    for old, new in files.items():
        if (found := workspace.store_of(old)) and (path := found[0].path_of(new)):
            by_store[found[0]][found[1]] = path
    splices: dict[str, list[Splice]] = {}
    moves: dict[str, str] = {}
    for opened, paths in by_store.items():
        change = opened.read(partial(_paths_moving, workspace.buffers, paths))
        splices.update(change.splices)
        moves.update(change.moves)
    return Change(splices, moves)


def _paths_moving(buffers: Buffers, paths: Mapping[str, str], view: View) -> Change:
    store = Snapshot(view, buffers)
    moves = {}
    for old, new in paths.items():
        if row := is_memory_path(old) and store.row(id_of(old)):
            moves[row] = new
        for row in store.view.catalogue.under(unicodedata.normalize("NFC", old)):
            moves[row] = "/".join([new, *row.path.split("/")[old.count("/") + 1 :]])
    return _moving(store, {row: path for row, path in moves.items() if is_memory_path(path)})


def _rename_memory(store: Snapshot, row: Row, name: str) -> Change:
    from gitmem.writes.move import checked_id, require_available

    new_id = checked_id(new_id_for(row.id, name))
    if new_id == row.id:
        return Change({})
    require_available(store.view, new_id, row)
    if not os.path.exists(store.file(row.path)):
        raise InvalidInput(f"{row.id} has no file yet", "Save it under the name that you want.")
    return _moving(store, {row: new_id + EXTENSION})


def _moving(store: Snapshot, paths: Mapping[Row, str]) -> Change:
    from gitmem.writes.move import plan_move

    plan, concerned = plan_move(store.view, {row: id_of(path) for row, path in paths.items()})
    splices = {store.file(path): mendings(store.load(path), plan) for path in concerned}
    moves = {store.file(row.path): store.file(path) for row, path in paths.items()}
    return Change({file: found for file, found in splices.items() if found}, moves)


def _heading(store: Snapshot, row: Row, heading: Heading) -> Renameable:
    span = heading.place.start, heading.place.end
    written = store.load(row.path).document.text[slice(*span)]
    return Renameable(span, written, partial(_rename_heading, store, row, heading))


def _rename_heading(store: Snapshot, row: Row, heading: Heading, name: str) -> Change:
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
            start += (
                memory.document.text[start:end].rfind("#") + 1 if "#" not in heading.text else 0
            )
            anchor = anchor_for(renamed[place], as_text=link.written.wiki)
            splices[memory.path].add(Splice(start, end, anchor))
    if after.fields.title != before.fields.title:
        for path, mended in _links_by_title(store, row, after):
            splices[path].update(mended)
    # A link inside the heading goes with its text.
    outside = {one for one in splices[row.path] if one.end <= own.start or one.start >= own.end}
    splices[row.path] = {own, *outside}
    return Change({store.file(path): sorted(found) for path, found in splices.items() if found})


def _links_by_title(store: Snapshot, row: Row, after: Parsed) -> Iterator[tuple[str, list[Splice]]]:
    retitled = names_after(
        store.names, {row.id: (row.id, after.fields.title, after.fields.aliases)}
    )
    move = Move({}, store.names, retitled, exists=lambda path: False)
    for path in {edge.source_path for edge in store.view.catalogue.edges_to(row.number)}:
        yield path, mendings(store.load(path), move)


def _rename_tag(store: Snapshot, tag: str, name: str) -> Change:
    name = name.strip().lstrip("#")
    if ";" in name or "'" in name or inline(name, "tags", in_flow=True) != name:
        raise InvalidInput(f"{name!r} cannot stand as a tag", _TAG_HINT)
    splices: dict[str, list[Splice]] = defaultdict(list)
    for file, span in uses_of(store, tag):
        if store.buffers.text_of(file)[span[0] - 1] == "#" and not can_follow_hash(name):
            raise InvalidInput(f"{name!r} cannot stand after `#`", _TAG_HINT)
        splices[file].append(Splice(*span, name))
    return Change(splices)


def _rename_label(page: Page, memory: Parsed, label: Label, name: str) -> Change:
    is_footnote = label.name[0] == "^"
    name = "^" * is_footnote + name.strip().lstrip("^")
    if not re.fullmatch(r"\^[^\[\]\s\\]+" if is_footnote else r"[^\[\]\r\n\\]+", name):
        raise InvalidInput(f"{name!r} cannot be a label", "Use letters, digits or `-`.")
    if labels_in(memory).get(fold(name), label) != label:
        raise InvalidInput(f"[{name}] is already defined", "Choose another label.")
    splices = []
    for start, end in mentions_of(memory, label):
        if is_footnote or start == label.span[0] or page.text[start - 2 : start] == "][":
            splices.append(Splice(start, end, name))
        else:  # In `[label]` and `[label][]` it is also the link's text, which stays.
            rest = 3 if page.text.startswith("][]", end) else 1
            splices.append(Splice(end, end + rest, f"][{name}]"))
    return Change({page.file: splices})
